package conformance

import (
	"math"
	"math/big"
	"slices"

	"github.com/cumulus/cumulus/group"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
	"github.com/cumulus/cumulus/scan"
)

// A grouped is a call on groups, as the model sees it.
type grouped[I mat.Int] struct {
	axis, named, groups int
	keys                *operand[I]
	shape               []int // of the result
	options             []scan.Option
	lost, blank, q      float64
}

func drawGroups[I mat.Int](t *trial, shape []int) *grouped[I] {
	g := &grouped[I]{groups: t.integer(1+t.below(kit.Pick(t.Case, 3, 3, 40)), 0), lost: 1, blank: math.NaN(), q: 0.5}
	g.axis, g.named = t.axis(len(shape))
	n := lengthOf(shape, g.axis)
	g.keys, g.shape = someIndices[I](t, t.listShape(min(n, affordable)), g.groups), withLength(shape, g.axis, g.groups)
	t.faultIf(t.listLength(g.keys.Shape) != n, mat.ErrShape)
	return g
}

// byGroup returns the model that applies a statistic to the present elements of each group.
func byGroup[T, R any, I mat.Int](g *grouped[I], a kit.Plain[T], isPresent func(k int) bool, statistic func([]T) R) func(k int) R {
	return replacingLanes(a, g.axis, g.groups, func(lane []T, elements []int) []R {
		members := make([][]T, g.groups)
		for i, key := range g.keys.Data {
			if isPresent(elements[i]) {
				members[key] = append(members[key], lane[i])
			}
		}
		return mapped(members, statistic)
	})
}

type groupFunc[T mat.Element, I mat.Int] func(*mat.Dense[T], mat.Matrix[T], int, mat.Matrix[I], int, ...scan.Option) (*mat.Dense[T], error)

// onGroups tries an operation. Further draws the options that are its own.
func onGroups[T mat.Element, I mat.Int](isExact bool, call groupFunc[T, I], further func(*trial, *grouped[I]), statistic func(*grouped[I], []T) T) func(*trial) {
	return func(t *trial) {
		shape := t.sortShape()
		if t.strayOdds == 0 && t.OneIn(4) { // several blocks
			shape = kit.Pick(t.Case, []int{600 + t.below(3000)}, []int{520 + t.below(600), 2 + t.below(18)})
		}
		g, skipsNaN := drawGroups[I](t, shape), t.OneIn(3)
		result, elements := numbers[T](), numbers[T]().draw(t, shape)
		if !isExact {
			result, elements = approximate[T](), among[T](t, shape, []float64{-2, 0.5, 3, 7.25, 100, kit.Pick(t.Case, 1, 1, 1, math.NaN(), math.Inf(1))})
		}
		a := operandOf(t, elements)
		s := setting[T]{axis: g.axis}
		skip := s.drawMarks(t, shape, scan.Skip)
		if g.options = s.fixed; skipsNaN {
			g.options = append(g.options, scan.SkipNaN())
		}
		if t.faultIf(t.strays() && t.OneIn(4), mat.ErrArgument) {
			g.options = append(g.options, kit.Pick(t.Case, scan.Reverse(), scan.MinCount(1), scan.FromScalar(0)))
		}
		if further != nil {
			further(t, g)
		}
		isPresent := func(k int) bool { return (skip == nil || !skip.At(shape, k)) && (!skipsNaN || !kit.IsNaN(a.Data[k])) }
		result.expect(t, g.shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
			return call(dst, a.in, g.named, g.keys.in, g.groups, g.options...)
		}, byGroup(g, a.Plain, isPresent, func(members []T) T { return statistic(g, members) }))
	}
}

func addGroups[T mat.Element](ops table) {
	ops.add("group.SumBy", onGroups(kit.IsInt[T](), group.SumBy[T, int32], nil, func(_ *grouped[int32], members []T) T {
		if kit.IsInt[T]() {
			return kit.FromInt[T](added(mapped(members, kit.Int)))
		}
		return kit.FromFloat[T](added(mapped(members, kit.Float)))
	}))
	ops.add("group.MaxBy", onGroups(true, group.MaxBy[T, int64], nil, extremeOf[T](slices.Max, slices.Max, -1)))
	ops.add("group.MinBy", onGroups(true, group.MinBy[T, int64], nil, extremeOf[T](slices.Min, slices.Min, +1)))
	blank := func(t *trial, g *grouped[int32]) {
		if t.OneIn(2) {
			g.options, g.blank = append(g.options, scan.Blank(-7)), -7
		}
	}
	ops.add("group.FirstBy", onGroups(true, group.FirstBy[T, int32], blank, func(g *grouped[int32], members []T) T {
		return append(members, kit.Cast[T](g.blank))[0]
	}))
	ops.add("group.LastBy", onGroups(true, group.LastBy[T, int32], blank, func(g *grouped[int32], members []T) T {
		return append([]T{kit.Cast[T](g.blank)}, members...)[len(members)]
	}))
	ops.add("group.Histogram", histogram[T])
	ops.add("group.Starts", boundaries(group.Starts[T], -1))
	ops.add("group.Ends", boundaries(group.Ends[T], +1))
}

func added[N int64 | float64](terms []N) (sum N) {
	for _, x := range terms {
		sum += x
	}
	return sum
}

