package gpu_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

type binaryTwins[T mat.Element] map[string]struct {
	host   func(dst *mat.Dense[T], a, b mat.Matrix[T]) (*mat.Dense[T], error)
	device func(dst, a, b *gpu.Dense[T]) (*gpu.Dense[T], error)
}

func (ops binaryTwins[T]) check(r *rig, divides bool) {
	forBroadcasts(r, func(what string, a, b twins[T], shape []int) {
		if divides {
			b = uploaded(r, mat.Must(mask.Fill(nil, b.host, mat.Must(mask.EqualScalar(nil, b.host, 0)), -1)))
		}
		dst := twinsOf[T](r, nil, r.anyPlacement(), shape...)
		for name, op := range ops {
			mat.Must(op.host(dst.host, a.host, b.host))
			mat.Must(op.device(dst.device, a.device, b.device))
			dst.agree(r, name+" of "+what)
		}
	})
}

type unaryTwins[T mat.Element] map[string]struct {
	host   func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error)
	device func(dst, a *gpu.Dense[T]) (*gpu.Dense[T], error)
}

func (ops unaryTwins[T]) check(r *rig) {
	forBroadcasts(r, func(what string, a, _ twins[T], _ []int) {
		for name, op := range ops {
			wantSameArray(r, name+" of "+what, mat.Must(op.device(nil, a.device)), mat.Must(op.host(nil, a.host)))
		}
	})
}

func TestFloatArithmeticEqualsTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, floatArithmetic[float64], floatArithmetic[float32], floatArithmetic[mat.Float16], floatArithmetic[mat.BFloat16])
}

func floatArithmetic[T mat.Float](r *rig) {
	binaryTwins[T]{
		"Add": {mat.Add[T], gpu.Add[T]}, "Sub": {mat.Sub[T], gpu.Sub[T]},
		"MulElem": {mat.MulElem[T], gpu.MulElem[T]}, "DivElem": {mat.DivElem[T], gpu.DivElem[T]},
		"Maximum": {mat.Maximum[T], gpu.Maximum[T]}, "Minimum": {mat.Minimum[T], gpu.Minimum[T]},
		"NaNMaximum": {mat.NaNMaximum[T], gpu.NaNMaximum[T]}, "NaNMinimum": {mat.NaNMinimum[T], gpu.NaNMinimum[T]},
	}.check(r, false)
	unaryTwins[T]{
		"Neg": {mat.Neg[T], gpu.Neg[T]}, "Abs": {mat.Abs[T], gpu.Abs[T]}, "Sqrt": {mat.Sqrt[T], gpu.Sqrt[T]}, "Recip": {mat.Recip[T], gpu.Recip[T]},
		"Floor": {mat.Floor[T], gpu.Floor[T]}, "Ceil": {mat.Ceil[T], gpu.Ceil[T]}, "Round": {mat.Round[T], gpu.Round[T]},
		"Trunc": {mat.Trunc[T], gpu.Trunc[T]}, "Sign": {mat.Sign[T], gpu.Sign[T]},
	}.check(r)

	a := twinsOf[T](r, nil, shifted, 40, 50)
	for _, s := range []float64{0.1, negativeZero, 1e5} {
		wantSameArray(r, "AddScalar", mat.Must(gpu.AddScalar(nil, a.device, s)), mat.Must(mat.AddScalar(nil, a.host, s)))
		wantSameArray(r, "Scale", mat.Must(gpu.Scale(nil, a.device, s)), mat.Must(mat.Scale(nil, a.host, s)))
		wantSameArray(r, "DivScalar", mat.Must(gpu.DivScalar(nil, a.device, s)), mat.Must(mat.DivScalar(nil, a.host, s)))
		wantSameArray(r, "FillNaN", mat.Must(gpu.FillNaN(nil, a.device, s)), mat.Must(mat.FillNaN(nil, a.host, s)))
		wantSameArray(r, "Clamp", mat.Must(gpu.Clamp(nil, a.device, -s, s)), mat.Must(mat.Clamp(nil, a.host, -s, s)))
	}
}

