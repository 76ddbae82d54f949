package grouping

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
)

// BinCount sets dst to how often each key occurs. They are in range.
func BinCount(dst, keys *array.View) {
	store(dst, count(keys, dst.Len(), func(_, run []int64) []int64 { return run }))
}

// Histogram sets dst to the number of elements in each bin. The edges never decrease.
func Histogram(dst, src *array.View, edges []float64) {
	if src.Kind == elem.Int64 {
		store(dst, countBetween(src, integerBounds(edges), len(edges)-1))
	} else { // exact as float64
		store(dst, countBetween(src, floatBounds(edges), len(edges)-1))
	}
}

// floatBounds returns the least value in each bin, and then the least above them all, which NaN is beyond too.
func floatBounds(edges []float64) []float64 {
	last := len(edges) - 1
	if math.IsInf(edges[last], 1) {
		return append(slices.Clip(edges[:last]), math.NaN())
	}
	return append(slices.Clip(edges[:last]), math.Nextafter(edges[last], math.Inf(1)))
}

// integerBounds is floatBounds for int64, and leaves out those above its range.
func integerBounds(edges []float64) (bounds []int64) {
	for i, edge := range edges {
		switch {
		case edge >= 1<<63:
		case edge < -1<<63:
			bounds = append(bounds, math.MinInt64)
		case i < len(edges)-1:
			bounds = append(bounds, int64(math.Ceil(edge)))
		default:
			bounds = append(bounds, int64(math.Floor(edge))+1)
		}
	}
	return bounds
}

func countBetween[T float64 | int64](src *array.View, bounds []T, bins int) []int64 {
	var f sorting.Finder[T]
	f.Prepare(bounds, true, src.Len())
	return count(src, bins+2, func(room []int64, run []T) []int64 {
		f.Find(room, run)
		return room[:len(run)]
	})[1:][:bins]
}

// count returns how often classify gives each of so many classes, for the elements of v.
func count[T float64 | int64](v *array.View, classes int, classify func(room []int64, run []T) []int64) []int64 {
	if v.Len() == 0 {
		return make([]int64, classes)
	}
	const cost, cachedRun = 16, 512
	g := tile.NewGrid(v.Shape, tile.AnyOrder, tile.Staged, &v.Layout)
	// Each worker has counts of its own, which must be few beside its elements.
	d := loop.Apportion(g.Len, min(parallel.Workers(int64(v.Len())*cost), max(1, v.Len()/classes/2)))
	counts := make([][]int64, d.Workers)
	parallel.Each(d.Workers, d.Tasks, func(worker, task int) {
		if counts[worker] == nil {
			counts[worker] = make([]int64, classes)
		}
		var stage tile.Stage
		room := make([]int64, cachedRun)
		stage.Open(v, elem.KindOf[T]())
		for t := range g.Tiles(task*d.Size, min(d.Len, (task+1)*d.Size)) {
			for run := range slices.Chunk(mem.Cast[T](stage.Read(t.Rect(0))), len(room)) {
				tally(counts[worker], classify(room, run))
			}
		}
	})
	counts = slices.DeleteFunc(counts, func(own []int64) bool { return own == nil })
	for _, own := range counts[1:] {
		for class, n := range own {
			counts[0][class] += n
		}
	}
	return counts[0]
}

func tally(counts, classes []int64) {
	for _, class := range classes {
		counts[class]++
	}
}

func store(dst *array.View, counts []int64) {
	elementwise.Copy(dst, &array.View{Layout: layout.RowMajor(dst.Shape), Data: mem.Cast[byte](counts), Kind: elem.Int64})
}
