package intmat_test

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mat"
)

func TestOperationsEqualThePlainLoop(t *testing.T) {
	t.Run("int32", testOperations[int32])
	t.Run("int64", testOperations[int64])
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

func testOperations[T mat.Int](t *testing.T) {
	count := func(b T) T {
		if b < 0 {
			return 64
		}
		return b
	}
	ops := map[string]kit.Binary[T]{
		"Add":        {Call: intmat.Add[T], Plain: func(a, b T) T { return a + b }},
		"Sub":        {Call: intmat.Sub[T], Plain: func(a, b T) T { return a - b }},
		"MulElem":    {Call: intmat.MulElem[T], Plain: func(a, b T) T { return a * b }},
		"Maximum":    {Call: intmat.Maximum[T], Plain: func(a, b T) T { return max(a, b) }},
		"Minimum":    {Call: intmat.Minimum[T], Plain: func(a, b T) T { return min(a, b) }},
		"BitAnd":     {Call: intmat.BitAnd[T], Plain: func(a, b T) T { return a & b }},
		"BitOr":      {Call: intmat.BitOr[T], Plain: func(a, b T) T { return a | b }},
		"BitXor":     {Call: intmat.BitXor[T], Plain: func(a, b T) T { return a ^ b }},
		"ShiftLeft":  {Call: intmat.ShiftLeft[T], Plain: func(a, b T) T { return a << count(b) }},
		"ShiftRight": {Call: intmat.ShiftRight[T], Plain: func(a, b T) T { return a >> count(b) }},
		"FloorDiv":   {Call: intmat.FloorDiv[T], Plain: func(a, b T) T { q, _ := floorDiv(a, b); return q }},
		"Remainder":  {Call: intmat.Remainder[T], Plain: func(a, b T) T { _, r := floorDiv(a, b); return r }},
	}
	for name, op := range ops {
		t.Run(name, func(t *testing.T) {
			kit.Check(t, func(c kit.Case) {
				shape, a, b := kit.Operands[T](c)
				for k, x := range b.Data {
					if x == 0 && (name == "FloorDiv" || name == "Remainder") {
						b.Data[k] = -1
					}
				}
				op.Try(c, shape, a, b)
			})
		})
	}
	type array = *intmat.Dense[T]
	t.Run("one input", func(t *testing.T) {
		kit.Check(t, func(c kit.Case) {
			kit.TryUnary(c, intmat.Neg[T], func(x T) T { return -x })
			kit.TryUnary(c, intmat.BitNot[T], func(x T) T { return ^x })
			kit.TryUnary(c, intmat.Abs[T], func(x T) T { return x * (min(0, max(x, -1)) | 1) })
			kit.TryUnary(c, func(dst array, a mat.Matrix[T]) (array, error) { return intmat.AddScalar(dst, a, -7.0) }, func(x T) T { return x - 7 })
			kit.TryUnary(c, func(dst array, a mat.Matrix[T]) (array, error) { return intmat.Scale(dst, a, 99) }, func(x T) T { return x * 99 })
			kit.TryUnary(c, func(dst array, a mat.Matrix[T]) (array, error) { return intmat.Clamp(dst, a, -1, 9) }, func(x T) T { return min(max(x, -1), 9) })
		})
	})
	t.Run("reductions", func(t *testing.T) {
		zero, one := T(0), T(1)
		kit.Check(t, func(c kit.Case) {
			kit.TryReduction(c, intmat.Sum[T], &zero, ops["Add"].Plain)
			kit.TryReduction(c, intmat.Prod[T], &one, ops["MulElem"].Plain)
			kit.TryReduction(c, intmat.Max[T], nil, ops["Maximum"].Plain)
			kit.TryReduction(c, intmat.Min[T], nil, ops["Minimum"].Plain)
		})
	})
	t.Run("division next to whole quotients", func(t *testing.T) {
		kit.Check(t, func(c kit.Case) {
			shape, bits := []int{300}, 1+c.Rand.IntN(62)
			b := kit.Tabulate(shape, func(int) T { return T(c.Rand.Int64N(1<<(1+c.Rand.IntN(bits)))|1) * kit.Pick[T](c, 1, -1) })
			a := kit.Tabulate(shape, func(k int) T { return T(c.Rand.Int64N(1<<bits))/b.Data[k]*b.Data[k] + kit.Pick[T](c, -1, 0, 1) })
			ops[kit.Pick(c, "FloorDiv", "Remainder")].Try(c, shape, a, b)
		})
	})
	t.Run("MatMul", func(t *testing.T) {
		kit.Check(t, func(c kit.Case) { kit.TryMatMul(c, intmat.MatMul[T]) })
	})
}

func TestTheFirstZeroDivisorIsNamed(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		b := kit.Tabulate([]int{1 + c.Rand.IntN(150), 1 + c.Rand.IntN(300)}, func(int) int32 { return 3 })
		first := c.Rand.IntN(len(b.Data))
		b.Data[first], b.Data[first+c.Rand.IntN(len(b.Data)-first)] = 0, 0
		dst := mat.Must(intmat.Full[int32](7, b.Shape...))
		_, err := intmat.Remainder(dst, intmat.Scalar[int32](5), kit.Matrix(c, b))
		want := fmt.Sprintf("intmat.Remainder: the divisor at [%d %d] is 0", first/b.Shape[1], first%b.Shape[1])
		if fmt.Sprint(err) != want || slices.Min(dst.Data()) != 7 {
			c.Fatalf("got %v, want %s and dst untouched", err, want)
		}
	})
}

func TestBadArgumentsLeaveDstAlone(t *testing.T) {
	a, dst := mat.Must(intmat.FromRows([][]int64{{1, 2, 3}})), mat.Must(intmat.New([]int64{7, 7, 7}, 1, 3))
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(intmat.FloorDiv(dst, a, intmat.FromInts([]int{1, 1, 0}))), mat.ErrDivideByZero, "at [2]"),
		kit.Refused(kit.Failure(intmat.FloorDiv(dst, a, intmat.Vector([]int64{0, 0}))), mat.ErrShape, "do not broadcast"),
		kit.Refused(kit.Failure(intmat.Scale(dst, a, 1e19)), mat.ErrRange, "int64 cannot hold 1e+19"),
		kit.Refused(kit.Failure(intmat.Clamp(dst, a, 2, 1)), mat.ErrArgument, "bounds 2 and 1"),
		kit.Refused(kit.Failure(intmat.Max(dst, mat.Must(intmat.Zeros[int64](0, 3)), 0)), mat.ErrEmpty, "axis 0 of shape [0 3]"),
		kit.Refused(kit.Failure(intmat.Sum(dst, a, 2)), mat.ErrAxis, "axis 2"),
		kit.Refused(kit.Failure(intmat.MatMul(dst, a, a)), mat.ErrShape, "inner lengths are 3 and 1"),
		kit.Refused(kit.Failure(intmat.MatMul(dst, a, intmat.Scalar[int64](1))), mat.ErrShape, "rank 0"),
		kit.Refused(kit.Failure(intmat.MatMul(dst, nil, a)), mat.ErrArgument, "a is nil"),
		kit.Refused(kit.Failure(intmat.Arange[int64](-2)), mat.ErrShape, "intmat.Arange"),
	)
	if !slices.Equal(dst.Data(), []int64{7, 7, 7}) {
		t.Errorf("dst became %v", dst)
	}
}
