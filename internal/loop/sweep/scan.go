package sweep

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
)

// A Course is the way that a scan travels.
type Course struct {
	Axis               int
	Reverse, Exclusive bool
	KeepGaps           bool // the output of an absent element is NaN
}

// Scan carries a whole scan out. The inputs may overlap the outputs. Position is as for Loop.Run.
func Scan(op lanes.Op, course Course, o *Operands, position int64) {
	if o.Src[0].Len() == 0 && (o.Carry == nil || o.Carry.parts.Len() == 0) {
		return
	}
	inPlace := o.detachFrom(o.Dst)
	if o.Index != nil {
		isIndex := o.detachFrom(o.Index)
		inPlace = inPlace || isIndex
	}
	if o.isSegmented(&op, course.Axis) {
		scanSegments(op, course, o, inPlace)
	} else {
		scanLanes(op, course, loop.PolicyFor(o.Dst, inPlace), o, position, inPlace)
	}
}

func scanLanes(op lanes.Op, course Course, p loop.Policy, o *Operands, position int64, inPlace bool) {
	c := calls.Get()
	c.PrepareScan(op, course, p, o, inPlace)
	c.Run(&c.scratch, o, position)
	calls.Put(c)
}

// detachFrom copies the inputs that writing out would overwrite too soon, and
// reports whether one of them is exactly out.
func (o *Operands) detachFrom(out *array.View) (inPlace bool) {
	for _, in := range &o.Src {
		if in != nil {
			isOut := elementwise.DetachUnlessSame(in, out)
			inPlace = inPlace || isOut
		}
	}
	if o.From != nil {
		elementwise.Detach(o.From, out)
	}
	return inPlace
}

// PrepareScan plans a scan of operands like these, which have lanes but may have
// no steps. InPlace says that an input may be an output when it runs.
func (l *Loop) PrepareScan(op lanes.Op, course Course, p loop.Policy, o *Operands, inPlace bool) {
	layouts := l.begin(op, o)
	l.reverse, l.exclusive, l.inPlace = course.Reverse, course.Exclusive, inPlace
	l.keepsGaps = course.KeepGaps && (o.Skip != nil || op.SkipNaN)
	shape := o.Src[0].Shape
	l.steps.Len = 1
	if len(shape) > 0 {
		l.steps = layout.LoopOf(shape, course.Axis, layouts[:]...)
	}
	l.length, l.steps.Len = l.steps.Len, max(1, l.steps.Len)
	l.pickLanes(layout.NestOf(l.outerRoom[:], shape, 1<<course.Axis, layouts[:]...).InStorageOrder(dst).Merged())
	l.sharesRestarts = o.canTakeSegmentsUnmarked(&op, course.Axis)
	l.endsTilesAtRestarts = l.sharesRestarts && (o.Skip == nil || l.fillsSkips) && l.repaysEndingTilesAt(o.Restart)
	l.marked = o.Restart != nil && !l.endsTilesAtRestarts || o.Skip != nil && !l.fillsSkips
	l.finishPlan(p)
}

// treeFrom is the length from which a tree beats the plain loop.
const treeFrom = 32

// GainsFromTree reports whether a tree speeds up a scan that never restarts: it has
// few long rows of floats. Other shapes fill the vectors with lanes.
func GainsFromTree(k elem.Kind, axis int, shape []int) bool {
	return !k.IsInt() && len(shape) > 0 &&
		shape[axis] >= treeFrom && layout.Len(shape[axis+1:]) == 1 && layout.Len(shape[:axis]) < fewLanes
}
