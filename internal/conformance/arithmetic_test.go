package conformance

import (
	"math"
	"math/big"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mat"
)

type (
	unaryFunc[T mat.Element]     = func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error)
	binaryFunc[T mat.Element]    = func(dst *mat.Dense[T], a, b mat.Matrix[T]) (*mat.Dense[T], error)
	scalarFunc[T, S mat.Element] = func(dst *mat.Dense[T], a mat.Matrix[T], s S) (*mat.Dense[T], error)
)

func unary[T mat.Element](call unaryFunc[T], plain func(T) T) func(*trial) {
	return func(t *trial) { tryElements(t, numbers[T](), anyOperand[T](t, t.shape(0)), call, plain) }
}

func tryElements[T mat.Element, E comparable, D array[E, D]](t *trial, result kind[E, D], a *operand[T],
	call func(D, mat.Matrix[T]) (D, error), plain func(T) E) {
	result.expect(t, a.Shape, func(dst D) (D, error) { return call(dst, a.in) }, func(k int) E { return plain(a.Data[k]) })
}

func binary[T mat.Element](call binaryFunc[T], plain func(a, b T) T) func(*trial) {
	return func(t *trial) {
		shapes := t.broadcastable(2)
		tryPairs(t, numbers[T](), anyOperand[T](t, shapes[0]), anyOperand[T](t, shapes[1]), call, plain)
	}
}

func tryPairs[T mat.Element, E comparable, D array[E, D]](t *trial, result kind[E, D], a, b *operand[T],
	call func(dst D, a, b mat.Matrix[T]) (D, error), plain func(a, b T) E) {
	shape := t.broadcast(a.Shape, b.Shape)
	result.expect(t, shape, func(dst D) (D, error) { return call(dst, a.in, b.in) },
		func(k int) E { return plain(a.At(shape, k), b.At(shape, k)) })
}

// withScalar tries an operation that computes in C.
func withScalar[C, T, S mat.Element](call scalarFunc[T, S], plain func(a, b C) C) func(*trial) {
	return func(t *trial) {
		s := scalar[S](t)
		b := element[C](t, s)
		unary(func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) { return call(dst, a, s) },
			func(x T) T { return widened[T](plain(widened[C](x), b)) })(t)
	}
}

// widened converts between a type and the one that it computes in.
func widened[To, From mat.Element](x From) To {
	if same, ok := any(x).(To); ok {
		return same
	}
	return kit.FromFloat[To](kit.Float(x))
}

func clamp[T, S mat.Element](call func(*mat.Dense[T], mat.Matrix[T], S, S) (*mat.Dense[T], error)) func(*trial) {
	return func(t *trial) {
		lo, hi := scalar[S](t), scalar[S](t)
		if kit.Less(hi, lo) && !t.strays() {
			lo, hi = hi, lo
		}
		t.faultIf(kit.IsNaN(lo) || kit.IsNaN(hi) || kit.Less(hi, lo), mat.ErrArgument)
		low, high := bound[T](t, lo, -1), bound[T](t, hi, 1)
		unary(func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) { return call(dst, a, lo, hi) },
			func(x T) T { return smaller(larger(x, low), high) })(t)
	}
}

// bound is element for the lower (-1) or upper (1) end of an interval, which may lie past T's range on that side.
func bound[T, S mat.Element](t *trial, s S, side int) T {
	if end := kit.Cast[T](math.Inf(side)); kit.IsInt[T]() && !kit.IsNaN(s) && kit.Exact(s).Cmp(kit.Exact(end)) == side {
		return end
	}
	return element[T](t, s)
}

// Go's max and min, like the library's, propagate NaN and put -0 below +0.
func larger[T mat.Element](a, b T) T {
	return either[T](max(kit.Int(a), kit.Int(b)), max(kit.Float(a), kit.Float(b)))
}

func smaller[T mat.Element](a, b T) T {
	return either[T](min(kit.Int(a), kit.Int(b)), min(kit.Float(a), kit.Float(b)))
}

func add[T mat.Element](a, b T) T {
	return either[T](kit.Int(a)+kit.Int(b), kit.Float(a)+kit.Float(b))
}

func multiply[T mat.Element](a, b T) T {
	return either[T](kit.Int(a)*kit.Int(b), kit.Float(a)*kit.Float(b))
}

// either narrows the result that suits T. A float64 has the bits to make one more rounding harmless.
func either[T mat.Element](whole int64, float float64) T {
	if kit.IsInt[T]() {
		return kit.FromInt[T](whole)
	}
	return kit.FromFloat[T](float)
}

func rounded[T mat.Float](f func(float64) float64) func(T) T {
	return func(x T) T { return kit.FromFloat[T](f(kit.Float(x))) }
}

