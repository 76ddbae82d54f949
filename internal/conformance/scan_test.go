package conformance

import (
	"math"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

type scanFunc[T mat.Element] = func(*mat.Dense[T], mat.Matrix[T], int, ...scan.Option) (*mat.Dense[T], error)

type indexScanFunc[T mat.Element] = func(*mat.Dense[T], *mat.Dense[int64], mat.Matrix[T], int, ...scan.Option) (*mat.Dense[T], *mat.Dense[int64], error)

func addScans[T mat.Element](ops table) {
	value := func(s state) T { return either[T](s.n, s.f) }
	ops.add("scan.CumSum", running(numbers[T](), scan.CumSum[T], sum, value))
	ops.add("scan.CumProd", running(numbers[T](), scan.CumProd[T], product, value))
	ops.add("scan.CumMax", running(numbers[T](), scan.CumMax[T], maximum, value))
	ops.add("scan.CumMin", running(numbers[T](), scan.CumMin[T], minimum, value))
	ops.add("scan.CumMaxIndex", runningIndex(scan.CumMaxIndex[T], maximum, value))
	ops.add("scan.CumMinIndex", runningIndex(scan.CumMinIndex[T], minimum, value))
	ops.add("scan.Resume", oneOf(
		resumed(numbers[T](), scan.CumSum[T], sum, value), resumed(numbers[T](), scan.CumProd[T], product, value),
		resumed(numbers[T](), scan.CumMax[T], maximum, value), resumed(numbers[T](), scan.CumMin[T], minimum, value),
		resumedIndex(scan.CumMaxIndex[T], maximum), resumedIndex(scan.CumMinIndex[T], minimum)))
}

func addLogCumSumExp[T mat.Float](ops table) {
	value := func(s state) T { return kit.FromFloat[T](s.f + math.Log1p(math.Float64frombits(uint64(s.n)))) }
	ops.add("scan.LogCumSumExp", oneOf(
		running(approximate[T](), scan.LogCumSumExp[T], logSumExp, value), resumed(approximate[T](), scan.LogCumSumExp[T], logSumExp, value)))
}

// scanShape often has tall and narrow, or few and long, lanes, which have routes of their own.
func (t *trial) scanShape() []int {
	if t.strayOdds > 0 || !t.OneIn(3) {
		return t.shape(0)
	}
	return kit.Pick(t.Case, []int{64 + t.below(2500), 2 + t.below(6)}, []int{1 + t.below(9), 256 + t.below(90)},
		[]int{9, 272}, []int{5, 1020 + t.below(40)}, []int{1 + t.below(3), 32 + t.below(3000)})
}

func running[T mat.Element](result kind[T, *mat.Dense[T]], call scanFunc[T], op recurrence, value func(state) T) func(*trial) {
	return func(t *trial) {
		shape := t.scanShape()
		s := drawSetting[T](t, op, shape)
		a := s.operand(t, shape)
		states := lazily(func() kit.Plain[state] { return scanLoop(op, a.Plain, s) })
		result.expect(t, shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in, s.named, s.options(t)...) },
			func(k int) T { return value(states(k)) })
	}
}

func runningIndex[T mat.Element](call indexScanFunc[T], op recurrence, value func(state) T) func(*trial) {
	return func(t *trial) {
		shape := t.scanShape()
		s := drawSetting[T](t, op, shape)
		a := s.operand(t, shape)
		dst, index := numbers[T]().dst(t, shape), numbers[int64]().dst(t, shape)
		if same, ok := any(dst).(*mat.Dense[int64]); ok && len(t.faults) == 0 && t.faultIf(same.Len() > 0 && t.strays(), mat.ErrArgument) {
			index = same
		}
		values, indices, err := call(dst, index, a.in, s.named, s.options(t)...)
		states := lazily(func() kit.Plain[state] { return scanLoop(op, a.Plain, s) })
		numbers[T]().checkFilled(t, dst, values, err, shape, func(k int) T { return value(states(k)) })
		numbers[int64]().checkFilled(t, index, indices, err, shape, func(k int) int64 { return states(k).index })
	}
}

func cumCount(t *trial) {
	m := t.marks(t.scanShape())
	s := drawSetting[int64](t, sum, m.Shape)
	states := lazily(func() kit.Plain[state] {
		return scanLoop(sum, kit.Tabulate(m.Shape, func(k int) int64 { return oneIf(m.Data[k]) }), s)
	})
	numbers[int64]().expect(t, m.Shape,
		func(dst *mat.Dense[int64]) (*mat.Dense[int64], error) {
			return scan.CumCount(dst, m.in, s.named, s.options(t)...)
		},
		func(k int) int64 { return states(k).n })
}
