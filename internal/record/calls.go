package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
	"github.com/cumulus/cumulus/scan"
)

// A call is one operation on fixed operands.
type call struct {
	op, variant string
	run         func()
	elements    func() any // of the last result, as a slice
}

// A setup is the shape and layout of a set of operands.
type setup struct {
	rows, cols int
	transposed bool
}

func (s setup) String() string {
	return fmt.Sprint(s.rows, "x", s.cols, map[bool]string{true: "T"}[s.transposed])
}

// operands are the arguments of every operation on one element type. The
// numbers use all their digits, so that a change of order shows in a sum.
type operands[T mat.Element] struct {
	setup
	a, b, gaps, row, square *mat.Dense[T]
	indices                 *mat.Dense[int64]
	m, n                    *mask.Dense
	visit                   func(call)
}

func newOperands[T mat.Element](s setup, visit func(call)) *operands[T] {
	r := rand.New(rand.NewPCG(1, 2))
	_, isInt32 := any(*new(T)).(int32)
	_, isInt64 := any(*new(T)).(int64)
	number := func() float64 {
		if isInt32 || isInt64 {
			return float64(1 + r.IntN(999))
		}
		return 0.98 + 0.04*r.Float64() // products stay in range
	}
	gappy := func() float64 {
		if r.IntN(20) == 0 {
			return math.NaN()
		}
		return number()
	}
	marks := func() *mask.Dense { return mat.Must(mask.LessScalar(nil, table[float64](s, r.Float64), 0.5)) }
	return &operands[T]{
		setup: s, visit: visit, m: marks(), n: marks(),
		a: table[T](s, number), b: table[T](s, number), gaps: table[T](s, gappy),
		row: table[T](setup{rows: 1, cols: s.cols}, number), square: table[T](setup{rows: s.cols, cols: max(1, min(s.cols, 200, 400_000/s.cols))}, number),
		indices: table[int64](s, func() float64 { return float64(r.IntN(min(s.rows, s.cols))) }),
	}
}

func table[T mat.Element](s setup, next func() float64) *mat.Dense[T] {
	data := make([]float64, s.rows*s.cols)
	for i := range data {
		data[i] = next()
	}
	flat := mat.Must(convert.Cast[T](nil, mat.Vector(data)))
	if s.transposed {
		return mat.Must(mat.Must(flat.Reshape(s.cols, s.rows)).Transpose())
	}
	return mat.Must(flat.Reshape(s.rows, s.cols))
}

// into returns the call that makes its result once, and then writes into it.
func into[R mat.Element](op, variant string, f func(dst *mat.Dense[R]) (*mat.Dense[R], error)) call {
	var dst *mat.Dense[R]
	return call{op, variant, func() { dst = mat.Must(f(dst)) }, func() any { return dst.Data() }}
}

func intoMask(op, variant string, f func(dst *mask.Dense) (*mask.Dense, error)) call {
	var dst *mask.Dense
	return call{op, variant, func() { dst = mat.Must(f(dst)) }, func() any { return dst.Words() }}
}

func (o *operands[T]) array(op, variant string, f func(dst *mat.Dense[T]) (*mat.Dense[T], error)) {
	o.visit(into(op, variant, f))
}

func eachAxis(visit func(variant string, axis int)) {
	visit("axis0", 0)
	visit("axis1", 1)
}

// scanOptions returns the options that take routes of their own.
func (o *operands[T]) scanOptions(visit func(variant string, a *mat.Dense[T], axis int, opts ...scan.Option)) {
	eachAxis(func(variant string, axis int) {
		visit(variant, o.a, axis)
		visit(variant+"+SkipNaN+Reverse", o.gaps, axis, scan.SkipNaN(), scan.Reverse())
		visit(variant+"+Reassociate+From", o.a, axis, scan.Reassociate(), scan.FromScalar(2))
		visit(variant+"+masks+Exclusive", o.a, axis, scan.Skip(o.m), scan.Restart(o.n), scan.Exclusive())
	})
}

