package fuse

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
)

// placeOutputs has each output computed where it is to be, if that spoils no input.
func (e *evaluation) placeOutputs(passes []*pass) error {
	for i, o := range e.Outputs {
		target, isHost := o.Target.(graph.HostTarget)
		if _, isCell := o.Target.(*graph.Cell); !isHost && !isCell {
			return errs.New("expr.Eval", errs.ErrArgument, "output %d goes to a device: evaluate there, or use To", i)
		}
		v, s := &e.Values[o.Value], &e.Steps[e.Values[o.Value].Step]
		isDirect := e.whole[o.Value].Shape == nil && !s.IsView() && !s.IsDeferred && !slices.Contains(v.Shape, graph.Unknown)
		if isDirect && o.IsGiven {
			dst := target.View()
			isDirect = e.mayWrite(&dst, o.Value, passes)
			if isDirect {
				e.whole[o.Value] = dst
			}
		} else if isDirect {
			if err := e.allocate(&e.whole[o.Value], v.Type, s.Node); err != nil {
				return err
			}
		}
		e.isDirect = append(e.isDirect, isDirect)
	}
	return nil
}

// mayWrite reports whether computing a value in dst leaves every input as it was until it has been read.
func (e *evaluation) mayWrite(dst *array.View, value int, passes []*pass) bool {
	for i := range e.Steps {
		s := &e.Steps[i]
		if in := &e.whole[s.Out]; len(s.In) == 0 && s.IsInput() && in.Overlaps(dst) {
			isSame := in.Is(dst) && slices.Equal(in.Shape, dst.Shape) && !e.Values[s.Out].IsOutput
			if !isSame || len(passes) == 0 || !passes[len(passes)-1].mayReplace(s.Out, value) {
				return false
			}
		}
	}
	return true
}

// deliver ends an evaluation that has succeeded.
func (e *evaluation) deliver() error {
	c := layout.Check{Package: "expr", Op: "Eval"}
	for i, o := range e.Outputs {
		if e.isDirect[i] {
			continue
		}
		result := &e.whole[o.Value]
		if o.IsGiven {
			c.Dst("dst", o.Target.(graph.HostTarget).View().Shape, result.Shape)
		} else {
			array.CheckRoom(&c, result.Shape, result.Kind)
		}
		for j, other := range e.Outputs {
			if other.IsGiven && j != i && !e.isDirect[j] {
				dst := other.Target.(graph.HostTarget).View()
				elementwise.Detach(result, &dst)
			}
		}
	}
	if c.Err != nil {
		return c.Err
	}
	// The arrays that are given come last, since they may hold what the others copy.
	for _, isGiven := range [...]bool{false, true} {
		for i, o := range e.Outputs {
			if o.IsGiven == isGiven {
				e.send(i)
			}
		}
	}
	return nil
}

func (e *evaluation) send(output int) {
	o := &e.Outputs[output]
	result := e.whole[o.Value]
	switch {
	case e.isDirect[output]:
	case o.IsGiven:
		dst := o.Target.(graph.HostTarget).View()
		elementwise.Copy(&dst, &result)
	default:
		result = elementwise.Clone(&result)
	}
	if cell, isCell := o.Target.(*graph.Cell); isCell {
		cell.Host, cell.Type = result, graph.Type{Layout: result.Layout, Kind: result.Kind}
	} else if !o.IsGiven {
		o.Target.(graph.HostTarget).Set(result)
	}
}