func TestIntegerArithmeticEqualsTheHosts(t *testing.T) {
	forTypes(t, elem.Int32, integerArithmetic[int32], integerArithmetic[int64])
}

func integerArithmetic[T mat.Int](r *rig) {
	binaryTwins[T]{
		"Add": {intmat.Add[T], gpu.Add[T]}, "Sub": {intmat.Sub[T], gpu.Sub[T]}, "MulElem": {intmat.MulElem[T], gpu.MulElem[T]},
		"Maximum": {intmat.Maximum[T], gpu.Maximum[T]}, "Minimum": {intmat.Minimum[T], gpu.Minimum[T]},
		"BitAnd": {intmat.BitAnd[T], gpu.BitAnd[T]}, "BitOr": {intmat.BitOr[T], gpu.BitOr[T]}, "BitXor": {intmat.BitXor[T], gpu.BitXor[T]},
		"ShiftLeft": {intmat.ShiftLeft[T], gpu.ShiftLeft[T]}, "ShiftRight": {intmat.ShiftRight[T], gpu.ShiftRight[T]},
	}.check(r, false)
	binaryTwins[T]{"FloorDiv": {intmat.FloorDiv[T], gpu.FloorDiv[T]}, "Remainder": {intmat.Remainder[T], gpu.Remainder[T]}}.check(r, true)
	unaryTwins[T]{
		"Neg": {intmat.Neg[T], gpu.Neg[T]}, "Abs": {intmat.Abs[T], gpu.Abs[T]}, "BitNot": {intmat.BitNot[T], gpu.BitNot[T]},
	}.check(r)

	a := twinsOf[T](r, nil, shifted, 40, 50)
	wantSameArray(r, "AddScalar", mat.Must(gpu.AddScalar(nil, a.device, -9)), mat.Must(intmat.AddScalar(nil, a.host, -9)))
	wantSameArray(r, "Scale", mat.Must(gpu.Scale(nil, a.device, 1e9)), mat.Must(intmat.Scale(nil, a.host, 1e9)))
	wantSameArray(r, "Clamp", mat.Must(gpu.Clamp(nil, a.device, -3, 40)), mat.Must(intmat.Clamp(nil, a.host, -3, 40)))
	wantSameArray(r, "Clamp from below", mat.Must(gpu.Clamp(nil, a.device, 0, math.Inf(1))), mat.Must(intmat.Clamp(nil, a.host, 0, math.Inf(1))))
}

func TestGridsStrideOverLargeArrays(t *testing.T) {
	r := newRig(t)
	r.skipIfShort()
	const n = 5_000_001 // more packs than the largest grid has threads
	got, want := mat.Must(gpu.Arange[int64](r.device, n)), mat.Must(mat.Arange[int64](n))
	wantSameArray(r, "Arange", got, want)
	wantSameMask(r, "GreaterScalar", mat.Must(gpu.GreaterScalar(nil, got, n-70)), mat.Must(mask.GreaterScalar(nil, want, n-70)))
}

func TestCastsEqualTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, castsFrom[float64], castsFrom[float32], castsFrom[mat.Float16], castsFrom[mat.BFloat16], castsFrom[int32], castsFrom[int64])
}

