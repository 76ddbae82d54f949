package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/op"
)

// Add is [mat.Add] or [intmat.Add].
func (x Array[T]) Add(y Array[T]) Array[T] { return x.binary(&op.Add, &arith.Add, y) }

// Sub is [mat.Sub] or [intmat.Sub].
func (x Array[T]) Sub(y Array[T]) Array[T] { return x.binary(&op.Sub, &arith.Sub, y) }

// MulElem is [mat.MulElem] or [intmat.MulElem].
func (x Array[T]) MulElem(y Array[T]) Array[T] { return x.binary(&op.MulElem, &arith.Mul, y) }

// DivElem is [mat.DivElem].
func (x Array[T]) DivElem(y Array[T]) Array[T] { return x.binary(&op.DivElem, &arith.Div, y) }

// Maximum is [mat.Maximum] or [intmat.Maximum].
func (x Array[T]) Maximum(y Array[T]) Array[T] { return x.binary(&op.Maximum, &arith.Maximum, y) }

// Minimum is [mat.Minimum] or [intmat.Minimum].
func (x Array[T]) Minimum(y Array[T]) Array[T] { return x.binary(&op.Minimum, &arith.Minimum, y) }

// Neg is [mat.Neg] or [intmat.Neg].
func (x Array[T]) Neg() Array[T] { return x.unary(&op.Neg, &arith.Neg) }

// Abs is [mat.Abs] or [intmat.Abs].
func (x Array[T]) Abs() Array[T] { return x.unary(&op.Abs, &arith.Abs) }

// AddScalar is [mat.AddScalar] or [intmat.AddScalar].
func (x Array[T]) AddScalar(s float64) Array[T] { return x.withScalar(&op.AddScalar, &arith.Add, s) }

// Scale is [mat.Scale] or [intmat.Scale].
func (x Array[T]) Scale(s float64) Array[T] { return x.withScalar(&op.Scale, &arith.Mul, s) }

// Clamp is [mat.Clamp] or [intmat.Clamp].
func (x Array[T]) Clamp(lo, hi float64) Array[T] {
	c, k := checkOf(&op.Clamp.Info), elem.KindOf[T]()
	m := newMapping(arith.Clamp.For(k), inputFirst, sameType)
	low, high := op.Clamp.Check(c, k, m.number(c, k, lo), m.number(c, k, hi))
	return arrayOf[T](m.withScalars(c, []graph.Ref{x.ref()}, low, high))
}

// Sqrt is [mat.Sqrt].
func (x Array[T]) Sqrt() Array[T] { return x.unary(&op.Sqrt, &arith.Sqrt) }

// Recip is [mat.Recip].
func (x Array[T]) Recip() Array[T] { return x.unary(&op.Recip, &arith.Recip) }

// Floor is [mat.Floor].
func (x Array[T]) Floor() Array[T] { return x.unary(&op.Floor, &arith.Floor) }

// Ceil is [mat.Ceil].
func (x Array[T]) Ceil() Array[T] { return x.unary(&op.Ceil, &arith.Ceil) }

// Round is [mat.Round].
func (x Array[T]) Round() Array[T] { return x.unary(&op.Round, &arith.Round) }

// Trunc is [mat.Trunc].
func (x Array[T]) Trunc() Array[T] { return x.unary(&op.Trunc, &arith.Trunc) }

// Sign is [mat.Sign].
func (x Array[T]) Sign() Array[T] { return x.unary(&op.Sign, &arith.Sign) }

// NaNMaximum is [mat.NaNMaximum].
func (x Array[T]) NaNMaximum(y Array[T]) Array[T] {
	return x.binary(&op.NaNMaximum, &arith.NaNMaximum, y)
}

// NaNMinimum is [mat.NaNMinimum].
func (x Array[T]) NaNMinimum(y Array[T]) Array[T] {
	return x.binary(&op.NaNMinimum, &arith.NaNMinimum, y)
}

// DivScalar is [mat.DivScalar].
func (x Array[T]) DivScalar(s float64) Array[T] { return x.withScalar(&op.DivScalar, &arith.Div, s) }

// FillNaN is [mat.FillNaN].
func (x Array[T]) FillNaN(s float64) Array[T] { return x.withScalar(&op.FillNaN, &arith.FillNaN, s) }
