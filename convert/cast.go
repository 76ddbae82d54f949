package convert

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Cast returns a with elements of type To. To a float, the exact value is
// rounded once, to nearest even. From a float to an integer, it is cut toward
// zero and saturates, and NaN gives 0. From int64 to int32 it wraps.
func Cast[To, From mat.Element](dst *mat.Dense[To], a mat.Matrix[From]) (*mat.Dense[To], error) {
	c := layout.Check{Op: "convert.Cast"}
	x := strided.Input[mat.Dense[From]](&c, "a", a)
	return apply.Copy(&c, dst, &x, x.Shape)
}

// CastExact is [Cast], but if a value would change it returns [mat.ErrRange],
// naming the first. NaN to NaN is no change, nor is -0 to 0.
func CastExact[To, From mat.Element](dst *mat.Dense[To], a mat.Matrix[From]) (*mat.Dense[To], error) {
	c, to := layout.Check{Op: "convert.CastExact"}, elem.KindOf[To]()
	x := strided.Input[mat.Dense[From]](&c, "a", a)
	if dst != nil {
		c.Dst("dst", dst.Shape(), x.Shape)
	}
	if c.Err == nil && !to.Includes(x.Kind) {
		if k, found := strided.Find(cast.Changes[to][x.Kind], &x); found {
			c.Inexact(x.Number(k), layout.Unravel(k, x.Shape), to)
		}
	}
	return apply.Copy(&c, dst, &x, x.Shape)
}

// ToMask marks the elements of a that are not zero. A NaN is marked.
func ToMask[T mat.Element](dst *mask.Dense, a mat.Matrix[T]) (*mask.Dense, error) {
	c := layout.Check{Op: "convert.ToMask"}
	x := strided.Input[mat.Dense[T]](&c, "a", a)
	return apply.CompareScalar(&c, elem.NotEqual, dst, &x, elem.Int(0))
}

// FromMask returns 1 where m is marked and 0 elsewhere.
func FromMask[T mat.Element](dst *mat.Dense[T], m *mask.Dense) (*mat.Dense[T], error) {
	c := layout.Check{Op: "convert.FromMask"}
	x := strided.Operand(&c, "m", m)
	return apply.Copy(&c, dst, &x, x.Shape)
}
