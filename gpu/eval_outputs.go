package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/graph"
)

// deliver ends an evaluation whose steps are queued. No variable is set unless all goes well.
func (e *evaluation) deliver() error {
	c := beginOn("Eval", e.device)
	results := make([]view, len(e.Outputs))
	for i, o := range e.Outputs {
		results[i] = c.operand("a result", e.values[o.Value])
		if o.IsGiven {
			c.Dst("dst", o.Target.Given(&c.Check), results[i].Shape)
		}
	}
	// The given arrays of the device are written last, since they may hold what the others copy.
	onHost, onDevice := make([]array.View, len(e.Outputs)), make([]*held, len(e.Outputs))
	for i, o := range e.Outputs {
		switch target, isHost := o.Target.(graph.HostTarget); {
		case c.Err != nil:
		case isHost && o.IsGiven:
			c.download(target.View(), results[i])
		case isHost:
			onHost[i] = c.downloadNew(results[i])
		case !o.IsGiven:
			onDevice[i] = e.owned(c, i)
		default:
			results[i] = e.apartFromOthers(c, i, results[i])
		}
	}
	for i, o := range e.Outputs {
		if target, isResident := o.Target.(residentTarget); isResident && o.IsGiven && e.dsts[o.Value] != target.array() {
			c.copy(c.operand("dst", target.array()), results[i])
		}
	}
	if err := c.end(); err != nil {
		return err
	}
	for i, o := range e.Outputs {
		setTarget(o, onHost[i], onDevice[i])
	}
	return nil
}

// setTarget gives a target that had no array the one of its side.
func setTarget(o graph.Delivery, onHost array.View, onDevice *held) {
	if o.IsGiven {
		return
	}
	switch target := o.Target.(type) {
	case graph.HostTarget:
		target.Set(onHost)
	case residentTarget:
		target.set(onDevice)
	case *graph.Cell:
		*target = *cellOf(onDevice)
	}
}

// owned returns an output in storage that nothing else will see.
func (e *evaluation) owned(c *call, output int) *held {
	value := e.Outputs[output].Value
	s, result := &e.Steps[e.Values[value].Step], e.values[value]
	isWantedAgain := slices.ContainsFunc(e.Outputs[output+1:], func(o graph.Delivery) bool { return o.Value == value })
	if s.IsInput() || s.IsView() || isWantedAgain || e.dsts[value] != nil {
		return c.keep(c.duplicate(result.view))
	}
	return c.keep(result.view, result.storage.Load())
}

// apartFromOthers returns the result of an output, copied if writing another could change it.
func (e *evaluation) apartFromOthers(c *call, output int, result view) view {
	for i, o := range e.Outputs {
		if target, isResident := o.Target.(residentTarget); isResident && o.IsGiven && i != output {
			result = c.detach(result, target.array().view)
		}
	}
	return result
}

func (c *call) downloadNew(x view) (result array.View) {
	array.CheckRoom(&c.Check, x.Shape, x.Kind)
	if c.Err == nil {
		result = array.New(x.Kind, x.Shape)
		c.download(result, x)
	}
	return result
}
