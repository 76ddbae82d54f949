package conformance

import (
	"math"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

type reduceFunc[T mat.Element] = func(*mat.Dense[T], mat.Matrix[T], ...int) (*mat.Dense[T], error)

// reduction returns the argument that names some axes of shape, the shape
// without them, and whether the lanes are empty.
func (t *trial) reduction(shape []int) (named, reduced []int, isEmpty bool) {
	count := max(len(shape), 1)
	axes, named := t.axes(t.Rand.Perm(count)[:t.below(min(count, 4)+1)], count)
	reduced = slices.Clone(shape)
	for axis, n := range shape {
		if len(axes) == 0 || slices.Contains(axes, axis) {
			reduced[axis], isEmpty = 1, isEmpty || n == 0
		}
	}
	return named, reduced, isEmpty
}

// fold tries a reduction by step. Without an identity, an empty lane is an error.
func fold[T mat.Element](call reduceFunc[T], step func(a, b T) T, identity ...T) func(*trial) {
	return func(t *trial) {
		a := anyOperand[T](t, t.shape(0))
		axes, reduced, isEmpty := t.reduction(a.Shape)
		t.faultIf(isEmpty && len(identity) == 0, mat.ErrEmpty)
		numbers[T]().expect(t, reduced, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in, axes...) },
			lazily(func() kit.Plain[T] {
				return kit.Reduce(a.Plain, reduced, append(identity, *new(T))[0], func(total, x T, first bool) T {
					if first {
						return x
					}
					return step(total, x)
				})
			}))
	}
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

type tally struct{ sum, product, exps, count, presentSum, present float64 }

func (s tally) with(x float64) tally {
	if !math.IsNaN(x) {
		s.presentSum, s.present = s.presentSum+x, s.present+1
	}
	return tally{s.sum + x, s.product * x, s.exps + math.Exp(x), s.count + 1, s.presentSum, s.present}
}

// powersOfTwo have sums and products that are exact in any order.
var powersOfTwo = []float64{0.5, 1, -1, -2}

func total[T mat.Float](result kind[T, *mat.Dense[T]], call reduceFunc[T], finish func(tally) float64) func(*trial) {
	return func(t *trial) {
		specials := kit.Pick(t.Case, nil, []float64{0}, []float64{math.NaN(), math.NaN(), math.Inf(-1)})
		ordinary := slices.Repeat(powersOfTwo, kit.Pick(t.Case, 1-min(1, len(specials)), 20, 2000))
		a := operandFrom[T](t, t.shape(0), slices.Concat(ordinary, specials)...)
		axes, reduced, _ := t.reduction(a.Shape)
		tallies := lazily(func() kit.Plain[tally] {
			return kit.Reduce(a.Plain, reduced, tally{product: 1}, func(s tally, x T, _ bool) tally { return s.with(kit.Float(x)) })
		})
		result.expect(t, reduced, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in, axes...) },
			func(k int) T { return kit.FromFloat[T](finish(tallies(k))) })
	}
}

func addFloatReductions[T mat.Float](ops table) {
	ops.add("mat.Max", fold(mat.Max[T], larger))
	ops.add("mat.Min", fold(mat.Min[T], smaller))
	ops.add("mat.NaNMax", fold(mat.NaNMax[T], withoutNaN(larger[T])))
	ops.add("mat.NaNMin", fold(mat.NaNMin[T], withoutNaN(smaller[T])))
	ops.add("mat.Sum", total(numbers[T](), mat.Sum, func(s tally) float64 { return s.sum }))
	ops.add("mat.Prod", total(numbers[T](), mat.Prod, func(s tally) float64 { return s.product }))
	ops.add("mat.Mean", total(numbers[T](), mat.Mean, func(s tally) float64 { return s.sum / s.count }))
	ops.add("mat.NaNSum", total(numbers[T](), mat.NaNSum, func(s tally) float64 { return s.presentSum }))
	ops.add("mat.NaNMean", total(numbers[T](), mat.NaNMean, func(s tally) float64 { return s.presentSum / s.present }))
	addVariances[T](ops)
	ops.add("mat.LogSumExp", total(approximate[T](), mat.LogSumExp, func(s tally) float64 { return math.Log(s.exps) }))
}

func addIntReductions[T mat.Int](ops table) {
	ops.add("intmat.Sum", fold(intmat.Sum[T], add, 0))
	ops.add("intmat.Prod", fold(intmat.Prod[T], multiply, 1))
	ops.add("intmat.Max", fold(intmat.Max[T], larger))
	ops.add("intmat.Min", fold(intmat.Min[T], smaller))
}

func addSearches[T mat.Element](ops table) {
	above := func(a, b T) bool { return kit.Less(b, a) }
	ops.add("mat.ArgMax", search(mat.ArgMax[T], above, false))
	ops.add("mat.ArgMin", search(mat.ArgMin[T], kit.Less, false))
	ops.add("mat.NaNArgMax", search(mat.NaNArgMax[T], above, true))
	ops.add("mat.NaNArgMin", search(mat.NaNArgMin[T], kit.Less, true))
}

func search[T mat.Element](call func(*mat.Dense[int64], mat.Matrix[T], int) (*mat.Dense[int64], error), beats func(a, b T) bool, skipNaN bool) func(*trial) {
	return func(t *trial) {
		a := anyOperand[T](t, t.shape(0))
		axis, named := t.axis(max(len(a.Shape), 1))
		n, shape := lengthOf(a.Shape, axis), withLength(a.Shape, axis, 1)
		t.faultIf(n == 0, mat.ErrEmpty)
		numbers[int64]().expect(t, shape, func(dst *mat.Dense[int64]) (*mat.Dense[int64], error) { return call(dst, a.in, named) },
			func(k int) int64 {
				place, best := -1, *new(T)
				for i := range n {
					switch x := inLane(a.Plain, shape, axis, k, i); {
					case kit.IsNaN(x) && !skipNaN:
						return int64(i)
					case !kit.IsNaN(x) && (place < 0 || beats(x, best)):
						place, best = i, x
					}
				}
				return int64(place)
			})
	}
}

func foldMarks[E comparable, D array[E, D]](result kind[E, D], call func(D, *mask.Dense, ...int) (D, error), identity E, step func(E, bool) E) func(*trial) {
	return func(t *trial) {
		m := t.marks(t.shape(0))
		axes, reduced, _ := t.reduction(m.Shape)
		result.expect(t, reduced, func(dst D) (D, error) { return call(dst, m.in, axes...) }, lazily(func() kit.Plain[E] {
			return kit.Reduce(m.Plain, reduced, identity, func(total E, x, _ bool) E { return step(total, x) })
		}))
	}
}

func addCounts(ops table) {
	ops.add("mask.Count", foldMarks(numbers[int64](), mask.Count, 0, func(n int64, x bool) int64 { return n + oneIf(x) }))
	ops.add("mask.Any", foldMarks(masks(), mask.Any, false, func(some, x bool) bool { return some || x }))
	ops.add("mask.All", foldMarks(masks(), mask.All, true, func(all, x bool) bool { return all && x }))
	ops.add("mask.Dense.Count", func(t *trial) {
		p, m := masks().anyArray(t)
		if n := len(marked(p, p.Shape)); m.Count() != n || m.Any() != (n > 0) || m.All() != (n == len(p.Data)) {
			t.Fatalf("with %d of %d marked: Count %d, Any %t, All %t", n, len(p.Data), m.Count(), m.Any(), m.All())
		}
	})
}
