// Package logic holds the kernels that make, combine and apply masks.
package logic

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
)

// The tests of elements.
var (
	Equal     = kernel.NewTable(kernel.Predicate(equal[float64]), kernel.Predicate(equal[float32]), kernel.Predicate(equal[int32]), kernel.Predicate(equal[int64]))
	NotEqual  = kernel.NewTable(kernel.Predicate(notEqual[float64]), kernel.Predicate(notEqual[float32]), kernel.Predicate(notEqual[int32]), kernel.Predicate(notEqual[int64]))
	Less      = kernel.NewTable(kernel.Predicate(less[float64]), kernel.Predicate(less[float32]), kernel.Predicate(less[int32]), kernel.Predicate(less[int64]))
	LessEqual = kernel.NewTable(kernel.Predicate(lessEqual[float64]), kernel.Predicate(lessEqual[float32]), kernel.Predicate(lessEqual[int32]), kernel.Predicate(lessEqual[int64]))
	IsNaN     = kernel.NewTable(kernel.Predicate(isNaN[float64]), kernel.Predicate(isNaN[float32]))
	IsInf     = kernel.NewTable(kernel.Predicate(isInf[float64]), kernel.Predicate(isInf[float32]))
	IsFinite  = kernel.NewTable(kernel.Predicate(isFinite[float64]), kernel.Predicate(isFinite[float32]))
	// Outside marks the indices that are not from 0 to b.
	Outside = kernel.NewTable(kernel.Predicate(outside[int32]), kernel.Predicate(outside[int64]))
)

// AgainstScalar has the kernels that compare with one value, by relation.
var AgainstScalar = func() (tables [elem.GreaterEqual + 1]*kernel.Table) {
	for r := range tables {
		tables[r] = kernel.NewTable(against[float64](r), against[float32](r), against[int32](r), against[int64](r))
	}
	return tables
}()

func against[T elem.Native](relation int) *kernel.Map {
	greater := func(a, b []T) uint64 { return less(b, a) }
	greaterEqual := func(a, b []T) uint64 { return lessEqual(b, a) }
	return kernel.ScalarPredicate([]func(a, b []T) uint64{equal[T], notEqual[T], less[T], lessEqual[T], greater, greaterEqual}[relation])
}

// Comparison returns the kernels for r, and whether they take its operands
// in the other order.
func Comparison(r elem.Relation) (t *kernel.Table, swapped bool) {
	return [...]*kernel.Table{Equal, NotEqual, Less, LessEqual, Less, LessEqual}[r], r >= elem.Greater
}

func equal[T elem.Native](a, b []T) (marks uint64) {
	for i, x := range a {
		marks |= kernel.BitOf(x == b[i]) << (i & 63)
	}
	return marks
}

func notEqual[T elem.Native](a, b []T) (marks uint64) {
	for i, x := range a {
		marks |= kernel.BitOf(x != b[i]) << (i & 63)
	}
	return marks
}

func less[T elem.Native](a, b []T) (marks uint64) {
	for i, x := range a {
		marks |= kernel.BitOf(x < b[i]) << (i & 63)
	}
	return marks
}

func lessEqual[T elem.Native](a, b []T) (marks uint64) {
	for i, x := range a {
		marks |= kernel.BitOf(x <= b[i]) << (i & 63)
	}
	return marks
}

func isNaN[T elem.Native](a, _ []T) (marks uint64) {
	for i, x := range a {
		marks |= kernel.BitOf(math.IsNaN(float64(x))) << (i & 63)
	}
	return marks
}

func isInf[T elem.Native](a, _ []T) (marks uint64) {
	for i, x := range a {
		marks |= kernel.BitOf(math.Abs(float64(x)) > math.MaxFloat64) << (i & 63)
	}
	return marks
}

func isFinite[T elem.Native](a, _ []T) (marks uint64) {
	for i, x := range a {
		marks |= kernel.BitOf(math.Abs(float64(x)) <= math.MaxFloat64) << (i & 63)
	}
	return marks
}

func outside[T elem.Native](a, b []T) (marks uint64) {
	for i, x := range a {
		marks |= kernel.BitOf(x < 0 || x > b[i]) << (i & 63)
	}
	return marks
}
