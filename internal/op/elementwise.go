package op

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// Arithmetic.
var (
	Add     = Elementwise{Info{"Add", elem.Numbers}}
	Sub     = Elementwise{Info{"Sub", elem.Numbers}}
	MulElem = Elementwise{Info{"MulElem", elem.Numbers}}
	Maximum = Elementwise{Info{"Maximum", elem.Numbers}}
	Minimum = Elementwise{Info{"Minimum", elem.Numbers}}
	Neg     = Elementwise{Info{"Neg", elem.Numbers}}
	Abs     = Elementwise{Info{"Abs", elem.Numbers}}

	DivElem  = Elementwise{Info{"DivElem", elem.Floats}}
	Sqrt     = Elementwise{Info{"Sqrt", elem.Floats}}
	Recip    = Elementwise{Info{"Recip", elem.Floats}}
	Floor    = Elementwise{Info{"Floor", elem.Floats}}
	Ceil     = Elementwise{Info{"Ceil", elem.Floats}}
	Round    = Elementwise{Info{"Round", elem.Floats}}
	Exp      = Elementwise{Info{"Exp", elem.Floats}}
	Log      = Elementwise{Info{"Log", elem.Floats}}
	Sin      = Elementwise{Info{"Sin", elem.Floats}}
	Cos      = Elementwise{Info{"Cos", elem.Floats}}
	Tan      = Elementwise{Info{"Tan", elem.Floats}}
	Tanh     = Elementwise{Info{"Tanh", elem.Floats}}
	Pow      = Elementwise{Info{"Pow", elem.Floats}}
	Sigmoid  = Elementwise{Info{"Sigmoid", elem.Floats}}
	SiLU     = Elementwise{Info{"SiLU", elem.Floats}}
	GELU     = Elementwise{Info{"GELU", elem.Floats}}
	GELUTanh = Elementwise{Info{"GELUTanh", elem.Floats}}

	Trunc      = Elementwise{Info{"Trunc", elem.Floats}}
	Sign       = Elementwise{Info{"Sign", elem.Floats}}
	NaNMaximum = Elementwise{Info{"NaNMaximum", elem.Floats}}
	NaNMinimum = Elementwise{Info{"NaNMinimum", elem.Floats}}
	Log1p      = Elementwise{Info{"Log1p", elem.Floats}}
	Log2       = Elementwise{Info{"Log2", elem.Floats}}
	Log10      = Elementwise{Info{"Log10", elem.Floats}}
	Expm1      = Elementwise{Info{"Expm1", elem.Floats}}
	Sinh       = Elementwise{Info{"Sinh", elem.Floats}}
	Cosh       = Elementwise{Info{"Cosh", elem.Floats}}
	Erf        = Elementwise{Info{"Erf", elem.Floats}}
	Asin       = Elementwise{Info{"Asin", elem.Floats}}
	Acos       = Elementwise{Info{"Acos", elem.Floats}}
	Atan       = Elementwise{Info{"Atan", elem.Floats}}
	Atan2      = Elementwise{Info{"Atan2", elem.Floats}}

	BitAnd     = Elementwise{Info{"BitAnd", elem.Ints}}
	BitOr      = Elementwise{Info{"BitOr", elem.Ints}}
	BitXor     = Elementwise{Info{"BitXor", elem.Ints}}
	BitNot     = Elementwise{Info{"BitNot", elem.Ints}}
	ShiftLeft  = Elementwise{Info{"ShiftLeft", elem.Ints}}
	ShiftRight = Elementwise{Info{"ShiftRight", elem.Ints}}

	FloorDiv  = Division{Info{"FloorDiv", elem.Ints}}
	Remainder = Division{Info{"Remainder", elem.Ints}}

	AddScalar = WithScalar{Info: Info{"AddScalar", elem.Numbers}, keepsDigits: true}
	Scale     = WithScalar{Info: Info{"Scale", elem.Numbers}, keepsDigits: true}
	ReLU      = WithScalar{Info: Info{"ReLU", elem.Floats}, keepsDigits: true}
	DivScalar = WithScalar{Info: Info{"DivScalar", elem.Floats}}
	PowScalar = WithScalar{Info: Info{"PowScalar", elem.Floats}}
	FillNaN   = WithScalar{Info: Info{"FillNaN", elem.Floats}}
	Clamp     = Clamping{Info{"Clamp", elem.Numbers}}
	Dropout   = Dropping{Info{"Dropout", elem.Floats}}
)

// An Elementwise operation takes only arrays, which broadcast together.
type Elementwise struct{ Info }

// Check returns the shape of the result.
func (d *Elementwise) Check(c *layout.Check, k elem.Kind, shapes ...[]int) []int {
	d.Info.Check(c, k)
	if len(shapes) == 1 || len(shapes) == 2 && slices.Equal(shapes[0], shapes[1]) {
		return shapes[0]
	}
	return c.Broadcast(shapes...)
}

// A Division is element-wise, and refuses a divisor of zero.
type Division struct{ Info }

// Check returns the shape of the result.
func (d *Division) Check(c *layout.Check, k elem.Kind, a, b []int) []int {
	return (*Elementwise)(d).Check(c, k, a, b)
}

// ZeroDivisor records that element n, in row-major order, of a divisor of the given shape is zero.
func (*Division) ZeroDivisor(c *layout.Check, n int, shape []int) {
	c.Fail(errs.ErrDivideByZero, "the divisor at %v is 0", layout.Unravel(n, shape))
}

// WithScalar is arithmetic on each element and one number.
type WithScalar struct {
	Info
	keepsDigits bool // beside halves, the number is rounded only to float32
}

// Check returns the number in the kind that the arithmetic is done in.
func (d *WithScalar) Check(c *layout.Check, k elem.Kind, s elem.Number) Scalar {
	d.Info.Check(c, k)
	if !d.keepsDigits {
		var rounded [1]uint64
		s.Store(k, mem.Cast[byte](rounded[:]))
		s = elem.Load(k, mem.Cast[byte](rounded[:]), 0)
	}
	return ScalarOf(c, k.Computed(), s)
}

// Squares reports whether s, as an exponent, is a multiplication of each element by itself.
func (s Scalar) Squares() bool { return s.Value.Float64() == 2 }

// Clamping limits each element to an interval.
type Clamping struct{ Info }

// Check returns the bounds. One that is past the range of k on its own side
// cannot bind, and becomes the end of that range.
func (d *Clamping) Check(c *layout.Check, k elem.Kind, lo, hi elem.Number) (low, high Scalar) {
	d.Info.Check(c, k)
	if lo.IsNaN() || hi.IsNaN() || hi.Less(lo) {
		c.Fail(errs.ErrArgument, "bounds %v and %v are not an interval", lo, hi)
	}
	lowest, highest := elem.Limits(k)
	if lo.IsBelow(k) {
		lo = lowest
	}
	if hi.IsAbove(k) {
		hi = highest
	}
	return ScalarOf(c, k, lo), ScalarOf(c, k, hi)
}

// Dropping zeroes elements at random.
type Dropping struct{ Info }

// Check checks the probability p. An element is dropped when its random word
// is below threshold, which may be 2^32, and otherwise multiplied by scale.
func (d *Dropping) Check(c *layout.Check, k elem.Kind, p float64) (threshold uint64, scale float64) {
	d.Info.Check(c, k)
	if !(p >= 0 && p <= 1) {
		c.Fail(errs.ErrArgument, "p is %v, which is outside [0, 1]", p)
		return 0, 1
	}
	return uint64(math.Ceil(p * (1 << 32))), 1 / (1 - p)
}
