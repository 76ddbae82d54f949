package mat_test

import (
	"math"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func TestArithmeticEqualsThePlainLoop(t *testing.T) {
	t.Run("float64", testArithmetic[float64])
	t.Run("float32", testArithmetic[float32])
	t.Run("float16", testArithmetic[mat.Float16])
	t.Run("bfloat16", testArithmetic[mat.BFloat16])
}

// rounded computes in float64, which has the bits to make one more rounding harmless.
func rounded[T mat.Float](f func(a, b float64) float64) func(a, b T) T {
	return func(a, b T) T { return kit.FromFloat[T](f(kit.Float(a), kit.Float(b))) }
}

func testArithmetic[T mat.Float](t *testing.T) {
	add, mul := rounded[T](func(a, b float64) float64 { return a + b }), rounded[T](func(a, b float64) float64 { return a * b })
	larger, smaller := rounded[T](func(a, b float64) float64 { return max(a, b) }), rounded[T](func(a, b float64) float64 { return min(a, b) })
	for name, op := range map[string]kit.Binary[T]{
		"Add":     {Call: mat.Add[T], Plain: add},
		"Sub":     {Call: mat.Sub[T], Plain: rounded[T](func(a, b float64) float64 { return a - b })},
		"MulElem": {Call: mat.MulElem[T], Plain: mul},
		"DivElem": {Call: mat.DivElem[T], Plain: rounded[T](func(a, b float64) float64 { return a / b })},
		"Maximum": {Call: mat.Maximum[T], Plain: larger},
		"Minimum": {Call: mat.Minimum[T], Plain: smaller},
	} {
		t.Run(name, func(t *testing.T) {
			kit.Check(t, func(c kit.Case) {
				shape, a, b := kit.Operands[T](c)
				op.Try(c, shape, a, b)
			})
		})
	}
	type array = *mat.Dense[T]
	three, zero := kit.FromFloat[T](3), kit.FromFloat[T](0)
	t.Run("one input", func(t *testing.T) {
		kit.Check(t, func(c kit.Case) {
			kit.TryUnary(c, mat.Neg[T], func(x T) T { return kit.FromFloat[T](-kit.Float(x)) })
			kit.TryUnary(c, mat.Abs[T], func(x T) T { return kit.FromFloat[T](math.Abs(kit.Float(x))) })
			kit.TryUnary(c, func(dst array, a mat.Matrix[T]) (array, error) { return mat.AddScalar(dst, a, 3) }, func(x T) T { return add(x, three) })
			kit.TryUnary(c, func(dst array, a mat.Matrix[T]) (array, error) { return mat.Scale(dst, a, three) }, func(x T) T { return mul(x, three) })
			kit.TryUnary(c, func(dst array, a mat.Matrix[T]) (array, error) { return mat.Clamp(dst, a, 0, 3) }, func(x T) T { return smaller(larger(x, zero), three) })
		})
	})
	t.Run("Max and Min", func(t *testing.T) {
		kit.Check(t, func(c kit.Case) {
			kit.TryReduction(c, mat.Max[T], nil, larger)
			kit.TryReduction(c, mat.Min[T], nil, smaller)
			kit.TryReduction(c, mat.NaNMax[T], nil, withoutNaN(larger))
			kit.TryReduction(c, mat.NaNMin[T], nil, withoutNaN(smaller))
		})
	})
	t.Run("correctly rounded", func(t *testing.T) {
		kit.Check(t, func(c kit.Case) {
			which := c.Rand.IntN(5)
			plain := []func(float64) float64{math.Sqrt, math.Floor, math.Ceil, math.RoundToEven, func(x float64) float64 { return 1 / x }}[which]
			call := []func(array, mat.Matrix[T]) (array, error){mat.Sqrt[T], mat.Floor[T], mat.Ceil[T], mat.Round[T], mat.Recip[T]}[which]
			kit.TryUnary(c, call, func(x T) T { return kit.FromFloat[T](plain(kit.Float(x))) })
		})
	})
	t.Run("MatMul", func(t *testing.T) { kit.Check(t, func(c kit.Case) { kit.TryMatMul(c, mat.MatMul[T]) }) })
}

func withoutNaN[T mat.Float](pick func(a, b T) T) func(a, b T) T {
	return func(a, b T) T {
		switch {
		case kit.IsNaN(a):
			return b
		case kit.IsNaN(b):
			return a
		}
		return pick(a, b)
	}
}

func TestAScalarForHalvesKeepsFloat32Precision(t *testing.T) {
	// As a float16, 2049 would be 2048, and the sum 2048 too.
	got := mat.Must(mat.AddScalar(nil, mat.Scalar(mat.NewFloat16(1)), 2049)).At(0, 0)
	if got.Float32() != 2050 {
		t.Errorf("1 + 2049 is %v", got)
	}
}
