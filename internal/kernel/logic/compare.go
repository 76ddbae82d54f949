// Package logic holds the kernels that make, combine and apply masks.
package logic

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
)

// The tests of elements.
var (
	Equal     = kernel.Predicate{Float64: equal[float64], Float32: equal[float32], Int32: equal[int32], Int64: equal[int64], Vectors: &vectorEqual}
	NotEqual  = kernel.Predicate{Float64: notEqual[float64], Float32: notEqual[float32], Int32: notEqual[int32], Int64: notEqual[int64], Vectors: &vectorNotEqual}
	Less      = kernel.Predicate{Float64: less[float64], Float32: less[float32], Int32: less[int32], Int64: less[int64], Vectors: &vectorLess}
	LessEqual = kernel.Predicate{Float64: lessEqual[float64], Float32: lessEqual[float32], Int32: lessEqual[int32], Int64: lessEqual[int64], Vectors: &vectorLessEqual}
	IsNaN     = kernel.Predicate{Float64: isNaN[float64], Float32: isNaN[float32], Vectors: &vectorIsNaN}
	IsInf     = kernel.Predicate{Float64: isInf[float64], Float32: isInf[float32], Vectors: &vectorIsInf}
	IsFinite  = kernel.Predicate{Float64: isFinite[float64], Float32: isFinite[float32], Vectors: &vectorIsFinite}
	// Outside marks the indices that are not from 0 to b.
	Outside = kernel.Predicate{Int32: outside[int32], Int64: outside[int64], Vectors: &vectorOutside}
)

// AgainstScalar has the kernels that compare with one value, by relation.
var AgainstScalar = [...]kernel.Predicate{
	elem.Equal:        {Float64: equal[float64], Float32: equal[float32], Int32: equal[int32], Int64: equal[int64], Vectors: &vectorEqualScalar, HasScalar: true},
	elem.NotEqual:     {Float64: notEqual[float64], Float32: notEqual[float32], Int32: notEqual[int32], Int64: notEqual[int64], Vectors: &vectorNotEqualScalar, HasScalar: true},
	elem.Less:         {Float64: less[float64], Float32: less[float32], Int32: less[int32], Int64: less[int64], Vectors: &vectorLessScalar, HasScalar: true},
	elem.LessEqual:    {Float64: lessEqual[float64], Float32: lessEqual[float32], Int32: lessEqual[int32], Int64: lessEqual[int64], Vectors: &vectorLessEqualScalar, HasScalar: true},
	elem.Greater:      {Float64: greater[float64], Float32: greater[float32], Int32: greater[int32], Int64: greater[int64], Vectors: &vectorGreaterScalar, HasScalar: true},
	elem.GreaterEqual: {Float64: greaterEqual[float64], Float32: greaterEqual[float32], Int32: greaterEqual[int32], Int64: greaterEqual[int64], Vectors: &vectorGreaterEqualScalar, HasScalar: true},
}

// Comparison returns the kernels for r, and whether they take its operands
// in the other order.
func Comparison(r elem.Relation) (t *kernel.Predicate, swapped bool) {
	return [...]*kernel.Predicate{&Equal, &NotEqual, &Less, &LessEqual, &Less, &LessEqual}[r], r >= elem.Greater
}

// Each test starts from the last element, so that no shift depends on an index.

func equal[T elem.Native](a, b []T) (marks uint64) {
	b = b[:len(a)]
	for i := len(a) - 1; i >= 0; i-- {
		marks = 2*marks + kernel.BitOf(a[i] == b[i])
	}
	return marks
}

func notEqual[T elem.Native](a, b []T) (marks uint64) {
	b = b[:len(a)]
	for i := len(a) - 1; i >= 0; i-- {
		marks = 2*marks + kernel.BitOf(a[i] != b[i])
	}
	return marks
}

func less[T elem.Native](a, b []T) (marks uint64) {
	b = b[:len(a)]
	for i := len(a) - 1; i >= 0; i-- {
		marks = 2*marks + kernel.BitOf(a[i] < b[i])
	}
	return marks
}

func lessEqual[T elem.Native](a, b []T) (marks uint64) {
	b = b[:len(a)]
	for i := len(a) - 1; i >= 0; i-- {
		marks = 2*marks + kernel.BitOf(a[i] <= b[i])
	}
	return marks
}

func greater[T elem.Native](a, b []T) uint64      { return less(b, a) }
func greaterEqual[T elem.Native](a, b []T) uint64 { return lessEqual(b, a) }

func isNaN[T elem.Native](a, _ []T) (marks uint64) {
	for i := len(a) - 1; i >= 0; i-- {
		marks = 2*marks + kernel.BitOf(a[i] != a[i])
	}
	return marks
}

func isInf[T elem.Native](a, _ []T) (marks uint64) {
	for i := len(a) - 1; i >= 0; i-- {
		marks = 2*marks + kernel.BitOf(math.Abs(float64(a[i])) > math.MaxFloat64)
	}
	return marks
}

func isFinite[T elem.Native](a, _ []T) (marks uint64) {
	for i := len(a) - 1; i >= 0; i-- {
		marks = 2*marks + kernel.BitOf(math.Abs(float64(a[i])) <= math.MaxFloat64)
	}
	return marks
}

func outside[T elem.Native](a, b []T) (marks uint64) {
	b = b[:len(a)]
	for i := len(a) - 1; i >= 0; i-- {
		marks = 2*marks + kernel.BitOf(a[i] < 0 || a[i] > b[i])
	}
	return marks
}
