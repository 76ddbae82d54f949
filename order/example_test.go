package order_test

import (
	"fmt"
	"math"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
)

func ExampleSort() {
	a := mat.Vector([]float64{3, math.NaN(), 1, 2})
	fmt.Println(mat.Must(order.Sort(nil, a, 0, order.Descending)))
	// Output: [  3   2   1 NaN]
}

// Stable sorts by the minor key and then by the major one sort by both.
func ExampleArgSort_twoKeys() {
	user, day := mat.Vector([]int64{2, 1, 2, 1}), mat.Vector([]int64{9, 8, 3, 5})
	byDay := mat.Must(order.ArgSort(nil, day, 0, order.Ascending))
	byUser := mat.Must(order.ArgSort(nil, mat.Must(mat.IndexSelect(nil, user, 0, byDay)), 0, order.Ascending))
	fmt.Println(mat.Must(mat.IndexSelect(nil, byDay, 0, byUser)))
	// Output: [3 1 2 0]
}

func ExampleTopK() {
	fmt.Println(order.TopK(nil, nil, mat.Vector([]float32{4, 9, 1, 9, 7}), 0, 3))
	// Output: [9 9 7] [1 3 4] <nil>
}

func ExampleRankData() {
	fmt.Println(mat.Must(order.RankData(nil, mat.Vector([]int32{7, 5, 9, 7}), 0, order.Average)))
	// Output: [2.5   1   4 2.5]
}

func ExampleQuantile() {
	fmt.Println(mat.Must(order.Quantile(nil, mat.Vector([]float64{4, 1, 3, 2}), 0, 0.25, 0.5)))
	// Output: [1.75  2.5]
}

// An as-of join gives each trade the last quote at or before its time.
func ExampleSearchSorted_asOfJoin() {
	quoted, quotes := mat.Vector([]int64{10, 20, 30}), mat.Vector([]float64{1.5, 1.6, 1.4})
	traded := mat.Vector([]int64{5, 20, 29, 45})
	earlier := mat.Must(order.SearchSorted(nil, quoted, traded, order.Right))
	orNone := mat.Must(mat.Concat(nil, 0, mat.Vector([]float64{math.NaN()}), quotes))
	fmt.Println(mat.Must(mat.IndexSelect(nil, orNone, 0, earlier)))
	// Output: [NaN 1.6 1.6 1.4]
}

func ExampleUnique() {
	fmt.Println(order.Unique(mat.Vector([]int64{900, 17, 900, 42})))
	// Output: [ 17  42 900] [2 0 2 1] [1 1 2] <nil>
}
