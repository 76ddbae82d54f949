package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
)

// Cast returns a with elements of type To. To a float, the exact value is
// rounded once, to nearest even. From a float to an integer, it is cut toward
// zero and saturates, and NaN gives 0. From int64 to int32 it wraps.
func Cast[To, From mat.Element](dst *Dense[To], a *Dense[From]) (*Dense[To], error) {
	c := begin("gpu.Cast")
	x := c.term("a", a)
	return mapTo(c, casting(dst.kind(), x.Kind), dst, x)
}

// CastExact is [Cast], but if a value would change it returns [mat.ErrRange],
// naming the first. NaN to NaN is no change, nor is -0 to 0. Unless To holds
// every value of From, it reads one number back.
func CastExact[To, From mat.Element](dst *Dense[To], a *Dense[From]) (*Dense[To], error) {
	c := begin("gpu.CastExact")
	x := c.term("a", a)
	dst, out := output(c, dst, x.Shape)
	c.checkExact(x.view, out.Kind)
	c.apply(casting(out.Kind, x.Kind), out, x)
	return finish(c, dst)
}

func casting(to, from elem.Kind) kernel { return kernel{"cast", "cast"}.of(to).of(from) }

// ToMask marks the elements of a that are not zero. A NaN is marked.
func ToMask[T mat.Element](dst *Mask, a *Dense[T]) (*Mask, error) {
	return compareScalar("gpu.ToMask", elem.NotEqual, dst, a, elem.Int(0))
}

// FromMask returns 1 where m is marked and 0 elsewhere.
func FromMask[T mat.Element](dst *Dense[T], m *Mask) (*Dense[T], error) {
	c := begin("gpu.FromMask")
	return choose(c, dst, c.term("m", m), scalar(dst.kind(), elem.Int(1)), scalar(dst.kind(), elem.Int(0)))
}
