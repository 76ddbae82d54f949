package fuse

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Mapping is an element-wise operation: a kernel on the inputs of its node, and
// up to two scalars. Its result may take the place of an input.
type Mapping struct {
	Kernel kernel.Map
	// Operands lists the kernel's: the number of an input, or Scalar for the next of the scalars.
	Operands   []int8
	Scalars    [2]uint64
	ScalarKind elem.Kind
}

// Scalar stands for one among the Operands of a Mapping.
const Scalar = -1

func (m *Mapping) mapping() *Mapping { return m }

// mappingOf returns the Mapping that n's operation embeds, or nil.
func mappingOf(n *graph.Node) *Mapping {
	if m, maps := n.Operation.(interface{ mapping() *Mapping }); maps {
		return m.mapping()
	}
	return nil
}

func (m *Mapping) scalar(i int) []byte { return mem.Cast[byte](m.Scalars[i:])[:m.ScalarKind.Size()] }

// Run implements Operation.
func (m *Mapping) Run(b *Block) error {
	var (
		scalars [2]array.View
		room    [3]*array.View
	)
	inputs, next := room[:len(m.Operands)], 0
	for i, operand := range m.Operands {
		if operand != Scalar {
			inputs[i] = &b.In[operand]
			continue
		}
		scalars[next].Data, scalars[next].Kind = m.scalar(next), m.ScalarKind
		inputs[i], next = &scalars[next], next+1
	}
	if !b.IsPart {
		elementwise.Map(m.Kernel, &b.Out[0], inputs...)
		return nil
	}
	l, isNew := Prepared[elementwise.Loop](b)
	if isNew {
		l.Prepare(m.Kernel, b.Policy, &b.Out[0], inputs...)
	}
	l.Run(&b.Mapping, &b.Out[0], inputs...)
	return nil
}
