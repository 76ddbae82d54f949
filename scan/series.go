package scan

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Recur returns h = decay[i]*h + a[i], with the product and the sum each rounded
// in float64. Decay broadcasts to a. A segment's first h is its element, and
// before that h shows as 0. An absent element, which under [SkipNaN] is a NaN in
// either input, leaves h as it is. With [Reverse] it gives discounted returns.
func Recur[T mat.Float](dst *mat.Dense[T], decay, a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Recur("scan", &op.Recur, dst, decay, a, axis, opts)
}

// CumAny marks where an element of the segment so far is marked. Of nothing it is false.
func CumAny(dst, m *mask.Dense, axis int, opts ...Option) (*mask.Dense, error) {
	return host.Quantify("scan", &op.CumAny, dst, m, axis, opts)
}

// CumAll marks where every element of the segment so far is marked. Of nothing it is true.
func CumAll(dst, m *mask.Dense, axis int, opts ...Option) (*mask.Dense, error) {
	return host.Quantify("scan", &op.CumAll, dst, m, axis, opts)
}

// FillForward returns the last present element of the segment, if that is at most
// [Limit] positions back, and else a [Blank]. NaN is always absent. A value of
// [From] stands just before the first element.
func FillForward[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.FillForward("scan", &op.FillForward, dst, a, axis, opts)
}

// Interpolate joins the present elements on either side of each gap by a line,
// over positions or [Times]. NaN is always absent. It leaves NaN at the ends of a
// segment, and in gaps longer than [Limit]. Ends at the same time give the
// earlier one's value, an infinite end gives that infinity, and opposite ones NaN.
func Interpolate[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Interpolate[mat.Dense[T], mat.Dense[int64]]("scan", &op.Interpolate, dst, a, axis, opts)
}

// Lag returns the element n positions earlier in the order of travel, or later if
// n is negative, and a [Blank] where that is outside the segment. A value of
// [From] stands for every position before the lane's start, until a restart.
func Lag[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Lag("scan", &op.Lag, nil, dst, a, axis, n, opts)
}

// LagMask is [Lag] for a mask, and takes no [From].
func LagMask(dst, m *mask.Dense, axis, n int, opts ...Option) (*mask.Dense, error) {
	return host.LagMask("scan", &op.LagMask, dst, m, axis, n, opts)
}

// Diff returns a - Lag(a), and a [Blank] wherever [Lag] gives one. Integers wrap.
// With FromScalar(0) it undoes [CumSum].
func Diff[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	subtract := arith.Sub.For(elem.KindOf[T]())
	return host.Lag("scan", &op.Diff, &subtract, dst, a, axis, n, opts)
}

// PctChange returns (a - Lag(a)) / Lag(a), computed in float64, and a [Blank]
// wherever [Lag] gives one. It is a fraction, as in pandas: 0.5 and not 50.
func PctChange[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	change := arith.RelativeChange.For(elem.Float64)
	return host.Lag("scan", &op.PctChange, &change, dst, a, axis, n, opts)
}
