package expr

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/scan"
)

// A scanning is a scan, a window or a lag. The inputs of its node are the function's arrays, and then the options'.
type scanning struct {
	descriptor *op.Scan
	axis       int
	parameters []any // the function's arguments after the axis
	call       op.ScanCall
	options    graph.Options

	shape func(n *graph.Node) []int              // of the result; nil for the first input's
	check func(n *graph.Node, call *op.ScanCall) // what the descriptor's Check leaves, if anything
	run   func(b *fuse.Block, opts []scan.Option) error
	// initial returns the input that is the argument of From.
	initial func(b *fuse.Block, input int) any

	family     *lanes.Family // if not nil, blocks go straight to its kernels
	windows    *windows      // nil unless it is one
	looksAhead bool          // by its parameters
}

func (x Array[T]) scan(d *op.Scan, f, tree *lanes.Family, axis int, opts []scan.Option) Array[T] {
	s := &scanning{descriptor: d, axis: axis, family: f}
	s.run = func(b *fuse.Block, opts []scan.Option) error {
		return errOf(host.Scan(pkg, d, f, tree, out[T](b), in[T](b, 0), axis, opts))
	}
	return arrayOf[T](applyScan[T](s, opts, x.ref()))
}

func (x Array[T]) indexedScan(d *op.Scan, f *lanes.Family, axis int, opts []scan.Option) (Array[T], Array[int64]) {
	s := &scanning{descriptor: d, axis: axis, family: f}
	s.run = func(b *fuse.Block, opts []scan.Option) error {
		_, _, err := host.IndexedScan(pkg, d, f, out[T](b), positions(b), in[T](b, 0), axis, opts)
		return err
	}
	r := applyScan[T](s, opts, x.ref())
	return arrayOf[T](r), resultOf[int64](r, 1)
}

func (m Mask) quantify(d *op.Scan, axis int, opts []scan.Option) Mask {
	s := &scanning{descriptor: d, axis: axis}
	s.run = func(b *fuse.Block, opts []scan.Option) error {
		return errOf(host.Quantify(pkg, d, outMask(b), inMask(b, 0), axis, opts))
	}
	return maskOf(applyScan[int64](s, opts, m.ref()))
}

func (s *scanning) Arguments() []any        { return append(arguments(s.axis), s.parameters...) }
func (s *scanning) Overwrites() bool        { return s.family != nil }
func (s *scanning) scanCall() *op.ScanCall  { return &s.call }
func (s *scanning) Options() *graph.Options { return &s.options }

func (s *scanning) Resuming(c *op.Carry) graph.Operation {
	resuming := *s
	resuming.options.Carry = c
	return &resuming
}

// arrays returns how many of n's inputs are not the options'.
func (s *scanning) arrays(n *graph.Node) int { return len(n.Inputs) - len(s.options.Arrays) }

func (s *scanning) Check(n *graph.Node) {
	d, call, k, shape := s.descriptor, s.call, n.In(0).Kind, n.In(0).Shape
	if s.shape != nil {
		shape = s.shape(n)
	}
	d.Check(&n.Check, k, shape, s.axis, &call)
	if d == &op.CumCount || d == &op.RollingCount.Scan {
		k = d.ResultKind(k)
	}
	n.Result(k, shape)
	if d.Indexed {
		n.NextResult(elem.Int64, shape)
	}
	for i, which := range s.options.Arrays {
		if n.Err == nil {
			call.Place(&n.Check, which, n.In(s.arrays(n)+i).Layout, shape)
		}
	}
	if s.check != nil && n.Err == nil {
		checked := call // only a copy escapes, so that a plain scan allocates none
		s.check(n, &checked)
	}
	if call.Has(op.Times) {
		n.Trace() // they may decrease
	}
}

func (s *scanning) Cut(n *graph.Node, axis int, along []int) graph.Role {
	rank := len(n.Shape)
	own := fromFront(s.axis, rank)
	n.Broadcast(axis, along)
	for i, which := range s.options.Arrays {
		input := s.arrays(n) + i
		list, lies := listAxis(n.In(input).Shape), s.runsAlong(which, n.In(input).Shape, n.Shape)
		if lies == axis {
			along[input] = list
		} else if lies != graph.None || which == op.From && axis == own {
			along[input] = graph.None
		}
	}
	switch {
	case axis != own && s.options.Carry != nil:
		return graph.Whole // it has all the lanes
	case axis != own:
		return graph.Free
	case s.looksAhead || s.call.Has(op.Reverse) || s.descriptor.ReachUnder(s.call.Options).Ahead > 0:
		return graph.Ahead
	}
	return graph.Carried
}

// runsAlong returns the axis that an option's array is laid along, or graph.None if it broadcasts as usual.
func (s *scanning) runsAlong(which op.Options, given, shape []int) int {
	own := fromFront(s.axis, len(shape))
	switch {
	case which == op.Times || which != op.From && len(given) == 1:
		return own
	case which == op.From && len(given) == 1 && len(shape) == 2 && own == 1:
		return 0
	}
	return graph.None
}

func (s *scanning) Run(b *fuse.Block) error {
	carry := s.options.Carry
	switch {
	case carry != nil:
	case b.IsPart && s.family != nil && !s.call.Has(op.Reassociate):
		s.sweep(b)
		return nil
	case b.Resumes() && s.looksBack():
		return s.slide(b)
	case b.Resumes():
		carry = fuse.State(b, func() *op.Carry { return new(op.Carry) })
	}
	return s.run(b, s.optionsFor(b, carry))
}

func (s *scanning) optionsFor(b *fuse.Block, carry *op.Carry) []scan.Option {
	return graph.ListOptions[scan.Option](b.Node, carry, func(input int) any {
		switch k := b.In[input].Kind; k {
		case elem.Bit:
			return (*array.Array[uint64])(inMask(b, input))
		case elem.Int64:
			return in[int64](b, input)
		}
		return s.initial(b, input)
	})
}

// sweep takes a block through a prepared loop.
func (s *scanning) sweep(b *fuse.Block) {
	kernels := s.family.For(b.Out[0].Kind, s.call.Has(op.SkipNaN))
	call, shape := s.call, b.Out[0].Shape
	call.Axis = fromFront(s.axis, len(shape))
	o := sweep.Operands{Dst: &b.Out[0]}
	o.Src[0] = &b.In[0]
	if len(b.Out) > 1 {
		o.Index = &b.Out[1]
	}
	var placed [3]array.View
	for i, which := range s.options.Arrays {
		placed[i] = b.In[1+i]
		placed[i].Layout = call.Place(new(layout.Check), which, placed[i].Layout, shape)
		switch which {
		case op.Skip:
			o.Skip = &placed[i]
		case op.Restart:
			o.Restart = &placed[i]
		default:
			o.From = &placed[i]
		}
	}
	if o.From == nil && call.Has(op.From) {
		placed[2] = array.Scalar(o.Dst.Kind, call.Argument(op.From).(elem.Number))
		o.From = &placed[2]
	}
	position := 0
	if b.Resumes() {
		position = b.Origin[b.Axis]
		o.Carry = fuse.State(b, func() *sweep.Carry { return sweep.NewCarry(kernels, layout.WithLength(shape, b.Axis, 1)) })
	}
	l, isNew := fuse.Prepared[sweep.Loop](b)
	if isNew {
		course := sweep.Course{Axis: call.Axis, Reverse: call.Has(op.Reverse), Exclusive: call.Has(op.Exclusive), KeepGaps: call.Has(op.KeepGaps)}
		l.PrepareScan(kernels, course, b.Policy, &o, false)
	}
	l.Run(&b.Sweeping, &o, int64(position))
}
