package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Cast returns a with elements of type To. To a float, the exact value is
// rounded once, to nearest even. From a float to an integer, it is cut toward
// zero and saturates, and NaN gives 0. From int64 to int32 it wraps.
func Cast[To, From mat.Element](dst *Dense[To], a *Dense[From]) (*Dense[To], error) {
	c := begin(op.Cast.Name)
	x := c.term("a", a)
	op.Cast.Check(&c.Check, x.Kind)
	return mapTo(c, casting(dst.kind(), x.Kind), dst, x.Shape, x)
}

// CastExact is [Cast], but if a value would change it returns [mat.ErrRange],
// naming the first. NaN to NaN is no change, nor is -0 to 0. Unless To holds
// every value of From, it reads one number back.
func CastExact[To, From mat.Element](dst *Dense[To], a *Dense[From]) (*Dense[To], error) {
	c := begin(op.CastExact.Name)
	x := c.term("a", a)
	op.CastExact.Check(&c.Check, x.Kind)
	dst, out := output(c, dst, x.Shape)
	c.checkExact(x.view, out.Kind)
	c.apply(casting(out.Kind, x.Kind), out, x)
	return finish(c, dst)
}

func casting(to, from elem.Kind) kernel { return kernel{"cast", "cast"}.of(to).of(from) }

// ToMask marks the elements of a that are not zero. A NaN is marked.
func ToMask[T mat.Element](dst *Mask, a *Dense[T]) (*Mask, error) {
	return compareScalar(&op.ToMask, dst, a, elem.Int(0))
}

// FromMask returns 1 where m is marked and 0 elsewhere.
func FromMask[T mat.Element](dst *Dense[T], m *Mask) (*Dense[T], error) {
	c := begin(op.FromMask.Name)
	marks := c.term("m", m)
	shape := op.FromMask.Check(&c.Check, marks.Kind, marks.Shape)
	return choose(c, dst, shape, marks, scalar(dst.kind(), elem.Int(1)), scalar(dst.kind(), elem.Int(0)))
}
