package scan

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// CumSum returns the running sum along axis. For float64 it equals NumPy's bit
// for bit; narrower floats do not stall, as they run in float64. A NaN stays,
// a leading -0 survives, and integers wrap.
func CumSum[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Scan("scan", &op.CumSum, &lanes.CumSum, &lanes.TreeSum, dst, a, axis, opts)
}

// CumProd returns the running product along axis. Floats run in float64, and
// integers wrap.
func CumProd[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Scan("scan", &op.CumProd, &lanes.CumProd, &lanes.TreeProd, dst, a, axis, opts)
}

// CumMax returns the running maximum along axis. A NaN wins and stays. Of a
// tie, such as -0 and +0, the element met later counts.
func CumMax[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Scan("scan", &op.CumMax, &lanes.CumMax, nil, dst, a, axis, opts)
}

// CumMin is [CumMax] for the minimum.
func CumMin[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Scan("scan", &op.CumMin, &lanes.CumMin, nil, dst, a, axis, opts)
}

// CumMaxIndex returns [CumMax] and the position on axis of each maximum: the
// one met later in a tie, which two NaNs are, and -1 while there is none or it
// is the [From] value. Index is a second dst, and may not overlap the first.
func CumMaxIndex[T mat.Element](dst *mat.Dense[T], index *mat.Dense[int64], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], *mat.Dense[int64], error) {
	return host.IndexedScan("scan", &op.CumMaxIndex, &lanes.CumMaxIndex, dst, index, a, axis, opts)
}

// CumMinIndex is [CumMaxIndex] for the minimum.
func CumMinIndex[T mat.Element](dst *mat.Dense[T], index *mat.Dense[int64], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], *mat.Dense[int64], error) {
	return host.IndexedScan("scan", &op.CumMinIndex, &lanes.CumMinIndex, dst, index, a, axis, opts)
}

// LogCumSumExp returns log(CumSum(exp(a))) along axis, without overflow and
// without losing tiny terms. Leading -Inf gives -Inf, +Inf stays, and NaN comes
// only from NaN. The last bits may differ between layouts and processors.
func LogCumSumExp[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Scan("scan", &op.LogCumSumExp, &lanes.LogCumSumExp, nil, dst, a, axis, opts)
}

// CumCount returns the running number of marks along axis. With [Restart] it
// measures streaks.
func CumCount(dst *mat.Dense[int64], m *mask.Dense, axis int, opts ...Option) (*mat.Dense[int64], error) {
	return host.CumCount("scan", &op.CumCount, dst, m, axis, opts)
}
