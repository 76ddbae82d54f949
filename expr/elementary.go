package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/elementary"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Exp is [mat.Exp].
func (x Array[T]) Exp() Array[T] { return x.unary(&op.Exp, &elementary.Exp) }

// Log is [mat.Log].
func (x Array[T]) Log() Array[T] { return x.unary(&op.Log, &elementary.Log) }

// Sin is [mat.Sin].
func (x Array[T]) Sin() Array[T] { return x.unary(&op.Sin, &elementary.Sin) }

// Cos is [mat.Cos].
func (x Array[T]) Cos() Array[T] { return x.unary(&op.Cos, &elementary.Cos) }

// Tan is [mat.Tan].
func (x Array[T]) Tan() Array[T] { return x.unary(&op.Tan, &elementary.Tan) }

// Tanh is [mat.Tanh].
func (x Array[T]) Tanh() Array[T] { return x.unary(&op.Tanh, &elementary.Tanh) }

// Pow is [mat.Pow].
func (x Array[T]) Pow(y Array[T]) Array[T] { return x.binary(&op.Pow, &elementary.Pow, y) }

// Log1p is [mat.Log1p].
func (x Array[T]) Log1p() Array[T] { return x.unary(&op.Log1p, &elementary.Log1p) }

// Log2 is [mat.Log2].
func (x Array[T]) Log2() Array[T] { return x.unary(&op.Log2, &elementary.Log2) }

// Log10 is [mat.Log10].
func (x Array[T]) Log10() Array[T] { return x.unary(&op.Log10, &elementary.Log10) }

// Expm1 is [mat.Expm1].
func (x Array[T]) Expm1() Array[T] { return x.unary(&op.Expm1, &elementary.Expm1) }

// Sinh is [mat.Sinh].
func (x Array[T]) Sinh() Array[T] { return x.unary(&op.Sinh, &elementary.Sinh) }

// Cosh is [mat.Cosh].
func (x Array[T]) Cosh() Array[T] { return x.unary(&op.Cosh, &elementary.Cosh) }

// Erf is [mat.Erf].
func (x Array[T]) Erf() Array[T] { return x.unary(&op.Erf, &elementary.Erf) }

// Asin is [mat.Asin].
func (x Array[T]) Asin() Array[T] { return x.unary(&op.Asin, &elementary.Asin) }

// Acos is [mat.Acos].
func (x Array[T]) Acos() Array[T] { return x.unary(&op.Acos, &elementary.Acos) }

// Atan is [mat.Atan].
func (x Array[T]) Atan() Array[T] { return x.unary(&op.Atan, &elementary.Atan) }

// Atan2 is [mat.Atan2].
func (x Array[T]) Atan2(y Array[T]) Array[T] { return x.binary(&op.Atan2, &elementary.Atan2, y) }

// PowScalar is [mat.PowScalar].
func (x Array[T]) PowScalar(s float64) Array[T] {
	c, k := checkOf(&op.PowScalar.Info), elem.KindOf[T]()
	m := newMapping(elementary.Pow.For(k), inputFirst[:2], sameType)
	exponent := op.PowScalar.Check(c, k, m.number(c, k, s))
	if c.Err == nil && exponent.Squares() {
		m.Kernel, m.Operands = arith.Mul.For(k), inputTwice
	}
	return arrayOf[T](m.withScalars(c, []graph.Ref{x.ref()}, exponent))
}

// Map is [mat.Map]. It runs only on the CPU, in a pass of its own.
func Map[To, From mat.Element](x Array[From], f func(From) To) Array[To] {
	return arrayOf[To](calling("Map", f, f == nil, elem.KindOf[To](), x.ref(), func(b *fuse.Block) error {
		return errOf(mat.Map(out[To](b), in[From](b, 0), f))
	}))
}
