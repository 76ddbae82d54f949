package chain

import (
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"
)

// An operation is what a Program is given.
type operation struct {
	link   kernel.Link
	out    Output
	inputs [3]*Place
	// part, if not nil, is the product or the comparison that gives an input. It is done by the same instruction.
	part *operation
}

func (o *operation) compares() bool { return o.link >= kernel.Less && o.link <= kernel.NotEqual }

func (o *operation) uses(value int) (times int) {
	for _, in := range o.inputs {
		if in != nil && in.Value == value {
			times++
		}
	}
	return times
}

func (p *Program) holds(x *Place) bool { return x.Value >= 0 && x.Value == p.held }

// putOff leaves operation i to its only user if that can do it, which spares a store or a mask. It reports whether it has.
func (p *Program) putOff(i int) bool {
	o, later := &p.operations[i], p.operations[i+1:]
	isUser := func(other operation) bool { return other.uses(o.out.Value) > 0 }
	at := slices.IndexFunc(later, isUser)
	if o.out.IsWanted || at < 0 || slices.ContainsFunc(later[at+1:], isUser) {
		return false
	}
	user := &later[at]
	isSum := user.link == kernel.Add && user.inputs[0].Wrap != 0 && user.inputs[1].Wrap != 0 // a scalar is best added last
	isTerm := isSum || user.link == kernel.Sub && user.inputs[1].Value == o.out.Value
	isProduct := o.link == kernel.Mul && isTerm && !p.holds(o.inputs[0]) && !p.holds(o.inputs[1])
	overwrites := func(other operation) bool {
		return other.out.Slot >= 0 && (other.out.Slot == o.inputs[0].Slot || other.out.Slot == o.inputs[1].Slot)
	}
	if !isProduct && !o.compares() || user.part != nil || user.uses(o.out.Value) > 1 || slices.ContainsFunc(later[:at], overwrites) {
		return false
	}
	user.part = o
	return true
}

// translate adds the instructions for o.
func (p *Program) translate(o *operation) {
	link, a, b, next := o.link, o.inputs[0], o.inputs[1], instruction{}
	switch {
	case link == kernel.Where && o.part != nil:
		link, next.first.Place, next.second.Place, a, b = chooser(o.part, b, o.inputs[2])
	case link == kernel.Where:
		next.first.Place, a, b = a, b, o.inputs[2]
	case o.part != nil:
		if a.Value == o.part.out.Value {
			a = b
		}
		link, next.first.Place, next.second.Place, b = kernel.AddProduct, o.part.inputs[0], o.part.inputs[1], nil
		if o.link == kernel.Sub {
			link = kernel.SubProduct
		}
	case o.compares():
		next.first.Place = o.out.Place
	}
	switch mirrored := link.Mirrored(); {
	case p.holds(a):
		next.operand.Place = b
	case mirrored != kernel.NoLink && p.holds(b):
		link, next.operand.Place = mirrored, a
	case link == kernel.Mul && !p.looksAhead(a):
		link, next.first.Place, next.second.Place = kernel.LoadProduct, a, b
	case p.looksAhead(a):
		p.emit(kernel.LoadAhead, instruction{operand: cursor{Place: a}})
		p.held, next.operand.Place = a.Value, b
	default:
		p.emit(kernel.Load, instruction{operand: cursor{Place: a}})
		p.held, next.operand.Place = a.Value, b
	}
	p.emit(withScalar(link, &next), next)
	if !o.compares() {
		p.instructions = append(p.instructions, instruction{code: uint64(codes[kernel.Store]), operand: cursor{Place: o.out.Place}, nonTemporal: o.out.NonTemporal, isSpare: !o.out.IsWanted})
		p.held = o.out.Value
	}
}

// looksAhead reports whether x is an array and the result too large for the cache, as x then is too.
func (p *Program) looksAhead(x *Place) bool {
	return x.Wrap < 0 && p.operations[len(p.operations)-1].out.NonTemporal
}

// withScalar returns the form of a link that suits its operands.
func withScalar(link kernel.Link, next *instruction) kernel.Link {
	switch {
	case link == kernel.Add && next.operand.Wrap == 0:
		return kernel.AddScalar
	case link == kernel.Mul && next.operand.Wrap == 0:
		return kernel.Scale
	case link == kernel.LoadProduct && next.second.Wrap == 0:
		return kernel.LoadScaled
	case link == kernel.AddProduct && next.second.Wrap == 0:
		return kernel.AddScaled
	}
	return link
}

// chooser returns the link, and its operands, that takes yes where a comparison holds and else no.
func chooser(comparison *operation, yes, no *Place) (link kernel.Link, first, second, a, b *Place) {
	x, y := comparison.inputs[0], comparison.inputs[1]
	switch comparison.link {
	case kernel.Less:
		return kernel.WhereLess, x, y, yes, no
	case kernel.Greater:
		return kernel.WhereLess, y, x, yes, no
	case kernel.LessEqual:
		return kernel.WhereLessEqual, x, y, yes, no
	case kernel.GreaterEqual:
		return kernel.WhereLessEqual, y, x, yes, no
	case kernel.Equal:
		return kernel.WhereEqual, x, y, yes, no
	}
	return kernel.WhereEqual, x, y, no, yes
}

// emit adds an instruction that reads its operands from memory.
func (p *Program) emit(link kernel.Link, next instruction) {
	reads := operation{inputs: [3]*Place{next.operand.Place, next.first.Place, next.second.Place}}
	for i := range p.instructions {
		if earlier := &p.instructions[i]; earlier.isSpare && reads.uses(earlier.operand.Value) > 0 {
			earlier.isSpare = false
		}
	}
	next.code = uint64(codes[link])
	p.instructions = append(p.instructions, next)
}
