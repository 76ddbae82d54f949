package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/loop/marks"
	"github.com/cumulus/cumulus/internal/op"
)

// Sum is [mat.Sum] or [intmat.Sum].
func (x Array[T]) Sum(axes ...int) Array[T] {
	if elem.KindOf[T]().IsInt() {
		return x.reduce(&op.Sum, &lanes.IntSum, axes)
	}
	return x.reduce(&op.Sum, &lanes.Sum, axes)
}

// Prod is [mat.Prod] or [intmat.Prod].
func (x Array[T]) Prod(axes ...int) Array[T] {
	if elem.KindOf[T]().IsInt() {
		return x.reduce(&op.Prod, &lanes.IntProd, axes)
	}
	return x.reduce(&op.Prod, &lanes.Prod, axes)
}

// Max is [mat.Max] or [intmat.Max].
func (x Array[T]) Max(axes ...int) Array[T] { return x.reduce(&op.Max, &lanes.Max, axes) }

// Min is [mat.Min] or [intmat.Min].
func (x Array[T]) Min(axes ...int) Array[T] { return x.reduce(&op.Min, &lanes.Min, axes) }

// Mean is [mat.Mean].
func (x Array[T]) Mean(axes ...int) Array[T] { return x.reduce(&op.Mean, &lanes.Mean, axes) }

// LogSumExp is [mat.LogSumExp].
func (x Array[T]) LogSumExp(axes ...int) Array[T] {
	return x.reduce(&op.LogSumExp, &lanes.LogSumExp, axes)
}

// NaNSum is [mat.NaNSum].
func (x Array[T]) NaNSum(axes ...int) Array[T] { return x.reduce(&op.NaNSum, &lanes.Sum, axes) }

// NaNMean is [mat.NaNMean].
func (x Array[T]) NaNMean(axes ...int) Array[T] { return x.reduce(&op.NaNMean, &lanes.NaNMean, axes) }

// NaNMax is [mat.NaNMax].
func (x Array[T]) NaNMax(axes ...int) Array[T] { return x.reduce(&op.NaNMax, &lanes.Max, axes) }

// NaNMin is [mat.NaNMin].
func (x Array[T]) NaNMin(axes ...int) Array[T] { return x.reduce(&op.NaNMin, &lanes.Min, axes) }

// Var is [mat.Var].
func (x Array[T]) Var(axes ...int) Array[T] { return x.reduce(&op.Var, &lanes.Var, axes) }

// Std is [mat.Std].
func (x Array[T]) Std(axes ...int) Array[T] { return x.reduce(&op.Std, &lanes.Std, axes) }

// PopVar is [mat.PopVar].
func (x Array[T]) PopVar(axes ...int) Array[T] { return x.reduce(&op.PopVar, &lanes.PopVar, axes) }

// PopStd is [mat.PopStd].
func (x Array[T]) PopStd(axes ...int) Array[T] { return x.reduce(&op.PopStd, &lanes.PopStd, axes) }

// NaNVar is [mat.NaNVar].
func (x Array[T]) NaNVar(axes ...int) Array[T] { return x.reduce(&op.NaNVar, &lanes.Var, axes) }

// NaNStd is [mat.NaNStd].
func (x Array[T]) NaNStd(axes ...int) Array[T] { return x.reduce(&op.NaNStd, &lanes.Std, axes) }

// NaNPopVar is [mat.NaNPopVar].
func (x Array[T]) NaNPopVar(axes ...int) Array[T] {
	return x.reduce(&op.NaNPopVar, &lanes.PopVar, axes)
}

// NaNPopStd is [mat.NaNPopStd].
func (x Array[T]) NaNPopStd(axes ...int) Array[T] {
	return x.reduce(&op.NaNPopStd, &lanes.PopStd, axes)
}

// ArgMax is [mat.ArgMax].
func (x Array[T]) ArgMax(axis int) Array[int64] { return x.search(&op.ArgMax, &lanes.ArgMax, axis) }

// ArgMin is [mat.ArgMin].
func (x Array[T]) ArgMin(axis int) Array[int64] { return x.search(&op.ArgMin, &lanes.ArgMin, axis) }

// NaNArgMax is [mat.NaNArgMax].
func (x Array[T]) NaNArgMax(axis int) Array[int64] {
	return x.search(&op.NaNArgMax, &lanes.ArgMax, axis)
}

// NaNArgMin is [mat.NaNArgMin].
func (x Array[T]) NaNArgMin(axis int) Array[int64] {
	return x.search(&op.NaNArgMin, &lanes.ArgMin, axis)
}

// Count is [mask.Count].
func (m Mask) Count(axes ...int) Array[int64] {
	return arrayOf[int64](m.reduce(&op.Count, marks.Count, arith.Add.For(elem.Int64), axes))
}

// Any is [mask.Any].
func (m Mask) Any(axes ...int) Mask {
	return maskOf(m.reduce(&op.Any, marks.Any, logic.Or.For(elem.Bit), axes))
}

// All is [mask.All].
func (m Mask) All(axes ...int) Mask {
	return maskOf(m.reduce(&op.All, marks.All, logic.And.For(elem.Bit), axes))
}
