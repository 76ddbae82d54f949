package main

import (
	"github.com/cumulus/cumulus/group"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
	"github.com/cumulus/cumulus/scan"
)

func addOrder[T mat.Element](o *operands[T]) {
	type (
		D = *mat.Dense[T]
		L = *mat.Dense[int64]
		F = *mat.Dense[float64]
		B = *mask.Dense
	)
	list, edges := mat.Must(order.Sort(nil, o.row, 1, order.Ascending)), mat.Vector([]float64{0, 0.99, 1, 300, 999})
	o.visit(into("order.SearchSorted", "", func(dst L) (L, error) { return order.SearchSorted(dst, list, o.a, order.Left) }))
	o.visit(into("group.Histogram", "", func(dst L) (L, error) { return group.Histogram(dst, o.a, edges) }))
	o.visit(into("order.Unique", "", func(L) (L, error) {
		_, inverse, _, err := order.Unique(o.a)
		return inverse, err
	}))
	eachAxis(func(variant string, axis int) {
		o.array("order.Sort", variant, func(dst D) (D, error) { return order.Sort(dst, o.gaps, axis, order.Ascending) })
		o.visit(into("order.ArgSort", variant, func(dst L) (L, error) { return order.ArgSort(dst, o.gaps, axis, order.Descending) }))
		o.visit(into("order.RankData", variant, func(dst F) (F, error) { return order.RankData(dst, o.gaps, axis, order.Average) }))
		o.visit(intoMask("group.Starts", variant, func(dst B) (B, error) { return group.Starts(dst, o.gaps, axis) }))
		o.visit(intoMask("group.Ends", variant, func(dst B) (B, error) { return group.Ends(dst, o.gaps, axis) }))
		for op, f := range map[string]func(D, L, mat.Matrix[T], int, int) (D, L, error){"order.TopK": order.TopK[T], "order.BottomK": order.BottomK[T]} {
			o.visit(into(op, variant, func(index L) (_ L, err error) {
				_, index, err = f(nil, index, o.gaps, axis, min(2, o.gaps.Shape()[axis]))
				return index, err
			}))
		}
	})
	addByKey(o, "group.SumBy", group.SumBy[T, int64])
	addByKey(o, "group.MaxBy", group.MaxBy[T, int64])
	addByKey(o, "group.MinBy", group.MinBy[T, int64])
	addByKey(o, "group.FirstBy", group.FirstBy[T, int64])
	addByKey(o, "group.LastBy", group.LastBy[T, int64])
}

func addQuantiles[T mat.Float](o *operands[T]) {
	type D = *mat.Dense[T]
	o.add("order.Median", order.Median[T])
	eachAxis(func(variant string, axis int) {
		o.array("order.NaNMedian", variant, func(dst D) (D, error) { return order.NaNMedian(dst, o.gaps, axis) })
		o.array("order.Quantile", variant, func(dst D) (D, error) { return order.Quantile(dst, o.a, axis, 0.1, 0.9) })
		o.array("order.NaNQuantile", variant, func(dst D) (D, error) { return order.NaNQuantile(dst, o.gaps, axis, 0.1, 0.9) })
	})
	addByKey(o, "group.MeanBy", group.MeanBy[T, int64])
	addByKey(o, "group.VarBy", group.VarBy[T, int64])
	addByKey(o, "group.StdBy", group.StdBy[T, int64])
	addByKey(o, "group.MedianBy", group.MedianBy[T, int64])
	addByKey(o, "group.QuantileBy", func(dst D, a mat.Matrix[T], axis int, keys mat.Matrix[int64], groups int, opts ...scan.Option) (D, error) {
		return group.QuantileBy(dst, a, axis, keys, groups, 0.3, opts...)
	})
}

// keys returns a list along an axis, and how many groups they have.
func (o *operands[T]) keys(axis int) (*mat.Dense[int64], int) {
	return mat.Must(o.indices.Slice(1-axis, 0, 1)), min(o.rows, o.cols)
}

func addByKey[T mat.Element](o *operands[T], op string, f func(*mat.Dense[T], mat.Matrix[T], int, mat.Matrix[int64], int, ...scan.Option) (*mat.Dense[T], error)) {
	eachAxis(func(variant string, axis int) {
		keys, groups := o.keys(axis)
		o.array(op, variant, func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
			return f(dst, o.gaps, axis, keys, groups, scan.SkipNaN())
		})
	})
}

func addCounts(o *operands[int64]) {
	type L = *mat.Dense[int64]
	eachAxis(func(variant string, axis int) {
		keys, groups := o.keys(axis)
		o.array("group.CountBy", variant, func(dst L) (L, error) { return group.CountBy(dst, o.m, axis, keys, groups) })
		o.array("group.BinCount", variant, func(dst L) (L, error) { return group.BinCount(dst, keys, groups) })
	})
}
