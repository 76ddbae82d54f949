package conformance

import (
	"cmp"
	"math"
	"slices"
	"sort"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
)

func addOrder[T mat.Element](ops table) {
	ops.add("order.Sort", sortLanes[T])
	ops.add("order.ArgSort", argSort[T])
	ops.add("order.TopK", best(order.TopK[T], order.Descending))
	ops.add("order.BottomK", best(order.BottomK[T], order.Ascending))
	ops.add("order.RankData", rankData[T])
	ops.add("order.SearchSorted", searchSorted[T])
	ops.add("order.Unique", unique[T])
}

func addQuantiles[T mat.Float](ops table) {
	median := func(f func(*mat.Dense[T], mat.Matrix[T], int) (*mat.Dense[T], error)) quantileFunc[T] {
		return func(dst *mat.Dense[T], a mat.Matrix[T], axis int, _ ...float64) (*mat.Dense[T], error) {
			return f(dst, a, axis)
		}
	}
	half := func(*trial) []float64 { return []float64{0.5} }
	ops.add("order.Quantile", quantiles(order.Quantile[T], (*trial).quantiles, false))
	ops.add("order.NaNQuantile", quantiles(order.NaNQuantile[T], (*trial).quantiles, true))
	ops.add("order.Median", quantiles(median(order.Median[T]), half, false))
	ops.add("order.NaNMedian", quantiles(median(order.NaNMedian[T]), half, true))
}

// A ranked is an element in a form that is quick to compare.
type ranked struct {
	isNaN    int64
	float    float64
	integer  int64
	position int
}

func rankedOf[T mat.Element](x T, position int) ranked {
	if kit.IsNaN(x) {
		return ranked{isNaN: 1, position: position}
	}
	return ranked{0, kit.Float(x), kit.Int(x), position}
}

func (a ranked) compare(b ranked, d order.Direction) int {
	if a.isNaN != b.isNaN {
		return int(a.isNaN - b.isNaN)
	}
	return cmp.Or(cmp.Compare(a.float, b.float), cmp.Compare(a.integer, b.integer)) * (1 - 2*int(d))
}

func stableOrder[T mat.Element](lane []T, d order.Direction) []ranked {
	sorted := kit.Tabulate([]int{len(lane)}, func(i int) ranked { return rankedOf(lane[i], i) }).Data
	slices.SortFunc(sorted, func(a, b ranked) int { return cmp.Or(a.compare(b, d), a.position-b.position) })
	return sorted
}

// equalsIn returns the range of sorted that equals x.
func equalsIn(sorted []ranked, x ranked) (lo, hi int) {
	first := func(least int) int {
		return sort.Search(len(sorted), func(i int) bool { return sorted[i].compare(x, order.Ascending) >= least })
	}
	return first(0), first(1)
}

// replacingLanes returns the model that replaces each lane of a by n results.
func replacingLanes[T, R any](a kit.Plain[T], axis, n int, results func(lane []T, elements []int) []R) func(k int) R {
	return lazily(func() kit.Plain[R] {
		shape, lanes := withLength(a.Shape, axis, n), [][]R{}
		kit.Lanes(a.Shape, axis, func(_ int, elements []int) {
			lanes = append(lanes, results(mapped(elements, elementsOf(a.Data)), elements))
		})
		inner := kit.Len(shape[axis+1:])
		return kit.Tabulate(shape, func(k int) R { return lanes[k/inner/n*inner+k%inner][k/inner%n] })
	})
}

func mapped[From, To any](list []From, f func(From) To) []To {
	return kit.Tabulate([]int{len(list)}, func(i int) To { return f(list[i]) }).Data
}

// constant returns one of so many, unless it strays.
func (t *trial) constant(choices int) int {
	n := t.integer(t.below(choices), choices)
	t.faultIf(n < 0 || n >= choices, mat.ErrArgument)
	return n
}

// sortShape is mostly small, since the models sort slowly.
func (t *trial) sortShape() []int {
	shape := t.shape(1)
	for kit.Len(shape) > 1100 && !t.OneIn(5) {
		shape = t.shape(1)
	}
	return shape
}