// add visits the calls of an operation, whose signature says what it takes.
func (o *operands[T]) add(op string, function any) {
	type (
		D = *mat.Dense[T]
		M = mat.Matrix[T]
		L = *mat.Dense[int64]
		B = *mask.Dense
	)
	switch f := function.(type) {
	case func(D, M) (D, error):
		o.array(op, "", func(dst D) (D, error) { return f(dst, o.a) })
	case func(D, M, M) (D, error):
		o.array(op, "", func(dst D) (D, error) { return f(dst, o.a, o.b) })
		o.array(op, "row", func(dst D) (D, error) { return f(dst, o.a, o.row) })
	case func(D, M, float64) (D, error):
		o.array(op, "", func(dst D) (D, error) { return f(dst, o.a, 3) })
	case func(D, M, float64, float64) (D, error):
		o.array(op, "", func(dst D) (D, error) { return f(dst, o.a, 1, 500) })
	case func(D, M, int) (D, error):
		eachAxis(func(variant string, axis int) {
			o.array(op, variant, func(dst D) (D, error) { return f(dst, o.a, axis) })
		})
	case func(D, M, ...int) (D, error):
		a := map[bool]D{false: o.a, true: o.gaps}[op[:7] == "mat.NaN"]
		for i, axes := range [][]int{{0}, {1}, {}} {
			o.array(op, []string{"axis0", "axis1", "all"}[i], func(dst D) (D, error) { return f(dst, a, axes...) })
		}
	case func(D, int, ...M) (D, error):
		eachAxis(func(variant string, axis int) {
			o.array(op, variant, func(dst D) (D, error) { return f(dst, axis, o.a, o.b) })
		})
	case func(D, M, int, ...scan.Option) (D, error):
		o.scanOptions(func(variant string, a D, axis int, opts ...scan.Option) {
			o.array(op, variant, func(dst D) (D, error) { return f(dst, a, axis, opts...) })
		})
	case func(D, L, M, int, ...scan.Option) (D, L, error):
		o.scanOptions(func(variant string, a D, axis int, opts ...scan.Option) {
			var values D
			o.visit(into(op, variant, func(index L) (_ L, err error) {
				values, index, err = f(values, index, a, axis, opts...)
				return index, err
			}))
		})
	case func(B, M) (B, error):
		o.visit(intoMask(op, "", func(dst B) (B, error) { return f(dst, o.gaps) }))
	case func(B, M, M) (B, error):
		o.visit(intoMask(op, "", func(dst B) (B, error) { return f(dst, o.a, o.b) }))
	case func(B, M, float64) (B, error):
		o.visit(intoMask(op, "", func(dst B) (B, error) { return f(dst, o.a, 1) }))
	default:
		panic(fmt.Sprintf("%s: no operands for %T", op, f))
	}
}

// addSearch is add for ArgMax and its like, whose signature is Softmax's for int64.
func (o *operands[T]) addSearch(op string, f func(*mat.Dense[int64], mat.Matrix[T], int) (*mat.Dense[int64], error), a *mat.Dense[T]) {
	eachAxis(func(variant string, axis int) {
		o.visit(into(op, variant, func(dst *mat.Dense[int64]) (*mat.Dense[int64], error) { return f(dst, a, axis) }))
	})
}

func addCast[To, From mat.Element](o *operands[From]) {
	o.visit(into("convert.Cast", new(mat.Dense[To]).DType(), func(dst *mat.Dense[To]) (*mat.Dense[To], error) { return convert.Cast(dst, o.a) }))
}

func addConvolution[T mat.Float](o *operands[T]) {
	weight := mat.Must(table[T](setup{rows: 8, cols: 3 * o.rows}, rand.New(rand.NewPCG(3, 4)).Float64).Reshape(8, o.rows, 3))
	o.array("nn.Conv1D", "", func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
		return nn.Conv1D(dst, o.a, weight, nil, nn.Conv{Same: true})
	})
}