func addFloatArithmetic[T mat.Float](ops table) {
	ops.add("mat.Add", binary(mat.Add[T], add))
	ops.add("mat.Sub", binary(mat.Sub[T], func(a, b T) T { return kit.FromFloat[T](kit.Float(a) - kit.Float(b)) }))
	ops.add("mat.MulElem", binary(mat.MulElem[T], multiply))
	ops.add("mat.DivElem", binary(mat.DivElem[T], func(a, b T) T { return kit.FromFloat[T](kit.Float(a) / kit.Float(b)) }))
	ops.add("mat.Maximum", binary(mat.Maximum[T], larger))
	ops.add("mat.Minimum", binary(mat.Minimum[T], smaller))
	ops.add("mat.Neg", unary(mat.Neg[T], rounded[T](func(x float64) float64 { return -x })))
	ops.add("mat.Abs", unary(mat.Abs[T], rounded[T](math.Abs)))
	ops.add("mat.Sqrt", unary(mat.Sqrt[T], rounded[T](math.Sqrt)))
	ops.add("mat.Recip", unary(mat.Recip[T], rounded[T](func(x float64) float64 { return 1 / x })))
	ops.add("mat.Floor", unary(mat.Floor[T], rounded[T](math.Floor)))
	ops.add("mat.Ceil", unary(mat.Ceil[T], rounded[T](math.Ceil)))
	ops.add("mat.Round", unary(mat.Round[T], rounded[T](math.RoundToEven)))
	ops.add("mat.Trunc", unary(mat.Trunc[T], rounded[T](math.Trunc)))
	ops.add("mat.Sign", unary(mat.Sign[T], rounded[T](func(x float64) float64 { return max(-1, min(x*0x1p1000*0x1p1000, 1)) })))
	ops.add("mat.NaNMaximum", binary(mat.NaNMaximum[T], withoutNaN(larger[T])))
	ops.add("mat.NaNMinimum", binary(mat.NaNMinimum[T], withoutNaN(smaller[T])))
	ops.add("mat.Linspace", linspace[T])
	ops.add("mat.MatMul", matMul(mat.MatMul[T]))

	// Package math is too rough to define these, so their loop takes one element
	// at a time. The tests of mat hold those results to math/big.
	for name, call := range map[string]unaryFunc[T]{
		"mat.Exp": mat.Exp[T], "mat.Log": mat.Log[T], "mat.Sin": mat.Sin[T], "mat.Cos": mat.Cos[T], "mat.Tan": mat.Tan[T], "mat.Tanh": mat.Tanh[T],
		"mat.Log1p": mat.Log1p[T], "mat.Log2": mat.Log2[T], "mat.Log10": mat.Log10[T], "mat.Expm1": mat.Expm1[T], "mat.Erf": mat.Erf[T],
		"mat.Sinh": mat.Sinh[T], "mat.Cosh": mat.Cosh[T], "mat.Asin": mat.Asin[T], "mat.Acos": mat.Acos[T], "mat.Atan": mat.Atan[T],
	} {
		ops.add(name, oneByOne(call))
	}
	ops.add("mat.Pow", binary(mat.Pow[T], ofOnePair(mat.Pow[T])))
	ops.add("mat.Atan2", binary(mat.Atan2[T], ofOnePair(mat.Atan2[T])))
}

func ofOnePair[T mat.Float](call binaryFunc[T]) func(a, b T) T {
	return func(a, b T) T { return mat.Must(call(nil, mat.Scalar(a), mat.Scalar(b))).At(0, 0) }
}

func oneByOne[T mat.Float](call unaryFunc[T]) func(*trial) {
	in := mat.Scalar(*new(T))
	return unary(call, func(x T) T {
		in.Set(0, 0, x)
		return mat.Must(call(in, in)).At(0, 0)
	})
}

func addFloatScalars[T mat.Float, S mat.Element](ops table) {
	plus, times := withScalar(mat.AddScalar[T, S], add[T]), withScalar(mat.Scale[T, S], multiply[T])
	if numbers[T]().bits == 16 {
		plus, times = withScalar(mat.AddScalar[T, S], add[float32]), withScalar(mat.Scale[T, S], multiply[float32])
	}
	ops.add("mat.AddScalar", plus)
	ops.add("mat.Scale", times)
	ops.add("mat.DivScalar", withScalar(mat.DivScalar[T, S], func(a, b T) T { return kit.FromFloat[T](kit.Float(a) / kit.Float(b)) }))
	ops.add("mat.FillNaN", withScalar(mat.FillNaN[T, S], withoutNaN(func(a, _ T) T { return a })))
	ops.add("mat.PowScalar", withScalar(mat.PowScalar[T, S], func(a, b T) T {
		if kit.Float(b) == 2 {
			return multiply(a, a)
		}
		return ofOnePair(mat.Pow[T])(a, b)
	}))
	ops.add("mat.Clamp", clamp(mat.Clamp[T, S]))
}

