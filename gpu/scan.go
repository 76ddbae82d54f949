package gpu

import (
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// CumSum returns the running sum along axis, as [scan.CumSum] does. Floats are
// added in float64, in a tree that the layout fixes: the result is the host's
// within rounding, has the same bits on every run, and never steps down if no
// element is negative. A 0 or an absent element repeats the last output. Integers wrap.
func CumSum[T mat.Element](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	return scanValues(&op.CumSum, cumSum, dst, a, axis, opts)
}

// CumProd is [CumSum] for the product. A 1 repeats the last output. Float
// products keep their exponent apart, so one that leaves float64's range comes
// back with later factors, where the host's stays 0 or infinite.
func CumProd[T mat.Element](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	return scanValues(&op.CumProd, kernel{"scan_sum", "cum_prod"}, dst, a, axis, opts)
}

// CumMax returns the running maximum along axis. A NaN wins and stays. Of a
// tie, such as -0 and +0, the element met later counts.
func CumMax[T mat.Element](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	return scanValues(&op.CumMax, cumMax, dst, a, axis, opts)
}

// CumMin is [CumMax] for the minimum.
func CumMin[T mat.Element](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	return scanValues(&op.CumMin, cumMin, dst, a, axis, opts)
}

// CumMaxIndex returns [CumMax] and the position on axis of each maximum, as
// [scan.CumMaxIndex] does. Index is a second dst, and may not overlap the first.
func CumMaxIndex[T mat.Element](dst *Dense[T], index *Dense[int64], a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], *Dense[int64], error) {
	return scanPositions(&op.CumMaxIndex, kernel{"scan_extreme", "cum_max_index"}, dst, index, a, axis, opts)
}

// CumMinIndex is [CumMaxIndex] for the minimum.
func CumMinIndex[T mat.Element](dst *Dense[T], index *Dense[int64], a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], *Dense[int64], error) {
	return scanPositions(&op.CumMinIndex, kernel{"scan_extreme", "cum_min_index"}, dst, index, a, axis, opts)
}

// LogCumSumExp returns log(CumSum(exp(a))) along axis, without overflow and
// without losing tiny terms. Leading -Inf gives -Inf, +Inf stays, and NaN comes
// only from NaN. The result is the host's within rounding.
func LogCumSumExp[T mat.Float](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	return scanValues(&op.LogCumSumExp, kernel{"scan_log", "log_cum_sum_exp"}, dst, a, axis, opts)
}

// CumCount returns the running number of marks along axis. With [Restart] it
// measures streaks.
func CumCount(dst *Dense[int64], m *Mask, axis int, opts ...scan.Option) (*Dense[int64], error) {
	return scanValues(&op.CumCount, cumSum, dst, m, axis, opts)
}

var cumSum, cumMax, cumMin = kernel{"scan_sum", "cum_sum"}, kernel{"scan_extreme", "cum_max"}, kernel{"scan_extreme", "cum_min"}

func scanValues[T mat.Element](d *op.Scan, k kernel, dst *Dense[T], a resident, axis int, opts []scan.Option) (*Dense[T], error) {
	c := begin(d.Name)
	return scanTo(c, k, dst, c.configure(d, c.source(a), axis, opts))
}

// scanTo ends a scan whose arguments have been checked.
func scanTo[T mat.Element](c *call, k kernel, dst *Dense[T], s *scanning) (*Dense[T], error) {
	dst, s.operands[scanDst] = output(c, dst, s.shape())
	c.scan(k, s)
	return finish(c, dst)
}

func scanPositions[T mat.Element](d *op.Scan, k kernel, dst *Dense[T], index *Dense[int64], a *Dense[T], axis int, opts []scan.Option) (*Dense[T], *Dense[int64], error) {
	c := begin(d.Name)
	s := c.configure(d, c.source(a), axis, opts)
	dst, s.operands[scanDst] = output(c, dst, s.shape())
	index, s.operands[scanIndex] = outputNamed(c, "index", index, s.shape())
	if c.Err == nil && s.operands[scanDst].overlaps(s.operands[scanIndex]) {
		d.OutputsOverlap(&c.Check)
	}
	c.scan(k, s)
	if err := c.end(); err != nil {
		return nil, nil, err
	}
	return dst, index, nil
}
