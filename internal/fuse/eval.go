package fuse

import (
	"cmp"
	"context"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// An evaluation is one call of Eval. It is pooled, so that a small one allocates only its results.
type evaluation struct {
	graph.Program
	ctx context.Context
	// whole has each value that is all in memory, for as long as it is wanted.
	whole []array.View
	// isDirect says, for each output, that its value is computed where it is to be.
	isDirect []bool

	block Block
	arena []byte // what is left of room
	room  mem.Buffer
	check layout.Check
	along []int // for Node.RoleOf

	// These are kept for their memory.
	passes  []*pass
	results []*operand // see pass.link
	slots   slots
}

var evaluations mem.Pool[evaluation]

// Eval computes the outputs.
func Eval[O graph.AnyOutput](ctx context.Context, outputs []O) error {
	if err := graph.CheckContext(ctx); err != nil {
		return err
	}
	e := evaluations.Get()
	defer e.close()
	if err := graph.Build(&e.Program, outputs); err != nil {
		return graph.Refuse(err)
	}
	e.ctx = ctx
	return e.run()
}

func (e *evaluation) close() {
	e.Reset()
	clear(e.whole)
	clear(e.block.In[:cap(e.block.In)])
	e.ctx, e.block.Node, e.block.Out, e.whole, e.isDirect, e.arena = nil, nil, nil, e.whole[:0], e.isDirect[:0], nil
	evaluations.Put(e)
}

func (e *evaluation) run() error {
	e.whole = slices.Grow(e.whole, len(e.Values))[:len(e.Values)]
	if err := cmp.Or(e.CheckEmpty(), e.CheckOverlap(graph.OverlapOnHost), e.load()); err != nil {
		return graph.Refuse(err)
	}
	var passes []*pass
	bytes, isSmall := e.smallSize()
	if !isSmall {
		passes = e.plan()
	}
	if err := e.placeOutputs(passes); err != nil {
		return graph.Refuse(err)
	}
	var err error
	if isSmall {
		err = e.runSmall(bytes)
	} else {
		err = e.runPasses(passes)
	}
	if err != nil {
		return err
	}
	return e.deliver()
}

// load reads the inputs.
func (e *evaluation) load() error {
	for _, s := range e.Steps {
		if !s.IsInput() {
			continue
		}
		stored, err := s.Load(&e.check)
		if err != nil {
			return err
		}
		if stored.Device != nil {
			return errs.New("expr.Eval", errs.ErrArgument, "an input of shape %v is on a device: evaluate there, or download it", s.Shape)
		}
		e.whole[s.Out] = stored.Host
	}
	return nil
}

// SmallBytes is the size of all the values up to which they stay in cache
// without a plan. Only tests change it.
var SmallBytes = 128 << 10

// smallSize returns the room that all the values take, if that is small.
func (e *evaluation) smallSize() (bytes int, isSmall bool) {
	for _, v := range e.Values {
		n := v.Len()
		if n > SmallBytes || bytes > SmallBytes || slices.Contains(v.Shape, graph.Unknown) {
			return 0, false
		}
		bytes += roomFor(v.Type)
	}
	return bytes, bytes <= SmallBytes
}

func roomFor(t *graph.Type) int { return layout.RoundUp(t.Kind.Bytes(t.Len()), mem.CacheLine) }

func (e *evaluation) runSmall(bytes int) error {
	e.arena = e.room.Take(bytes)
	for i := range e.Steps {
		if s := &e.Steps[i]; !s.IsInput() {
			if err := e.runWhole(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// runWhole runs a step as one call.
func (e *evaluation) runWhole(s *graph.Step) error {
	b := &e.block
	b.Node, b.In, b.Out = s.Node, b.In[:0], e.whole[s.Out:s.End]
	for _, in := range s.In {
		b.In = append(b.In, e.whole[in])
	}
	if s.IsDeferred {
		types := make([]graph.Type, len(b.In))
		for i, in := range b.In {
			types[i] = graph.TypeOf(in.Kind, in.Shape)
		}
		var err error
		if b.Node, err = s.Recheck(types); err != nil {
			return err
		}
	}
	if s.IsView() {
		b.Out[0] = s.Operation.(graph.Viewer).View(&b.In[0], b.Node.Shape)
		return nil
	}
	for part := range b.Out {
		if err := e.allocate(&b.Out[part], graph.Ref{Node: b.Node, Part: part}.Type(), s.Node); err != nil {
			return err
		}
	}
	return s.Blame(s.Operation.(Operation).Run(b))
}

// allocate gives storage to a whole result of n that has none yet, if its size is known.
func (e *evaluation) allocate(v *array.View, t *graph.Type, n *graph.Node) error {
	switch {
	case v.Shape != nil:
	case e.arena != nil:
		v.Layout, v.Kind, v.Data = t.Layout, t.Kind, e.arena[:t.Kind.Bytes(t.Len())]
		e.arena = e.arena[roomFor(t):]
		clearSpareBits(v)
	case !slices.Contains(t.Shape, graph.Unknown):
		if err := checkRoom(t.Shape, t.Kind, n); err != nil {
			return err
		}
		*v = array.View{Layout: t.Layout, Kind: t.Kind, Data: mem.Alloc(t.Kind.Bytes(t.Len()))}
	}
	return nil
}

func checkRoom(shape []int, k elem.Kind, n *graph.Node) error {
	c := layout.Check{Package: n.Package, Op: n.Op}
	array.CheckRoom(&c, shape, k)
	return n.Blame(c.Err)
}

// clearSpareBits readies scratch for a mask. The kernels leave those bits as they are.
func clearSpareBits(v *array.View) {
	if v.Kind == elem.Bit && len(v.Data) > 0 {
		clear(v.Data[len(v.Data)-8:])
	}
}

func (e *evaluation) runPasses(passes []*pass) error {
	for _, p := range passes {
		if err := cmp.Or(e.ctx.Err(), p.run()); err != nil {
			return err
		}
		for _, value := range p.spent {
			e.whole[value] = array.View{}
		}
	}
	return nil
}