func addIntScalars[T mat.Int](ops table) {
	ops.add("intmat.AddScalar", oneOf(withScalar(intmat.AddScalar[T, int64], add[T]), withScalar(intmat.AddScalar[T, float64], add[T])))
	ops.add("intmat.Scale", oneOf(withScalar(intmat.Scale[T, int64], multiply[T]), withScalar(intmat.Scale[T, float64], multiply[T])))
	ops.add("intmat.Clamp", oneOf(clamp(intmat.Clamp[T, int64]), clamp(intmat.Clamp[T, float64])))
}

func addIntArithmetic[T mat.Int](ops table) {
	ops.add("intmat.Add", binary(intmat.Add[T], add))
	ops.add("intmat.Sub", binary(intmat.Sub[T], func(a, b T) T { return a - b }))
	ops.add("intmat.MulElem", binary(intmat.MulElem[T], multiply))
	ops.add("intmat.Maximum", binary(intmat.Maximum[T], larger))
	ops.add("intmat.Minimum", binary(intmat.Minimum[T], smaller))
	ops.add("intmat.BitAnd", binary(intmat.BitAnd[T], func(a, b T) T { return a & b }))
	ops.add("intmat.BitOr", binary(intmat.BitOr[T], func(a, b T) T { return a | b }))
	ops.add("intmat.BitXor", binary(intmat.BitXor[T], func(a, b T) T { return a ^ b }))
	ops.add("intmat.ShiftLeft", binary(intmat.ShiftLeft[T], func(a, b T) T { return a << uint64(b) }))
	ops.add("intmat.ShiftRight", binary(intmat.ShiftRight[T], func(a, b T) T { return a >> uint64(b) }))
	ops.add("intmat.FloorDiv", division(intmat.FloorDiv[T], func(a, b T) T { q, _ := floorDiv(a, b); return q }))
	ops.add("intmat.Remainder", division(intmat.Remainder[T], func(a, b T) T { _, r := floorDiv(a, b); return r }))
	ops.add("intmat.Neg", unary(intmat.Neg[T], func(x T) T { return -x }))
	ops.add("intmat.BitNot", unary(intmat.BitNot[T], func(x T) T { return ^x }))
	ops.add("intmat.Abs", unary(intmat.Abs[T], func(x T) T { return max(x, -x) }))
	ops.add("intmat.MatMul", matMul(intmat.MatMul[T]))
}

func division[T mat.Int](call binaryFunc[T], plain func(a, b T) T) func(*trial) {
	return func(t *trial) {
		shapes := t.broadcastable(2)
		a, b := numbers[T]().draw(t, shapes[0]), numbers[T]().draw(t, shapes[1])
		if slices.Equal(a.Shape, b.Shape) && t.OneIn(2) {
			nearWholeQuotients(t, a.Data, b.Data)
		}
		if !t.strays() {
			for k, x := range b.Data {
				b.Data[k] = x - T(oneIf(x == 0))
			}
		}
		t.faultIf(slices.Contains(b.Data, 0) && len(a.Data) > 0, mat.ErrDivideByZero)
		tryPairs(t, numbers[T](), operandOf(t, a), operandOf(t, b), call, plain)
	}
}

// nearWholeQuotients draws the pairs that a division through floats gets wrong.
func nearWholeQuotients[T mat.Int](t *trial, a, b []T) {
	bits := 1 + t.Rand.IntN(62)
	for k := range a {
		b[k] = T(t.Rand.Int64N(1<<(1+t.Rand.IntN(bits)))|1) * kit.Pick[T](t.Case, 1, -1)
		a[k] = T(t.Rand.Int64N(1<<bits))/b[k]*b[k] + kit.Pick[T](t.Case, -1, 0, 1)
	}
}

// floorDiv divides in unbounded integers and then wraps.
func floorDiv[T mat.Int](a, b T) (quotient, rest T) {
	x, y := big.NewInt(int64(a)), big.NewInt(int64(b))
	q, r := new(big.Int).QuoRem(x, y, new(big.Int))
	if r.Sign()*y.Sign() < 0 {
		q.Sub(q, big.NewInt(1))
		r.Add(r, y)
	}
	return T(q.And(q, new(big.Int).SetUint64(1<<64-1)).Uint64()), T(r.Int64())
}
