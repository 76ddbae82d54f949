package group_test

import (
	"fmt"

	"github.com/cumulus/cumulus/group"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
	"github.com/cumulus/cumulus/scan"
)

// Each shop's total, and each sale's share of it.
func ExampleSumBy() {
	shop, sales := mat.Vector([]int64{900, 17, 900, 17}), mat.Vector([]float64{1, 2, 3, 8})
	shops, keys, _, _ := order.Unique(shop)
	totals := mat.Must(group.SumBy(nil, sales, 0, keys, shops.Len()))
	fmt.Println(shops, totals)
	fmt.Println(mat.Must(mat.DivElem(nil, sales, mat.Must(mat.IndexSelect(nil, totals, 0, keys)))))
	// Output:
	// [ 17 900] [10  4]
	// [0.25  0.2 0.75  0.8]
}

func ExampleHistogram() {
	fmt.Println(mat.Must(group.Histogram(nil, mat.Vector([]int32{0, 1, 1, 2, 5}), mat.Vector([]float64{0, 1, 2}))))
	// Output: [1 3]
}

// A running total for each key, of rows in any order: sort, scan in segments, and put back.
func ExampleStarts() {
	user, spent := mat.Vector([]int64{2, 1, 2, 1, 2}), mat.Vector([]int64{1, 10, 2, 20, 3})
	byUser := mat.Must(order.ArgSort(nil, user, 0, order.Ascending))
	starts := mat.Must(group.Starts(nil, mat.Must(mat.IndexSelect(nil, user, 0, byUser)), 0))
	running := mat.Must(scan.CumSum(nil, mat.Must(mat.IndexSelect(nil, spent, 0, byUser)), 0, scan.Restart(starts)))
	back := mat.Must(order.ArgSort(nil, byUser, 0, order.Ascending))
	fmt.Println(mat.Must(mat.IndexSelect(nil, running, 0, back)))
	// Output: [ 1 10  3 30  6]
}
