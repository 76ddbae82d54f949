package gpu_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/group"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
	"github.com/cumulus/cumulus/scan"
)

// sortCases have lanes that share a tile, fill one, and take several.
var sortCases = []scanCase{
	{[]int{1}, 0}, {[]int{3, 0}, 1}, {[]int{0, 3}, 1}, {[]int{700, 3}, 1}, {[]int{5, 33, 4}, 1}, {[]int{2048}, 0}, {[]int{2049, 2}, 0}, {[]int{4500}, 0},
}

// forSortCases gives arrays of awkward values, and of many ties.
func forSortCases[T mat.Element](r *rig, f func(what string, a twins[T], axis int)) {
	for _, c := range sortCases {
		if !r.thinnedOut(4) {
			values := []sampler{nil, wholeNumbers(-3, 3).sprinkled(20, math.NaN(), math.Copysign(0, -1))}[r.IntN(2)]
			f(fmt.Sprint(c), twinsOf[T](r, values, r.anyPlacement(), c.shape...), c.axis)
		}
	}
}

func TestOrder(t *testing.T) {
	forTypes(t, elem.Float64, orders[float64], orders[float32], orders[mat.Float16], orders[mat.BFloat16], orders[int32], orders[int64])
}

func orders[T mat.Element](r *rig) {
	forSortCases(r, func(what string, a twins[T], axis int) {
		shape := a.host.Shape()
		d, ties, side, k := order.Direction(r.IntN(2)), order.Ties(r.IntN(5)), order.Side(r.IntN(2)), r.IntN(shape[axis]+1)
		wantSameArray(r, "ArgSort "+what, mat.Must(gpu.ArgSort(nil, a.device, axis, d)), mat.Must(order.ArgSort(nil, a.host, axis, d)))
		wantSameArray(r, "RankData "+what, mat.Must(gpu.RankData(nil, a.device, axis, ties)), mat.Must(order.RankData(nil, a.host, axis, ties)))
		wantSameMask(r, "Starts "+what, mat.Must(gpu.Starts(nil, a.device, axis)), mat.Must(group.Starts(nil, a.host, axis)))
		wantSameMask(r, "Ends "+what, mat.Must(gpu.Ends(nil, a.device, axis)), mat.Must(group.Ends(nil, a.host, axis)))

		onHost, onDevice := order.TopK[T], gpu.TopK[T]
		if d == order.Ascending {
			onHost, onDevice = order.BottomK[T], gpu.BottomK[T]
		}
		values, index, err := onDevice(nil, nil, a.device, axis, k)
		wantValues, wantIndex, hostErr := onHost(nil, nil, a.host, axis, k)
		wantSuccess(r.T, errors.Join(err, hostErr))
		wantSameArray(r, "the best "+what, values, wantValues)
		wantSameArray(r, "their positions "+what, index, wantIndex)

		values, index, counts, err := gpu.Unique(a.device)
		wantValues, wantIndex, wantCounts, hostErr := order.Unique(a.host)
		wantSuccess(r.T, errors.Join(err, hostErr))
		wantSameArray(r, "Unique "+what, values, wantValues)
		wantSameArray(r, "its inverse "+what, index, wantIndex)
		wantSameArray(r, "its counts "+what, counts, wantCounts)

		lists := twinsOf[T](r, nil, r.anyPlacement(), [][]int{{[]int{0, 1, 37, 64}[r.IntN(4)]}, layout.WithLength(shape, len(shape)-1, 9)}[r.IntN(2)]...)
		mat.Must(gpu.Sort(lists.device, lists.device, -1, order.Ascending))
		mat.Must(order.Sort(lists.host, lists.host, -1, order.Ascending))
		lists.agree(r, "Sort in place "+what)
		wantSameArray(r, "SearchSorted "+what, mat.Must(gpu.SearchSorted(nil, lists.device, a.device, side)), mat.Must(order.SearchSorted(nil, lists.host, a.host, side)))
		wantSameArray(r, "Sort "+what, mat.Must(gpu.Sort(nil, a.device, axis, d)), mat.Must(order.Sort(nil, a.host, axis, d)))

		uneven := []float64{math.Inf(-1), -1 << 63, -1, 0, 0, 0.5, 3, 1 << 53, 1 << 63, math.Inf(1)}[r.IntN(3):][:5+r.IntN(4)]
		for _, list := range [][]float64{uneven, {-3, -2, -1, 0, 1, 2, 3}} {
			edges := uploaded(r, mat.Vector(list))
			wantSameArray(r, "Histogram "+what, mat.Must(gpu.Histogram(nil, a.device, edges.device)), mat.Must(group.Histogram(nil, a.host, edges.host)))
		}
	})
}

