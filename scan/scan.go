package scan

import (
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// CumSum returns the running sum along axis. For float64 it equals NumPy's bit
// for bit; narrower floats do not stall, as they run in float64. A NaN stays,
// a leading -0 survives, and integers wrap.
func CumSum[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return values("scan.CumSum", lanes.CumSum, lanes.TreeSum, dst, a, axis, opts)
}

// CumProd returns the running product along axis. Floats run in float64, and
// integers wrap.
func CumProd[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return values("scan.CumProd", lanes.CumProd, lanes.TreeProd, dst, a, axis, opts)
}

// CumMax returns the running maximum along axis. A NaN wins and stays. Of a
// tie, such as -0 and +0, the element met later counts.
func CumMax[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return values("scan.CumMax", lanes.CumMax, nil, dst, a, axis, opts)
}

// CumMin is [CumMax] for the minimum.
func CumMin[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return values("scan.CumMin", lanes.CumMin, nil, dst, a, axis, opts)
}

// CumMaxIndex returns [CumMax] and the position on axis of each maximum: the
// one met later in a tie, which two NaNs are, and -1 while there is none or it
// is the [From] value. Index is a second dst, and may not overlap the first.
func CumMaxIndex[T mat.Element](dst *mat.Dense[T], index *mat.Dense[int64], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], *mat.Dense[int64], error) {
	return positions("scan.CumMaxIndex", lanes.CumMaxIndex, dst, index, a, axis, opts)
}

// CumMinIndex is [CumMaxIndex] for the minimum.
func CumMinIndex[T mat.Element](dst *mat.Dense[T], index *mat.Dense[int64], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], *mat.Dense[int64], error) {
	return positions("scan.CumMinIndex", lanes.CumMinIndex, dst, index, a, axis, opts)
}

// LogCumSumExp returns log(CumSum(exp(a))) along axis, without overflow and
// without losing tiny terms. Leading -Inf gives -Inf, +Inf stays, and NaN comes
// only from NaN. The last bits may differ between layouts and processors.
func LogCumSumExp[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return values("scan.LogCumSumExp", lanes.LogCumSumExp, nil, dst, a, axis, opts)
}

// CumCount returns the running number of marks along axis. With [Restart] it
// measures streaks.
func CumCount(dst *mat.Dense[int64], m *mask.Dense, axis int, opts ...Option) (*mat.Dense[int64], error) {
	c := layout.Check{Op: "scan.CumCount"}
	s := strided.Scan{Src: strided.Operand(&c, "m", m)}
	configure[int64](&c, &s, axis, opts)
	dst = strided.OutputTo(&s.Dst, &c, dst, s.Src.Shape)
	if c.Err == nil {
		s.Count()
	}
	return dst, c.Err
}

// values runs a scan with one result. Tree, if not nil, is its form under Reassociate.
func values[T mat.Element](op string, f, tree *lanes.Family, dst *mat.Dense[T], a mat.Matrix[T], axis int, opts []Option) (*mat.Dense[T], error) {
	c := layout.Check{Op: op}
	var s strided.Scan
	strided.InputTo[mat.Dense[T]](&s.Src, &c, "a", a)
	configure[T](&c, &s, axis, opts)
	dst = strided.OutputTo(&s.Dst, &c, dst, s.Src.Shape)
	if c.Err != nil {
		return nil, c.Err
	}
	if tree != nil && s.WantsTree() {
		f = tree
	}
	s.Run(f.For(s.Src.Kind, s.SkipNaN))
	return dst, nil
}

func positions[T mat.Element](op string, f *lanes.Family, dst *mat.Dense[T], index *mat.Dense[int64], a mat.Matrix[T], axis int, opts []Option) (*mat.Dense[T], *mat.Dense[int64], error) {
	c := layout.Check{Op: op}
	var s strided.Scan
	strided.InputTo[mat.Dense[T]](&s.Src, &c, "a", a)
	configure[T](&c, &s, axis, opts)
	if index != nil {
		c.Dst("index", strided.ViewOf(index).Shape, s.Src.Shape)
	}
	dst = strided.OutputTo(&s.Dst, &c, dst, s.Src.Shape)
	index, indexView := strided.Output(&c, index, s.Src.Shape)
	s.Index = &indexView
	c.Apart(c.Err == nil && s.Dst.Overlaps(s.Index))
	if c.Err != nil {
		return nil, nil, c.Err
	}
	s.Run(f.For(s.Src.Kind, s.SkipNaN))
	return dst, index, nil
}
