package gpu

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/mat"
)

// Eval computes the outputs on d, which makes it an [expr.Evaluator]. Inputs on
// the host are uploaded once and outputs there are downloaded once; nothing else
// leaves the device, and each temporary is freed after its last use. An input or
// an output of another Device is [ErrDevice].
//
// If the expression could run as an [expr.Stream] and its host inputs are large,
// they go through in pieces, the next one on its way while the kernels run. So a
// table may be larger than the device's memory.
//
// A cancelled context is noticed between operations, and stops none that is queued.
func (d *Device) Eval(ctx context.Context, outputs ...expr.Output) error {
	e, err := d.prepare(ctx, outputs)
	if err != nil {
		return err
	}
	if p := e.inPieces(); p != nil {
		return p.run(ctx)
	}
	return e.run(ctx)
}

// atOnce is a Device that never cuts its inputs into pieces.
type atOnce struct{ *Device }

func (d atOnce) Eval(ctx context.Context, outputs ...expr.Output) error {
	e, err := d.prepare(ctx, outputs)
	if err != nil {
		return err
	}
	return e.run(ctx)
}

// An evaluation is one call of Eval. Each step calls an operation of this package.
type evaluation struct {
	graph.Program
	device *Device
	inputs map[int]graph.Stored // by value
	values []*held              // nil before its step, and after its last use
	dsts   map[int]*held        // the given outputs that a step may write, by value
}

// prepare finds all the errors that need no element.
func (d *Device) prepare(ctx context.Context, outputs []expr.Output) (*evaluation, error) {
	if err := graph.CheckContext(ctx); err != nil {
		return nil, err
	}
	e := &evaluation{device: d, inputs: map[int]graph.Stored{}, dsts: map[int]*held{}}
	if err := graph.Build(&e.Program, outputs); err != nil {
		return nil, graph.Refuse(err)
	}
	if err := cmp.Or(e.CheckEmpty(), e.load(), e.checkResidents(), e.checkTwins()); err != nil {
		return nil, graph.Refuse(err)
	}
	return e, graph.Refuse(e.CheckOverlap(func(a, b graph.Target) bool {
		x, isResident := a.(residentTarget)
		y, isResidentToo := b.(residentTarget)
		return isResident && isResidentToo && x.array().view.overlaps(y.array().view) || graph.OverlapOnHost(a, b)
	}))
}

// load reads the inputs. Those that are the same elements of the host become one.
func (e *evaluation) load() error {
	atAddress, same := map[uintptr][]int{}, map[int]int{}
	for _, s := range e.Steps {
		if !s.IsInput() {
			continue
		}
		stored, err := s.Load(new(layout.Check))
		if err != nil {
			return err
		}
		e.inputs[s.Out] = stored
		if v := &stored.Host; len(v.Data) > 0 {
			others := atAddress[mem.Address(v.Data)]
			isSame := func(value int) bool {
				other := e.inputs[value].Host
				return other.Kind == v.Kind && slices.Equal(other.Shape, v.Shape) && other.Is(v)
			}
			if i := slices.IndexFunc(others, isSame); i >= 0 {
				same[s.Out] = others[i]
			} else {
				atAddress[mem.Address(v.Data)] = append(others, s.Out)
			}
		}
	}
	e.Merge(same)
	return nil
}

func (e *evaluation) checkResidents() error {
	c := beginOn("Eval", e.device)
	for _, s := range e.Steps {
		if in := e.inputs[s.Out].Device; in != nil {
			c.operand("an input", in.(*held))
		}
	}
	for i, o := range e.Outputs {
		if target, isResident := o.Target.(residentTarget); isResident && o.IsGiven {
			c.operand(fmt.Sprint("output ", i), target.array())
		}
	}
	return c.end()
}

func (e *evaluation) checkTwins() error {
	for _, s := range e.Steps {
		if !s.IsInput() && twinOf(s.Node) == nil {
			return s.Errorf(mat.ErrArgument, "it runs only on the CPU")
		}
	}
	return nil
}

func (e *evaluation) run(ctx context.Context) error {
	e.values = make([]*held, len(e.Values))
	defer func() {
		for _, v := range e.values {
			v.Release()
		}
	}()
	e.findDsts()
	for i := range e.Steps {
		s := &e.Steps[i]
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := e.runStep(s); err != nil {
			return err
		}
		for v := s.Out; v < s.End; v++ {
			e.releaseAfter(v, i)
		}
		for _, v := range s.In {
			e.releaseAfter(v, i)
		}
	}
	return e.deliver()
}

func (e *evaluation) releaseAfter(value, step int) {
	if v := &e.Values[value]; v.LastUse == step && !v.IsOutput {
		e.values[value].Release()
		e.values[value] = nil
	}
}

// findDsts notes the resident outputs that can be computed in place, since they overlap no input.
func (e *evaluation) findDsts() {
	for _, o := range e.Outputs {
		target, isResident := o.Target.(residentTarget)
		v := &e.Values[o.Value]
		if isResident && o.IsGiven && !e.Steps[v.Step].IsInput() && !slices.Contains(v.Shape, graph.Unknown) && !e.overlapsAnInput(target.array()) {
			e.dsts[o.Value] = target.array()
		}
	}
}

func (e *evaluation) overlapsAnInput(dst *held) bool {
	for _, in := range e.inputs {
		if in.Device != nil && in.Device.(*held).view.overlaps(dst.view) {
			return true
		}
	}
	return false
}

func (e *evaluation) runStep(s *graph.Step) (err error) {
	switch in, v := e.inputs[s.Out], &e.Values[s.Out]; {
	case !s.IsInput():
		if s.IsDeferred {
			_, err = s.Recheck(e.typesOf(s.In))
		}
		if err == nil {
			err = s.Blame(twinOf(s.Node).call(e, s))
		}
	case in.Device != nil:
		e.values[s.Out] = in.Device.Share().(*held)
	case in.Host.Shape != nil && (v.LastUse != v.Step || v.IsOutput):
		c := beginOn("Eval", e.device)
		uploaded := c.keep(c.allocate(v.Kind, v.Shape))
		if c.Err == nil {
			c.upload(uploaded.view, in.Host)
		}
		e.values[s.Out], err = finish(c, uploaded)
	}
	return err
}

func (e *evaluation) typesOf(values []int) []graph.Type {
	types := make([]graph.Type, len(values))
	for i, value := range values {
		if h := e.values[value]; h != nil {
			types[i] = graph.TypeOf(h.kind(), h.view.Shape)
		}
	}
	return types
}

// dstOf returns where a step is to write a result: a given output, an input that
// nothing else will see again, or nil.
func (e *evaluation) dstOf(s *graph.Step, part int) *held {
	o, overwrites := s.Operation.(graph.Overwriter)
	if dst := e.dsts[s.Out+part]; dst != nil || part > 0 || s.IsDeferred || !overwrites || !o.Overwrites() {
		return dst
	}
	for _, in := range s.In {
		v, h := &e.Values[in], e.values[in]
		isSpent := v.LastUse == e.Values[s.Out].Step && !v.IsOutput && h.storage.Load().isOnlyUser()
		if isSpent && v.Kind == s.Kind && slices.Equal(v.Shape, s.Shape) && h.view.IsContiguous() && !e.Steps[v.Step].IsView() {
			return h
		}
	}
	return nil
}

// isOnlyUser reports whether s is the pool's, and has one holder.
func (s *storage) isOnlyUser() bool { return s != nil && s.lease != nil && s.users.Load() == 1 }