func TestQuantiles(t *testing.T) {
	forTypes(t, elem.Float64, quantiles[float64], quantiles[float32], quantiles[mat.Float16], quantiles[mat.BFloat16])
}

func quantiles[T mat.Float](r *rig) {
	forSortCases(r, func(what string, a twins[T], axis int) {
		q := []float64{r.Float64(), 1, 0}
		wantSameArray(r, "NaNQuantile "+what, mat.Must(gpu.NaNQuantile(nil, a.device, axis, q...)), mat.Must(order.NaNQuantile(nil, a.host, axis, q...)))
		if a.host.Len() < 1000 {
			wantSameArray(r, "Quantile "+what, mat.Must(gpu.Quantile(nil, a.device, axis, q...)), mat.Must(order.Quantile(nil, a.host, axis, q...)))
			wantSameArray(r, "Median "+what, mat.Must(gpu.Median(nil, a.device, axis)), mat.Must(order.Median(nil, a.host, axis)))
			wantSameArray(r, "NaNMedian "+what, mat.Must(gpu.NaNMedian(nil, a.device, axis)), mat.Must(order.NaNMedian(nil, a.host, axis)))
		}
	})
}

// A groupTwin is a statistic by key on both sides.
type groupTwin[T mat.Element, I mat.Int] struct {
	host    func(*mat.Dense[T], mat.Matrix[T], int, mat.Matrix[I], int, ...scan.Option) (*mat.Dense[T], error)
	device  func(dst, a *gpu.Dense[T], axis int, keys *gpu.Dense[I], groups int, opts ...scan.Option) (*gpu.Dense[T], error)
	own     scan.Option
	isExact bool
}

func groupTwins[T mat.Element, I mat.Int]() map[string]groupTwin[T, I] {
	return map[string]groupTwin[T, I]{
		"SumBy":   {host: group.SumBy[T, I], device: gpu.SumBy[T, I], isExact: elem.KindOf[T]().IsInt()},
		"MaxBy":   {host: group.MaxBy[T, I], device: gpu.MaxBy[T, I], isExact: true},
		"MinBy":   {host: group.MinBy[T, I], device: gpu.MinBy[T, I], isExact: true},
		"FirstBy": {group.FirstBy[T, I], gpu.FirstBy[T, I], scan.Blank(7), true},
		"LastBy":  {group.LastBy[T, I], gpu.LastBy[T, I], scan.Blank(7), true},
	}
}

func floatGroupTwins[T mat.Float, I mat.Int]() map[string]groupTwin[T, I] {
	all := groupTwins[T, I]()
	all["MeanBy"] = groupTwin[T, I]{host: group.MeanBy[T, I], device: gpu.MeanBy[T, I]}
	all["VarBy"] = groupTwin[T, I]{host: group.VarBy[T, I], device: gpu.VarBy[T, I], own: scan.Population()}
	all["StdBy"] = groupTwin[T, I]{host: group.StdBy[T, I], device: gpu.StdBy[T, I], own: scan.Population()}
	all["MedianBy"] = groupTwin[T, I]{host: group.MedianBy[T, I], device: gpu.MedianBy[T, I], isExact: true}
	all["QuantileBy"] = groupTwin[T, I]{
		isExact: true,
		host: func(dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
			return group.QuantileBy(dst, a, axis, keys, groups, 0.3, opts...)
		},
		device: func(dst, a *gpu.Dense[T], axis int, keys *gpu.Dense[I], groups int, opts ...scan.Option) (*gpu.Dense[T], error) {
			return gpu.QuantileBy(dst, a, axis, keys, groups, 0.3, opts...)
		},
	}
	return all
}

func TestGroups(t *testing.T) {
	forTypes(t, elem.Float64, byKey(floatGroupTwins[float64, int64]()), byKey(floatGroupTwins[float32, int32]()), byKey(floatGroupTwins[mat.Float16, int32]()),
		byKey(floatGroupTwins[mat.BFloat16, int64]()), byKey(groupTwins[int32, int64]()), byKey(groupTwins[int64, int32]()))
}

