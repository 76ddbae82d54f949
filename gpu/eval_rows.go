package gpu

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
)

// A wholeOutput gathers the pieces of an output that has a row for each row, on one side or the other.
type wholeOutput struct {
	onHost   array.View
	onDevice *held
	isTarget bool // it is the array that was given
}

// newWholeOutput uses an array that is given, unless that overlaps an input.
func (p *pieces) newWholeOutput(o graph.Delivery) (*wholeOutput, error) {
	c, w, t := beginOn("Eval", p.device), &wholeOutput{isTarget: o.IsGiven}, p.Values[o.Value].Type
	switch target, isHost := o.Target.(graph.HostTarget); {
	case isHost && o.IsGiven:
		w.onHost = target.View()
		for _, in := range p.inputs {
			w.isTarget = w.isTarget && !in.Host.Overlaps(&w.onHost)
		}
		fallthrough
	case isHost:
		array.CheckRoom(&c.Check, t.Shape, t.Kind)
		if !w.isTarget && c.Err == nil {
			w.onHost = array.New(t.Kind, t.Shape)
		}
	case o.IsGiven && !p.overlapsAnInput(o.Target.(residentTarget).array()):
		w.onDevice = o.Target.(residentTarget).array().Share().(*held)
	default:
		w.onDevice, w.isTarget = c.keep(c.allocate(t.Kind, t.Shape)), false
	}
	return w, c.end()
}

// rows returns the target for a piece, and what is to be done once that is filled.
func (w *wholeOutput) rows(start, end int) (target graph.Target, done func()) {
	var c layout.Check
	if whole := w.onDevice; whole != nil {
		v := whole.view.with(c.Slice(whole.view.Layout, 0, start, end))
		v.Address, v.At = v.Address+uint64(v.At/8), 0
		part := whole.with(v)
		return part, part.Release
	}
	part := w.onHost.With(c.Slice(w.onHost.Layout, 0, start, end))
	if part.Kind != elem.Bit {
		return &hostPart{part}, func() {}
	}
	packed := &hostPart{array.New(elem.Bit, part.Shape)}
	return packed, func() { elementwise.PutBits(&part, &packed.view) }
}

func (w *wholeOutput) finish(d *Device, o graph.Delivery) error {
	switch target, isHost := o.Target.(graph.HostTarget); {
	case w.isTarget:
	case !o.IsGiven && isHost:
		setTarget(o, w.onHost, nil)
	case !o.IsGiven:
		setTarget(o, array.View{}, w.onDevice.Share().(*held))
	case isHost:
		dst := target.View()
		elementwise.Copy(&dst, &w.onHost)
	default:
		c := beginOn("Eval", d)
		c.copy(c.operand("dst", o.Target.(residentTarget).array()), c.operand("a result", w.onDevice))
		return c.end()
	}
	return nil
}

// A hostPart is a graph.HostTarget that is given.
type hostPart struct{ view array.View }

func (h *hostPart) Given(*layout.Check) []int { return h.view.Shape }
func (h *hostPart) View() array.View          { return h.view }
func (*hostPart) Set(array.View)              {}
