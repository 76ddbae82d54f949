package conformance

import (
	"math"
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// An outcome is how two numbers compare. A relation is the outcomes for which it holds.
type outcome uint8

const (
	less outcome = 1 << iota
	equal
	greater
	unordered
)

func orderOf[A, B mat.Element](a A, b B) outcome {
	if kit.IsNaN(a) || kit.IsNaN(b) {
		return unordered
	}
	x, y := kit.Float(a), kit.Float(b)
	switch {
	case x < y:
		return less
	case x > y:
		return greater
	case math.Abs(x) < 1<<53:
		return equal
	}
	return less << (1 + kit.Exact(a).Cmp(kit.Exact(b)))
}

type relation[T, S mat.Element] struct {
	holds      outcome
	ofArrays   func(*mask.Dense, mat.Matrix[T], mat.Matrix[T]) (*mask.Dense, error)
	withScalar func(*mask.Dense, mat.Matrix[T], S) (*mask.Dense, error)
}

func relations[T, S mat.Element]() map[string]relation[T, S] {
	return map[string]relation[T, S]{
		"mask.Equal":        {equal, mask.Equal[T], mask.EqualScalar[T, S]},
		"mask.NotEqual":     {^equal, mask.NotEqual[T], mask.NotEqualScalar[T, S]},
		"mask.Less":         {less, mask.Less[T], mask.LessScalar[T, S]},
		"mask.LessEqual":    {less | equal, mask.LessEqual[T], mask.LessEqualScalar[T, S]},
		"mask.Greater":      {greater, mask.Greater[T], mask.GreaterScalar[T, S]},
		"mask.GreaterEqual": {greater | equal, mask.GreaterEqual[T], mask.GreaterEqualScalar[T, S]},
	}
}

func TestIntegersCompareExactlyWithAnyScalar(t *testing.T) {
	scalars := append([]float64{3, math.Inf(1), math.NaN()}, awkwardScalars...)
	compareAll(t, []int32{math.MinInt32, -3, -2, -1, 0, 2, 3, math.MaxInt32}, scalars)
	compareAll(t, []int64{math.MinInt64, math.MinInt32, -3, -2, -1, 0, 2, 3, math.MaxInt32, 1<<53 + 1, math.MaxInt64}, scalars)
	compareAll(t, []int32{math.MinInt32, math.MaxInt32}, []int64{-1 << 40, 1 << 40})
}

func compareAll[T mat.Int, S mat.Element](t *testing.T, elements []T, scalars []S) {
	for name, relation := range relations[T, S]() {
		for _, s := range scalars {
			for k, got := range mat.Must(relation.withScalar(nil, mat.Vector(elements), s)).Bools() {
				if x := elements[k]; got != (orderOf(x, s)&relation.holds != 0) {
					t.Errorf("%sScalar of %T %d and %v is %t", name, x, x, s, got)
				}
			}
		}
	}
}

func addComparisons[T, S mat.Element](ops table) {
	for name, relation := range relations[T, S]() {
		ops.add(name, func(t *trial) {
			shapes := t.broadcastable(2)
			tryPairs(t, masks(), anyOperand[T](t, shapes[0]), anyOperand[T](t, shapes[1]), relation.ofArrays,
				func(a, b T) bool { return orderOf(a, b)&relation.holds != 0 })
		})
		ops.add(name+"Scalar", func(t *trial) {
			s := scalar[S](t)
			against := func(x T) outcome { return orderOf(x, s) }
			if nearest := kit.Cast[T](s); !kit.IsInt[T]() {
				against = func(x T) outcome { return orderOf(x, nearest) }
			}
			classify(func(dst *mask.Dense, a mat.Matrix[T]) (*mask.Dense, error) { return relation.withScalar(dst, a, s) },
				func(x T) bool { return against(x)&relation.holds != 0 })(t)
		})
	}
	ops.add("mask.FromFunc", fromFunc[T])
}

func classify[T mat.Element](call func(*mask.Dense, mat.Matrix[T]) (*mask.Dense, error), plain func(T) bool) func(*trial) {
	return func(t *trial) { tryElements(t, masks(), anyOperand[T](t, t.shape(0)), call, plain) }
}

func addClasses[T mat.Float](ops table) {
	isInf := func(x T) bool { return math.IsInf(kit.Float(x), 0) }
	ops.add("mask.IsNaN", classify(mask.IsNaN[T], kit.IsNaN))
	ops.add("mask.IsInf", classify(mask.IsInf[T], isInf))
	ops.add("mask.IsFinite", classify(mask.IsFinite[T], func(x T) bool { return !kit.IsNaN(x) && !isInf(x) }))
}

func fromFunc[T mat.Element](t *trial) {
	var seen []T
	isPositive := func(x T) bool { return kit.Float(x) > 0 }
	keep := func(x T) bool {
		seen = append(seen, x)
		return isPositive(x)
	}
	if t.faultIf(t.strays(), mat.ErrArgument) {
		keep = nil
	}
	a := anyOperand[T](t, t.shape(0))
	tryElements(t, masks(), a, func(dst *mask.Dense, a mat.Matrix[T]) (*mask.Dense, error) { return mask.FromFunc(dst, a, keep) }, isPositive)
	if len(t.faults) == 0 && !slices.EqualFunc(seen, a.Data, kit.Same) {
		t.Fatalf("keep did not see the elements in row-major order")
	}
}