func sortLanes[T mat.Element](t *trial) {
	a, d := anyOperand[T](t, t.sortShape()), order.Direction(t.constant(2))
	axis, named := t.axis(len(a.Shape))
	numbers[T]().expect(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return order.Sort(dst, a.in, named, d) },
		replacingLanes(a.Plain, axis, lengthOf(a.Shape, axis), func(lane []T, _ []int) []T {
			sorted := stableOrder(lane, d)
			slices.SortFunc(sorted, func(a, b ranked) int { return cmp.Or(a.compare(b, d), cmp.Compare(1/a.float, 1/b.float)*(1-2*int(d))) })
			return mapped(sorted, func(r ranked) T { return lane[r.position] })
		}))
}

func positionsIn[T mat.Element](a kit.Plain[T], axis, n int, d order.Direction) func(k int) int64 {
	return replacingLanes(a, axis, n, func(lane []T, _ []int) []int64 {
		return mapped(stableOrder(lane, d), func(r ranked) int64 { return int64(r.position) })
	})
}

func argSort[T mat.Element](t *trial) {
	a, d := anyOperand[T](t, t.sortShape()), order.Direction(t.constant(2))
	axis, named := t.axis(len(a.Shape))
	numbers[int64]().expect(t, a.Shape, func(dst *mat.Dense[int64]) (*mat.Dense[int64], error) { return order.ArgSort(dst, a.in, named, d) },
		positionsIn(a.Plain, axis, lengthOf(a.Shape, axis), d))
}

func best[T mat.Element](call func(*mat.Dense[T], *mat.Dense[int64], mat.Matrix[T], int, int) (*mat.Dense[T], *mat.Dense[int64], error), d order.Direction) func(*trial) {
	return func(t *trial) {
		a := anyOperand[T](t, t.sortShape())
		axis, named := t.axis(len(a.Shape))
		n := lengthOf(a.Shape, axis)
		k := t.integer(min(n, t.below(kit.Pick(t.Case, 4, 20, min(n, affordable)+1))), n)
		shape := a.Shape
		if !t.faultIf(k < 0 || k > n, mat.ErrIndex) {
			shape = withLength(shape, axis, k)
		}
		dst, index := numbers[T]().dst(t, shape), numbers[int64]().dst(t, shape)
		values, positions, err := call(dst, index, a.in, named, k)
		want := positionsIn(a.Plain, axis, k, d)
		numbers[int64]().checkFilled(t, index, positions, err, shape, want)
		numbers[T]().checkFilled(t, dst, values, err, shape, func(k int) T { return inLane(a.Plain, shape, axis, k, int(want(k))) })
	}
}

func rankData[T mat.Element](t *trial) {
	a, ties := anyOperand[T](t, t.sortShape()), order.Ties(t.constant(5))
	axis, named := t.axis(len(a.Shape))
	numbers[float64]().expect(t, a.Shape, func(dst *mat.Dense[float64]) (*mat.Dense[float64], error) {
		return order.RankData(dst, a.in, named, ties)
	},
		replacingLanes(a.Plain, axis, lengthOf(a.Shape, axis), func(lane []T, _ []int) []float64 {
			sorted, ranks, distinct := stableOrder(lane, order.Ascending), make([]float64, len(lane)), 0
			for i, r := range sorted {
				lo, hi := equalsIn(sorted, r)
				distinct += int(oneIf(i == lo))
				if ranks[r.position] = float64([]int{lo + 1 + hi, 2*lo + 2, 2 * hi, 2*i + 2, 2 * distinct}[ties]) / 2; r.isNaN != 0 {
					ranks[r.position] = math.NaN()
				}
			}
			return ranks
		}))
}

