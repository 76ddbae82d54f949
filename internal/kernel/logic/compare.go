// Package logic holds the kernels that make, combine and apply masks.
package logic

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// The tests of elements.
var (
	Equal     = kernel.Predicate{Float64: test[equal, float64], Float32: test[equal, float32], Int32: test[equal, int32], Int64: test[equal, int64], Vectors: &vectorEqual, Link: kernel.Equal}
	NotEqual  = kernel.Predicate{Float64: test[notEqual, float64], Float32: test[notEqual, float32], Int32: test[notEqual, int32], Int64: test[notEqual, int64], Vectors: &vectorNotEqual, Link: kernel.NotEqual}
	Less      = kernel.Predicate{Float64: test[less, float64], Float32: test[less, float32], Int32: test[less, int32], Int64: test[less, int64], Vectors: &vectorLess, Link: kernel.Less}
	LessEqual = kernel.Predicate{Float64: test[lessEqual, float64], Float32: test[lessEqual, float32], Int32: test[lessEqual, int32], Int64: test[lessEqual, int64], Vectors: &vectorLessEqual, Link: kernel.LessEqual}
	IsNaN     = kernel.Predicate{Float64: test[isNaN, float64], Float32: test[isNaN, float32], Vectors: &vectorIsNaN}
	IsInf     = kernel.Predicate{Float64: test[isInf, float64], Float32: test[isInf, float32], Vectors: &vectorIsInf}
	IsFinite  = kernel.Predicate{Float64: test[isFinite, float64], Float32: test[isFinite, float32], Vectors: &vectorIsFinite}
	// Outside marks the indices that are not from 0 to b.
	Outside = kernel.Predicate{Int32: test[outside, int32], Int64: test[outside, int64], Vectors: &vectorOutside}
)

// AgainstScalar has the kernels that compare with one value, by relation.
var AgainstScalar = [...]kernel.Predicate{
	elem.Equal:        {Float64: test[equal, float64], Float32: test[equal, float32], Int32: test[equal, int32], Int64: test[equal, int64], Vectors: &vectorEqualScalar, HasScalar: true, Link: kernel.Equal},
	elem.NotEqual:     {Float64: test[notEqual, float64], Float32: test[notEqual, float32], Int32: test[notEqual, int32], Int64: test[notEqual, int64], Vectors: &vectorNotEqualScalar, HasScalar: true, Link: kernel.NotEqual},
	elem.Less:         {Float64: test[less, float64], Float32: test[less, float32], Int32: test[less, int32], Int64: test[less, int64], Vectors: &vectorLessScalar, HasScalar: true, Link: kernel.Less},
	elem.LessEqual:    {Float64: test[lessEqual, float64], Float32: test[lessEqual, float32], Int32: test[lessEqual, int32], Int64: test[lessEqual, int64], Vectors: &vectorLessEqualScalar, HasScalar: true, Link: kernel.LessEqual},
	elem.Greater:      {Float64: swapped[less, float64], Float32: swapped[less, float32], Int32: swapped[less, int32], Int64: swapped[less, int64], Vectors: &vectorGreaterScalar, HasScalar: true, Link: kernel.Greater},
	elem.GreaterEqual: {Float64: swapped[lessEqual, float64], Float32: swapped[lessEqual, float32], Int32: swapped[lessEqual, int32], Int64: swapped[lessEqual, int64], Vectors: &vectorGreaterEqualScalar, HasScalar: true, Link: kernel.GreaterEqual},
}

// Comparison returns the kernels for r, and whether they take its operands
// in the other order.
func Comparison(r elem.Relation) (t *kernel.Predicate, isSwapped bool) {
	return [...]*kernel.Predicate{&Equal, &NotEqual, &Less, &LessEqual, &Less, &LessEqual}[r], r >= elem.Greater
}

// A question is what a kernel asks of each element. The questions are types, told
// apart by their lengths, so that the compiler makes a loop for each.
type question interface {
	equal | notEqual | less | lessEqual | outside | isNaN | isInf | isFinite
}

type (
	equal     [0]struct{}
	notEqual  [1]struct{}
	less      [2]struct{}
	lessEqual [3]struct{}
	outside   [4]struct{}
	isNaN     [5]struct{}
	isInf     [6]struct{}
	isFinite  [7]struct{}
)

// holds answers a question. It is kept small enough to be inlined.
func holds[Q question, T elem.Native](a, b T) bool {
	var q Q
	switch len(q) {
	case len(equal{}):
		return a == b
	case len(notEqual{}):
		return a != b
	case len(less{}):
		return a < b
	case len(lessEqual{}):
		return a <= b
	case len(outside{}):
		return a < 0 || a > b
	case len(isNaN{}):
		return !(a <= a) //nolint:staticcheck // one flag says this, and two say a != a
	case len(isInf{}):
		return math.Abs(float64(a)) > math.MaxFloat64
	}
	return a-a == 0
}

// test takes four elements at a time, which then share a shift.
func test[Q question, T elem.Native](a, b []T) (marks uint64) {
	b = b[:len(a)]
	for i, xs, ys := 0, mem.FoursOf(a), mem.FoursOf(b); i < len(a)-3; i += 4 {
		x, y := xs.At(i), ys.At(i)
		low := kernel.BitOf(holds[Q](x[0], y[0])) + 2*kernel.BitOf(holds[Q](x[1], y[1]))
		high := kernel.BitOf(holds[Q](x[2], y[2])) + 2*kernel.BitOf(holds[Q](x[3], y[3]))
		marks |= (low + 4*high) << (i & 63)
	}
	for i := len(a) &^ 3; i < len(a); i++ {
		marks |= kernel.BitOf(holds[Q](a[i], b[i])) << (i & 63)
	}
	return marks
}

func swapped[Q question, T elem.Native](a, b []T) uint64 { return test[Q](b, a) }
