package rolling

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// runsLanesAlone reports whether the lanes' windows differ, and each lane repays a job of its own, which can share them out.
func (j *Job) runsLanesAlone() bool {
	const fewestSteps = 384
	switch {
	case j.steps.Len < fewestSteps || j.looksBackAlone():
		return false
	case j.Ahead > 0: // a crowd never cuts a centered segment
		return !j.sharesRestarts() && !j.bundlesWholeLanes() && j.steps.Len > longestCrowded
	}
	return !j.sharesRestarts() || j.Carry != nil && !j.Carry.isAlike(j.Has(op.Times))
}

func (j *Job) runLanesAlone() {
	j.detachInputs(true)
	j.share(j.outer.Len()*j.lanes.Len, j.steps.Len, laneCost, func(_ *worker, task int) {
		at := j.stripOf(stretch{}, task/j.lanes.Len, task%j.lanes.Len, 1).at
		var own *Carry
		if j.Carry != nil {
			own = &Carry{laneCount: 1, lanes: j.Carry.lanes[at[carried]:][:1], params: j.Params}
		}
		lane := j.withOperands(0, own, func(i int) array.View {
			return j.views[i].With(layout.Matrix(j.steps.Len, 1, j.steps.Stride[i], 1), at[i])
		}, carried)
		lane.Times = j.Times
		lane.Run()
	})
}