// extremeOf gives, for no integers, the end of their range that has the given sign.
func extremeOf[T mat.Element](ofFloats func([]float64) float64, ofInts func([]int64) int64, sign int) func(*grouped[int64], []T) T {
	return func(_ *grouped[int64], members []T) T {
		switch {
		case kit.IsInt[T]():
			return kit.FromInt[T](ofInts(mapped(append(members, kit.Cast[T](math.Inf(sign))), kit.Int)))
		case len(members) == 0:
			return kit.FromFloat[T](math.NaN())
		}
		return kit.FromFloat[T](ofFloats(mapped(members, kit.Float)))
	}
}

func addFloatGroups[T mat.Float](ops table) {
	type G = *grouped[int64]
	of := func(statistic func(G, []float64) float64) func(G, []T) T {
		return func(g G, members []T) T { return kit.FromFloat[T](statistic(g, mapped(members, kit.Float))) }
	}
	mean := func(_ G, x []float64) float64 { return added(x) / float64(len(x)) }
	variance := func(g G, x []float64) float64 {
		m := mean(g, x)
		return added(mapped(x, func(x float64) float64 { return (x - m) * (x - m) })) / max(0, float64(len(x))-g.lost)
	}
	population := func(t *trial, g G) {
		if t.OneIn(2) {
			g.options, g.lost = append(g.options, scan.Population()), 0
		}
	}
	quantile := of(func(g G, x []float64) float64 { return quantileOf(x, g.q) })
	ops.add("group.MeanBy", onGroups(false, group.MeanBy[T, int64], nil, of(mean)))
	ops.add("group.VarBy", onGroups(false, group.VarBy[T, int64], population, of(variance)))
	ops.add("group.StdBy", onGroups(false, group.StdBy[T, int64], population, of(func(g G, x []float64) float64 { return math.Sqrt(variance(g, x)) })))
	ops.add("group.MedianBy", onGroups(true, group.MedianBy[T, int64], nil, quantile))
	ops.add("group.QuantileBy", func(t *trial) {
		q := t.quantile()
		onGroups(true, func(dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[int64], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
			return group.QuantileBy(dst, a, axis, keys, groups, q, opts...)
		}, func(_ *trial, g G) { g.q = q }, quantile)(t)
	})
}

func addGroupCounts(ops table) {
	ops.add("group.CountBy", oneOf(countBy[int32], countBy[int64]))
	ops.add("group.BinCount", oneOf(binCount[int32], binCount[int64]))
}

func countBy[I mat.Int](t *trial) {
	m := t.marks(t.shape(1))
	g := drawGroups[I](t, m.Shape)
	numbers[int64]().expect(t, g.shape, func(dst *mat.Dense[int64]) (*mat.Dense[int64], error) {
		return group.CountBy(dst, m.in, g.named, g.keys.in, g.groups)
	}, byGroup(g, m.Plain, elementsOf(m.Data), func(marked []bool) int64 { return int64(len(marked)) }))
}

func binCount[I mat.Int](t *trial) {
	groups := t.integer(1+t.below(50), 0)
	keys := someIndices[I](t, t.shape(0), groups)
	numbers[int64]().expect(t, []int{groups}, func(dst *mat.Dense[int64]) (*mat.Dense[int64], error) { return group.BinCount(dst, keys.in, groups) },
		func(k int) int64 { return added(mapped(keys.Data, func(key I) int64 { return oneIf(key == I(k)) })) })
}

func histogram[T mat.Element](t *trial) {
	a := anyOperand[T](t, t.sortShape())
	p := numbers[float64]().draw(t, t.listShape(2+t.below(12)))
	for i := range p.Data {
		if len(a.Data) > 0 && t.OneIn(2) {
			p.Data[i] = kit.Float(kit.Pick(t.Case, a.Data...))
		}
		if math.IsNaN(p.Data[i]) && !t.strays() {
			p.Data[i] = kit.Pick(t.Case, 1<<63, -1<<63, 1<<53, 0.5)
		}
	}
	if !t.strays() {
		slices.Sort(p.Data)
	}
	bins := t.listLength(p.Shape) - 1
	t.faultIf(bins < 1 || !slices.IsSorted(p.Data) || slices.ContainsFunc(p.Data, math.IsNaN), mat.ErrArgument)
	edges := operandOf(t, p)
	numbers[int64]().expect(t, []int{max(bins, 0)}, func(dst *mat.Dense[int64]) (*mat.Dense[int64], error) { return group.Histogram(dst, a.in, edges.in) },
		func(k int) int64 {
			return added(mapped(a.Data, func(x T) int64 {
				return oneIf(!kit.IsNaN(x) && exactlyCompared(x, p.Data[k]) >= 0 && exactlyCompared(x, p.Data[k+1]) < int(oneIf(k == bins-1)))
			}))
		})
}

func exactlyCompared[T mat.Element](x T, edge float64) int {
	if kit.IsInt[T]() && kit.Float(x) == edge {
		return new(big.Float).SetInt64(kit.Int(x)).Cmp(big.NewFloat(edge))
	}
	return int(oneIf(kit.Float(x) > edge) - oneIf(kit.Float(x) < edge))
}

func boundaries[T mat.Element](call func(*mask.Dense, mat.Matrix[T], int) (*mask.Dense, error), step int) func(*trial) {
	return func(t *trial) {
		a := anyOperand[T](t, t.shape(1))
		axis, named := t.axis(len(a.Shape))
		masks().expect(t, a.Shape, func(dst *mask.Dense) (*mask.Dense, error) { return call(dst, a.in, named) }, func(k int) bool {
			i := position(a.Shape, axis, k) + step
			return i < 0 || i == a.Shape[axis] || rankedOf(a.Data[k], 0).compare(rankedOf(inLane(a.Plain, a.Shape, axis, k, i), 0), order.Ascending) != 0
		})
	}
}
