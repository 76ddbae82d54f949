package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/op"
)

// A reduction has what the reductions of numbers and of masks share.
type reduction struct {
	descriptor *op.Reduction
	axes       []int
	result     elem.Kind
	hasOneAxis bool // the function takes an axis, not a list
}

func (r *reduction) Check(n *graph.Node) {
	n.Result(r.result, r.descriptor.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, r.axes, nil))
}

func (r *reduction) Arguments() []any {
	if r.hasOneAxis {
		return arguments(r.axes[0])
	}
	return arguments(r.axes)
}

func (r *reduction) Cut(n *graph.Node, axis int, along []int) graph.Role {
	along[0] = axis
	if r.reduces(axis, len(n.Shape)) {
		return graph.Folded
	}
	return graph.Free
}

func (r *reduction) reduces(axis, rank int) bool {
	return len(r.axes) == 0 || slices.Contains(r.axes, axis) || slices.Contains(r.axes, axis-rank)
}

// A folding reduces numbers.
type folding struct {
	reduction
	family *lanes.Family
}

func (x Array[T]) reduce(d *op.Reduction, f *lanes.Family, axes []int) Array[T] {
	return arrayOf[T](graph.Apply(d.Name, &folding{reduction{d, slices.Clone(axes), elem.KindOf[T](), false}, f}, x.ref()))
}

// search is reduce for an operation that finds a position.
func (x Array[T]) search(d *op.Reduction, f *lanes.Family, axis int) Array[int64] {
	return arrayOf[int64](graph.Apply(d.Name, &folding{reduction{d, []int{axis}, elem.Int64, true}, f}, x.ref()))
}

func (f *folding) kernels(n *graph.Node) lanes.Op {
	return f.family.For(n.In(0).Kind, f.descriptor.SkipsNaN)
}

func (f *folding) Doubts(n *graph.Node) bool {
	kernels := f.kernels(n)
	return kernels.MayLeaveRange()
}

func (f *folding) Run(b *fuse.Block) error {
	switch x, result := &b.In[0], &b.Out[0]; {
	case b.Resumes() && b.IsRetry && f.Doubts(b.Node):
		f.redo(b)
	case b.Resumes():
		b.IsDoubtful = resume(b, f.kernels(b.Node), result) || b.IsDoubtful
	case x.Len() == 0:
		elementwise.Fill(result, f.descriptor.Empty.Number())
	default:
		sweep.Reduce(f.kernels(b.Node), result, x)
	}
	return nil
}

// resume moves the state of b's lanes past its steps, and writes the result after
// the last. It reports whether that is doubtful; see sweep.Reduce.
func resume(b *fuse.Block, kernels lanes.Op, result *array.View) bool {
	x := &b.In[0]
	o := sweep.Operands{Dst: result, Carry: fuse.State(b, func() *sweep.Carry { return sweep.NewCarry(kernels, result.Shape) })}
	o.Src[0] = x
	l, isNew := fuse.Prepared[sweep.Loop](b)
	if isNew {
		l.PrepareReduction(kernels, b.Policy, &o)
	}
	if !b.IsLast {
		o.Dst = nil
	}
	stepsOfAPosition := x.Len() / result.Len() / x.Shape[b.Axis]
	return l.Run(&b.Sweeping, &o, int64(b.Origin[b.Axis])*int64(stepsOfAPosition))
}

// redo takes the steps in the plain loop's order, for the results that are not finite.
func (f *folding) redo(b *fuse.Block) {
	kernels, result := f.kernels(b.Node), &b.Out[0]
	if !b.IsLast {
		resume(b, kernels.InOrder(), result)
		return
	}
	first, isFinite := elementwise.Clone(result), array.New(elem.Bit, result.Shape)
	resume(b, kernels.InOrder(), result)
	elementwise.Map(logic.IsFinite.For(first.Kind), &isFinite, &first)
	elementwise.Map(logic.Where(first.Kind), result, &isFinite, &first, result)
}

// A tallying reduces a mask. Each block has a result of its own, which a kernel merges with the earlier ones.
type tallying struct {
	reduction
	reduce func(result, m array.View)
	merge  kernel.Map
}

func (m Mask) reduce(d *op.Reduction, reduce func(result, m array.View), merge kernel.Map, axes []int) graph.Ref {
	return graph.Apply(d.Name, &tallying{reduction{d, slices.Clone(axes), merge.Out, false}, reduce, merge}, m.ref())
}

func (t *tallying) Run(b *fuse.Block) error {
	t.reduce(b.Out[0], b.In[0])
	mergeBlocks(b, t.merge)
	return nil
}

// mergeBlocks merges the result of b alone with those of the blocks before it.
func mergeBlocks(b *fuse.Block, merge kernel.Map) {
	if !b.Resumes() {
		return
	}
	result := &b.Out[0]
	total, hasEarlier := (*b.State).(*array.View)
	switch {
	case !hasEarlier:
		first := elementwise.Clone(result)
		*b.State = &first
	case b.IsLast:
		elementwise.Map(merge, result, total, result)
	default:
		elementwise.Map(merge, total, total, result)
	}
}
