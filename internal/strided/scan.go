package strided

import (
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/scanopt"
)

// A Scan is the arguments of a cumulative operation, already checked. The
// outputs have Src's shape, and the optional inputs broadcast to it.
type Scan struct {
	scanopt.Flags
	Axis                       int
	Src, Dst                   View
	Index, Skip, Restart, From *View // may be nil
}

// Run carries the scan out with op.
func (a *Scan) Run(op *lanes.Op) {
	if a.Src.Len() == 0 {
		return
	}
	inPlace := a.detach()
	if a.isSmall(op) {
		a.runSmall(op)
		return
	}
	s := newSweeper(op)
	var layouts [layout.MaxOperands]*layout.Layout
	for operand, v := range [...]*View{src: &a.Src, dst: &a.Dst, index: a.Index, skip: a.Skip, restart: a.Restart, edge: a.From} {
		if v != nil {
			s.views[operand], layouts[operand] = *v, &v.Layout
		}
	}
	s.flags, s.marked = a.Flags, a.Restart != nil || a.Skip != nil && op.Indexed
	s.overwrites, s.streams = inPlace, !inPlace && shouldStream(&a.Dst)
	s.steps.Len = 1
	if len(a.Src.Shape) > 0 {
		s.steps = layout.LoopOf(a.Src.Shape, a.Axis, layouts[:]...)
	}
	s.pickLanes(layout.NestOf(s.loops[0][:], a.Src.Shape, 1<<a.Axis, layouts[:]...).InStorageOrder(dst).Merged())
	s.runAndRelease()
}

// detach copies the inputs that the outputs would overwrite too soon.
func (a *Scan) detach() (inPlace bool) {
	for _, out := range [...]*View{&a.Dst, a.Index} {
		if out == nil {
			continue
		}
		inPlace = a.Src.detachUnlessSame(out) || inPlace
		if a.From != nil {
			a.From.Detach(out)
		}
	}
	return inPlace
}

// treeAbove is the length from which a tree beats the plain loop.
const treeAbove = 32

// WantsTree reports whether Reassociate applies: to few long rows of floats.
// Other shapes fill the vectors with lanes.
func (a *Scan) WantsTree() bool {
	shape := a.Src.Shape
	return a.Reassociate && !a.Src.Kind.IsInt() && a.Restart == nil && len(shape) > 0 &&
		shape[a.Axis] >= treeAbove && layout.Len(shape[a.Axis+1:]) == 1 && layout.Len(shape[:a.Axis]) < fewLanes
}