func byKey[T mat.Element, I mat.Int](all map[string]groupTwin[T, I]) func(*rig) {
	return func(r *rig) {
		forCases(r, all, func(r *rig, twin groupTwin[T, I]) {
			for _, c := range sortCases {
				if !r.thinnedOut(4) && r.IntN(2) == 0 {
					twin.check(r, c)
				}
			}
		})
	}
}

func (t groupTwin[T, I]) check(r *rig, c scanCase) {
	groups := []int{1, 7, 300}[r.IntN(3)]
	a := twinsOf[T](r, normal(1, 3).sprinkled(1+r.IntN(2000), math.NaN(), math.Inf(1), 0), r.anyPlacement(), c.shape...)
	keys, skip := twinsOf[I](r, wholeNumbers(0, groups-1), r.anyPlacement(), c.steps()), r.marks(3, [][]int{c.shape, {c.steps()}}[r.IntN(2)]...)
	shared := []scan.Option{scan.SkipNaN(), t.own, {}}[r.IntN(3):]
	onHost, onDevice := append(shared, scan.Skip(skip.host)), append(shared, gpu.Skip(skip.device))
	given := len(onHost) - r.IntN(2)
	got := mat.Must(t.device(nil, a.device, c.axis, keys.device, groups, onDevice[:given]...))
	want, what := mat.Must(t.host(nil, a.host, c.axis, keys.host, groups, onHost[:given]...)), fmt.Sprint(c, " in ", groups)
	if t.isExact {
		wantSameArray(r, what, got, want)
	} else {
		wantWithin(r, what, got, want, tolerance{ulps: map[bool]float64{true: 1024, false: 1}[elem.KindOf[T]() == elem.Float64], scale: 1})
	}
	wantSameArray(r, "BinCount "+what, mat.Must(gpu.BinCount(nil, keys.device, groups)), mat.Must(group.BinCount(nil, keys.host, groups)))
	m := r.marks(2, c.shape...)
	wantSameArray(r, "CountBy "+what, mat.Must(gpu.CountBy(nil, m.device, c.axis, keys.device, groups)), mat.Must(group.CountBy(nil, m.host, c.axis, keys.host, groups)))
}

func TestBadKeysAndEdgesLeaveDstAlone(t *testing.T) {
	d := openDevice(t)
	dst, keys := uploadList(d, 5, 5), uploadList(d, 0, 2)
	wantFailure(t, failureOf(gpu.SumBy(dst, keys, 0, keys, 2)), mat.ErrIndex, "index 2 at [1]")
	wantFailure(t, failureOf(gpu.BinCount(dst, keys, 2)), mat.ErrIndex, "index 2 at [1]")
	wantFailure(t, failureOf(gpu.SumBy(nil, keys, 0, keys, math.MaxInt)), mat.ErrTooLarge, "above the limit")
	wantFailure(t, failureOf(gpu.Histogram(dst, keys, mat.Must(gpu.Upload(d, mat.Vector([]float64{0, 1, math.NaN()}))))), mat.ErrArgument, "edges 1 and 2")
	wantElements(t, dst, 5, 5)
}

func TestSortsSurviveAFullDevice(t *testing.T) {
	const n = 2100
	d := openSmallDevice(t, mebibyte)
	a, keys := mat.Must(gpu.Zeros[mat.Float16](d, n, 1)), mat.Must(gpu.Zeros[int32](d, n))
	for room := int64(16 << 10); room < 128<<10; room += 6 << 10 {
		wantSuccess(t, d.Trim())
		cudatest.LimitMemory(t, room)
		_, _, _, unique := gpu.Unique(a)
		_, _, top := gpu.TopK(nil, nil, a, 0, 2)
		for _, err := range []error{
			unique, top, failureOf(gpu.RankData(nil, a, 0, order.Consecutive)), failureOf(gpu.Median(nil, a, 0)),
			failureOf(gpu.VarBy(nil, a, 0, keys, 3)), failureOf(gpu.MedianBy(nil, a, 0, keys, 3)),
		} {
			if err != nil && !errors.Is(err, gpu.ErrOutOfMemory) {
				t.Fatalf("with %d bytes: %v", room, err)
			}
		}
	}
}
