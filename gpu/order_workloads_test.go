package gpu_test

import (
	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
)

var eachPass = limit{10, 1.9}

// A pass reads the keys twice and writes them once. Before the passes the keys are made, and after them the results.
func orderWorkloads(w workshop) {
	w.elements /= 8 // each takes many passes
	dst, a, positions := zeros[float32](w), moderate[float32](w), zeros[int64](w)
	w.add("Sort", 8+4*12+8, eachPass, func() error { return failureOf(gpu.Sort(dst, a, 0, order.Ascending)) })
	w.add("ArgSort", 16+4*28+16, eachPass, func() error { return failureOf(gpu.ArgSort(positions, a, 0, order.Ascending)) })
	rows, sorted := mat.Must(a.Reshape(-1, 256)), mat.Must(dst.Reshape(-1, 256))
	w.add("Sort/cols=256", 8+8+8, elaborate, func() error { return failureOf(gpu.Sort(sorted, rows, 1, order.Ascending)) })
	// The tiles are sorted, and then merged in five passes.
	long := mat.Must(moderate[float64](w).Reshape(-1, 1<<16))
	merged := mat.Must(long.Clone())
	w.add("Sort/float64/cols=65536", 16+6*16+16, elaborate, func() error { return failureOf(gpu.Sort(merged, long, 1, order.Ascending)) })

	keys := mat.Must(gpu.Cast[int32](nil, mat.Must(gpu.Abs(nil, mat.Must(gpu.Scale(nil, mat.Must(a.Slice(0, 0, w.elements/256)), 24))))))
	w.add("SumBy/cols=256", 4, readTwice, func() error { return failureOf(gpu.SumBy(nil, rows, 0, keys, 100)) })
	edges := mat.Must(gpu.Arange[float64](w.device, 9))
	w.add("Histogram", 4, elaborate, func() error { return failureOf(gpu.Histogram(nil, a, edges)) })
	list := mat.Must(gpu.Sort(nil, mat.Must(a.Slice(0, 0, 256)), 0, order.Ascending))
	w.add("SearchSorted", 12, elaborate, func() error {
		return failureOf(gpu.SearchSorted(positions, list, a, order.Left))
	})
}