func searchSorted[T mat.Element](t *trial) {
	values, side := anyOperand[T](t, t.shape(0)), order.Side(t.constant(2))
	n, last := t.below(kit.Pick(t.Case, 4, 40, 400)), len(values.Shape)-1
	shape := t.listShape(n)
	if each := withLength(values.Shape, max(last, 0), n); last > 0 && t.OneIn(3) && isAffordable(each) {
		shape = t.near(each)
	}
	if len(shape) < 2 || len(shape) == 2 && min(shape[0], shape[1]) <= 1 {
		n, last = kit.Len(shape), -1
	} else if n = shape[len(shape)-1]; len(shape)-1 != last || !slices.Equal(shape[:last], values.Shape[:last]) {
		t.faultIf(true, mat.ErrShape)
	}
	p := numbers[T]().draw(t, shape)
	for i := 0; i < len(p.Data) && len(values.Data) > 0; i += 1 + t.below(3) {
		p.Data[i] = kit.Pick(t.Case, values.Data...)
	}
	var lists [][]ranked
	for list := range slices.Chunk(p.Data, max(n, 1)) {
		lists = append(lists, stableOrder(list, order.Ascending))
		copy(list, mapped(lists[len(lists)-1], func(r ranked) T { return list[r.position] }))
	}
	sorted := operandOf(t, p)
	numbers[int64]().expect(t, values.Shape, func(dst *mat.Dense[int64]) (*mat.Dense[int64], error) {
		return order.SearchSorted(dst, sorted.in, values.in, side)
	}, func(k int) int64 {
		var list []ranked
		if n > 0 {
			list = lists[k/lengthOf(values.Shape, max(last, 0))*int(oneIf(last > 0))]
		}
		lo, hi := equalsIn(list, rankedOf(values.Data[k], 0))
		return int64([]int{lo, hi}[side])
	})
}

func unique[T mat.Element](t *trial) {
	a := anyOperand[T](t, t.sortShape())
	sorted := stableOrder(a.Data, order.Ascending)
	distinct := slices.CompactFunc(slices.Clone(sorted), func(a, b ranked) bool { return a.compare(b, order.Ascending) == 0 })
	values, inverse, counts, err := order.Unique(a.in)
	numbers[int64]().check(t, inverse, err, a.Shape, func(k int) int64 {
		lo, _ := equalsIn(distinct, rankedOf(a.Data[k], k))
		return int64(lo)
	})
	numbers[T]().check(t, values, err, []int{len(distinct)}, func(k int) T { return a.Data[distinct[k].position] })
	numbers[int64]().check(t, counts, err, []int{len(distinct)}, func(k int) int64 {
		lo, hi := equalsIn(sorted, distinct[k])
		return int64(hi - lo)
	})
}

type quantileFunc[T mat.Float] func(*mat.Dense[T], mat.Matrix[T], int, ...float64) (*mat.Dense[T], error)

func (t *trial) quantile() float64 {
	if t.faultIf(t.strays() && t.OneIn(3), mat.ErrArgument) {
		return kit.Pick(t.Case, -0.1, 1.1, math.NaN())
	}
	return kit.Pick(t.Case, 0, 0.5, 1, t.Rand.Float64(), t.Rand.Float64())
}

func (t *trial) quantiles() []float64 {
	if t.faultIf(t.strays() && t.OneIn(3), mat.ErrArgument) {
		return nil
	}
	return kit.Tabulate([]int{1 + t.below(4)}, func(int) float64 { return t.quantile() }).Data
}

func quantiles[T mat.Float](call quantileFunc[T], draw func(*trial) []float64, skipsNaN bool) func(*trial) {
	return func(t *trial) {
		a, fractions := anyOperand[T](t, t.sortShape()), draw(t)
		axis, named := t.axis(len(a.Shape))
		numbers[T]().expect(t, withLength(a.Shape, axis, len(fractions)), func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
			return call(dst, a.in, named, fractions...)
		}, replacingLanes(a.Plain, axis, len(fractions), func(lane []T, _ []int) []T {
			present := slices.DeleteFunc(mapped(lane, kit.Float), func(x float64) bool { return skipsNaN && math.IsNaN(x) })
			return mapped(fractions, func(q float64) T { return kit.FromFloat[T](quantileOf(present, q)) })
		}))
	}
}

func quantileOf(elements []float64, q float64) float64 {
	if len(elements) == 0 || slices.ContainsFunc(elements, math.IsNaN) {
		return math.NaN()
	}
	slices.Sort(elements)
	h := float64(q * float64(len(elements)-1))
	a, b := elements[int(h)]+0, elements[int(math.Ceil(h))]+0
	if math.IsInf(a, 0) || math.IsInf(b, 0) {
		return a + b
	}
	return a + float64((h-math.Floor(h))*(b-a))
}
