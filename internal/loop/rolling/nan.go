package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// needsNoNaNCount reports whether it is enough to know that a number is missing, as a Roller does of a NaN.
func (j *Job) needsNoNaNCount() bool {
	return !j.isFloat() || j.Has(op.SkipNaN) || !j.Has(op.Times) && j.MinCount >= j.Length
}

// addNaN gives the outputs of the strips, which take every NaN for absent and keep no gaps, the NaN that they lack.
func (j *Job) addNaN() {
	if !j.needsNoNaNCount() && (hasNaN(j.X) || hasNaN(j.Y)) {
		nans := j.findNaN()
		if j.Skip != nil {
			elementwise.Map(logic.AndNot.For(elem.Bit), &nans, &nans, j.Skip)
		}
		j.spread(&nans)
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

func (j *Job) nan() array.View { return array.Scalar(j.Dst.Kind, elem.Float(math.NaN())) }

// blank makes the marked outputs NaN.
func (j *Job) blank(marks array.View) {
	nan, out := j.nan(), *j.Dst
	elementwise.Map(logic.Where(j.Dst.Kind), j.Dst, &marks, &nan, &out)
}

// spread makes NaN of each output whose window has a marked element. It visits no output twice.
func (j *Job) spread(marks *array.View) {
	shape, nan := j.Dst.Shape, j.nan().Data
	steps, width := j.steps.Len, layout.StepLen(shape, j.Axis)
	visited, restarts := make([]int, marks.Len()/steps), layout.RowMajor(shape) // the first has the steps of each lane
	if j.Restart != nil {
		restarts = j.Restart.Stretched(shape)
	}
	for k := range j.marked(mem.Cast[uint64](marks.Data), marks.Len()) {
		position := k / width % steps
		first, own, done := k-position*width, j.placeOf(position, steps), &visited[k/width/steps*width+k%width]
		outputs, cuts := j.Dst.Offset(first), restarts.Offset(first)
		startsSegment := func(step int) bool {
			return j.Restart != nil && kernel.Bit(mem.Cast[uint64](j.Restart.Data), j.Restart.At+cuts+j.placeOf(step, steps)*j.steps.Stride[restart]) != 0
		}
		step := max(own, *done)
		for step > *done && int64(own-step) < j.Ahead && !startsSegment(step) {
			step--
		}
		for ; step < steps && (step <= own || !startsSegment(step)); step++ {
			isReached, isPassed := j.reaches(step, own)
			if isPassed {
				break
			}
			if isReached {
				copy(j.Dst.Data[len(nan)*(outputs+j.placeOf(step, steps)*j.steps.Stride[dst]):], nan)
			}
		}
		*done = step
	}
}

// reaches reports whether the window of a step has an element of its segment, and whether it starts after that.
func (j *Job) reaches(step, element int) (isReached, isPassed bool) {
	if !j.Has(op.Times) {
		age := int64(step - element - j.shift())
		return age >= 0, age >= j.Length
	}
	now, then := j.Times[j.placeOf(step, len(j.Times))], j.Times[j.placeOf(element, len(j.Times))]
	age := uint64(max(now, then) - min(now, then))
	return age > 0 || !j.Has(op.Exclusive), age > uint64(j.duration().Farthest)
}