func castsFrom[T mat.Element](r *rig) {
	// Sums of three powers of two land on, and just beside, the ties of every narrower type.
	nearTies := mat.Must(mat.Zeros[float64](3000))
	for i := range nearTies.Len() {
		nearTies.Set(i, 0, math.Ldexp(1+math.Ldexp(1, -r.IntN(26))+math.Ldexp(float64(r.IntN(3)-1), -r.IntN(53)), r.IntN(92)-30))
	}
	for _, a := range []twins[T]{
		twinsOf[T](r, nil, dense, 9001), twinsOf[T](r, nil, transposed, 30, 41), twinsOf[T](r, wholeNumbers(-200, 200), shifted, 30, 41),
		uploaded(r, mat.Must(convert.Cast[T](nil, nearTies))),
	} {
		castTo[float64](r, a)
		castTo[float32](r, a)
		castTo[mat.Float16](r, a)
		castTo[mat.BFloat16](r, a)
		castTo[int32](r, a)
		castTo[int64](r, a)
		wantSameMask(r, "ToMask", mat.Must(gpu.ToMask(nil, a.device)), mat.Must(convert.ToMask(nil, a.host)))
	}
	m := r.marks(2, 70, 33)
	wantSameArray(r, "FromMask", mat.Must(gpu.FromMask[T](nil, m.device)), mat.Must(convert.FromMask[T](nil, m.host)))
	wantSameArray(r, "Arange", mat.Must(gpu.Arange[T](r.device, 70001)), mat.Must(mat.Arange[T](70001)))
	wantSameArray(r, "Full", mat.Must(gpu.Full[T](r.device, 2049, 33, 70)), mat.Must(mat.Full[T](2049, 33, 70)))
}

func castTo[To, From mat.Element](r *rig, a twins[From]) {
	what := fmt.Sprint("cast to ", elem.KindOf[To]())
	wantSameArray(r, what, mat.Must(gpu.Cast[To](nil, a.device)), mat.Must(convert.Cast[To](nil, a.host)))

	dst := twinsOf[To](r, nil, shifted, a.host.Shape()...)
	_, got := gpu.CastExact(dst.device, a.device)
	_, want := convert.CastExact(dst.host, a.host)
	wantSameError(r, got, want)
	dst.agree(r, "exact "+what)
}

func TestMatMulEqualsTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, products(mat.MatMul[float64], gpu.MatMul), products(mat.MatMul[float32], gpu.MatMul),
		products(mat.MatMul[mat.Float16], gpu.MatMul), products(mat.MatMul[mat.BFloat16], gpu.MatMul),
		products(intmat.MatMul[int32], gpu.MatMul), products(intmat.MatMul[int64], gpu.MatMul))
}

// products multiplies small whole numbers, so that the order of the sums cannot show.
func products[T mat.Element](
	host func(dst *mat.Dense[T], a, b mat.Matrix[T]) (*mat.Dense[T], error), device func(dst, a, b *gpu.Dense[T]) (*gpu.Dense[T], error),
) func(*rig) {
	return func(r *rig) {
		for _, shapes := range [][2][]int{
			{{130, 37}, {37, 70}}, {{2, 1, 9, 20}, {3, 20, 65}}, {{300}, {300}}, {{40}, {2, 40, 5}}, {{66, 17}, {17}}, {{4, 0}, {0, 3}},
			{{1024}, {1024}}, {{2, 3, 1031}, {1031, 65}}, {{2, 2563}, {2563}}, // in pieces
		} {
			a := twinsOf[T](r, wholeNumbers(-20, 20), r.anyPlacement(), shapes[0]...)
			b := twinsOf[T](r, wholeNumbers(-20, 20), r.anyPlacement(), shapes[1]...)
			dst := twinsOf[T](r, nil, r.anyPlacement(), mat.Must(host(nil, a.host, b.host)).Shape()...)
			mat.Must(host(dst.host, a.host, b.host))
			mat.Must(device(dst.device, a.device, b.device))
			dst.agreeWithin(r, fmt.Sprint(shapes), tolerance{})
		}
	}
}

func TestMatMulWrapsAndKeepsNaN(t *testing.T) {
	r := newRig(t)
	a := twinsOf[int32](r, nil, dense, 70, 70)
	wantSameArray(r, "int32", mat.Must(gpu.MatMul(nil, a.device, a.device)), mat.Must(intmat.MatMul(nil, a.host, a.host)))

	row, column := uploaded(r, mat.Vector([]float32{0, 1})), uploaded(r, mat.Vector([]float32{float32(math.Inf(1)), 1}))
	wantSameArray(r, "0×Inf", mat.Must(gpu.MatMul(nil, row.device, column.device)), mat.Scalar(float32(math.NaN())))
}
