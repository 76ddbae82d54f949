package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/op"
)

// needsNoNaNCount reports whether it is enough to know that a number is missing, as a Roller does of a NaN.
func (j *Job) needsNoNaNCount() bool {
	return !j.isFloat() || j.Has(op.SkipNaN) || !j.Has(op.Times) && j.MinCount >= j.Length
}

// findSpoilt marks the outputs whose windows have a present NaN, if they need that and there is any.
// It is a rolling sum of the marks of those, for which it borrows the result.
func (j *Job) findSpoilt() *array.View {
	if j.needsNoNaNCount() || !hasNaN(j.X) && !hasNaN(j.Y) {
		return nil
	}
	marks, params, zero := j.findNaN(), *j.Params, array.Scalar(j.Dst.Kind, elem.Float(0))
	if j.Skip != nil {
		elementwise.Map(logic.AndNot.For(elem.Bit), &marks, &marks, j.Skip)
	}
	counts := Job{Family: &window.Sum, Params: &params, Extent: j.Extent, Axis: j.Axis, Dst: j.Dst, X: &marks, Restart: j.Restart, Times: j.Times}
	counts.Options, counts.MinCount, params.MinCount = j.Options&^(op.Skip|op.KeepGaps|op.Resume)|op.SkipNaN, 0, 0
	counts.Run()
	elementwise.Map(logic.NotEqual.For(j.Dst.Kind), &marks, j.Dst, &zero)
	return &marks
}

// addNaN gives the outputs of the strips, which take every NaN for absent and keep no gaps, the NaN that they lack.
func (j *Job) addNaN(spoilt *array.View) {
	if spoilt != nil {
		j.blank(*spoilt)
	}
	if j.Has(op.KeepGaps) && j.Skip != nil {
		j.blank(*j.Skip)
	}
	if j.Has(op.KeepGaps) && j.Has(op.SkipNaN) {
		j.blank(j.findNaN())
	}
}

func hasNaN(v *array.View) bool {
	if v == nil {
		return false
	}
	_, found := elementwise.Find(logic.IsNaN.For(v.Kind), v)
	return found
}

// findNaN marks the elements at which either input is NaN.
func (j *Job) findNaN() array.View {
	nans := array.New(elem.Bit, j.Dst.Shape)
	elementwise.Map(logic.IsNaN.For(j.X.Kind), &nans, j.X)
	if j.Y != nil {
		others := array.New(elem.Bit, j.Y.Shape)
		elementwise.Map(logic.IsNaN.For(j.Y.Kind), &others, j.Y)
		elementwise.Map(logic.Or.For(elem.Bit), &nans, &nans, &others)
	}
	return nans
}

// blank makes the marked outputs NaN.
func (j *Job) blank(marks array.View) {
	nan, out := array.Scalar(j.Dst.Kind, elem.Float(math.NaN())), *j.Dst
	elementwise.Map(logic.Where(j.Dst.Kind), j.Dst, &marks, &nan, &out)
}
