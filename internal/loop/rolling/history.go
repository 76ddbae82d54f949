package rolling

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

// A history is a Carry's other form: the last segment's inputs, from the start of the last whole run,
// or by Times from that of the window before the last turn.
// To roll over those again in vectors, or to feed on from them, is quicker than to take each lane through a queue.
type history struct {
	of          [skip][]uint64 // a row for each step, of each input and of the outputs
	steps, room int
	times       []int64 // rising in the order of travel
	feed        *feed   // nil unless it has taken every step
}

func (h history) clone() history {
	for i := range h.of {
		h.of[i] = slices.Clone(h.of[i])
	}
	h.times, h.feed = slices.Clone(h.times), nil
	return h
}

// keepsHistory reports whether that form suits a piece. Once one does not, the queues take over for good.
func (j *Job) keepsHistory() bool {
	// A queue's time for a lane, and for each of its steps, is that of rolling so many steps in vectors.
	perLane, perStep := 64, 4
	if j.Family.IsQuantile() {
		perLane, perStep = 16, 2
	}
	const fewestLanes, fewestElements = 16, 1024 // either repays the further calls
	// A history has NaN for what is skipped.
	tellsSkipsApart := j.Skip != nil && !j.Has(op.SkipNaN) && (!j.needsNoNaNCount() || j.Has(op.KeepGaps))
	if tellsSkipsApart || !j.sharesRestarts() || j.Has(op.Times) && j.Restart != nil {
		return false
	}
	isWorthRolling := j.heldLength() <= int64(perLane+perStep*j.steps.Len) && (j.Carry.laneCount >= fewestLanes || j.Dst.Len() >= fewestElements)
	return j.canBeFed() || isWorthRolling && (!j.Has(op.Times) || j.Family.Slides())
}

// heldLength returns that of a window or, by Times, of the history, which has one or two.
func (j *Job) heldLength() int64 {
	if j.Has(op.Times) {
		return int64(j.Carry.history.steps)
	}
	return j.Length
}

// runAfterHistory takes the head of a piece together with the history. The rest is a job of its own, which
// starts at a restart or a run before the head's end, and so has the same runs as one call would.
func (j *Job) runAfterHistory() {
	h, n, run := &j.Carry.history, j.steps.Len, j.length()
	firstEnd, age := n, h.steps+n
	for end := range j.segmentEnds(0, 0, n) {
		if end < n {
			firstEnd, age = min(firstEnd, end), n-end
		}
	}
	rest := min(firstEnd, (run-h.steps%run)%run)
	head := min(firstEnd, rest+run)
	if head == n || j.Dst.Len() <= tile.Staged {
		rest, head = firstEnd, firstEnd
	}
	j.runInTwo(head, rest, min(age, run+age%run))
}

// runDurationsAfterHistory is runAfterHistory by Times. The rest starts with the window before a turn.
func (j *Job) runDurationsAfterHistory() {
	h, n := &j.Carry.history, j.steps.Len
	h.times = j.appendRising(h.times, j.Times)
	rest, head, oldest := n, n, 0
	for t := range j.turns(h.times, nil) {
		oldest = j.windowBefore(h.times, t).Lo
		if head == n && oldest >= h.steps && j.Dst.Len() > tile.Staged {
			rest, head = oldest-h.steps, t.step-h.steps
		}
	}
	j.runInTwo(head, rest, len(h.times)-oldest)
	h.times = slices.Delete(h.times, 0, oldest)
}

// runInTwo takes the steps from rest on by themselves, and then those before head with the history, which keeps so many.
func (j *Job) runInTwo(head, rest, kept int) {
	h, n := &j.Carry.history, j.steps.Len
	if rest < n {
		j.detachInputs(false)
		j.within(rest, n).Run()
	}
	if head > 0 {
		j.runWithHistory(head)
	}
	if head == n {
		j.moveHistory(kept, h.room)
	} else {
		h.steps, h.feed = 0, nil
		j.remember(n-kept, n)
	}
}

// runWithHistory adds the first so many steps of the piece to it, and gives their outputs.
func (j *Job) runWithHistory(steps int) {
	h, rolledPerFed := &j.Carry.history, 4 // steps, in the same time
	if j.Family.IsQuantile() || isa.Active == isa.Go {
		rolledPerFed = 1
	}
	if h.feed == nil { // it must first catch up, so it should last
		rolledPerFed *= 2
	}
	j.remember(0, steps)
	first := 0 // of the outputs
	if j.canBeFed() && rolledPerFed*steps <= h.steps {
		j.runFeed(steps)
	} else {
		first, h.feed = h.steps-steps, nil
		j.overHistory(nil).Run()
	}
	if rows := j.plainRows(dst, 0, steps); rows != nil {
		copy(rows, j.rowsOf(h, dst, first, first+steps))
		return
	}
	out, results := j.stepsOf(j.Dst, 0, steps), j.historyOf(dst, first, first+steps)
	elementwise.Copy(&out, &results)
}

// queueHistory leaves the queues as if they had taken all that the history stands for.
func (j *Job) queueHistory() {
	c := j.Carry
	c.lanes = make([]lane, c.laneCount)
	if c.history.steps > 0 {
		j.overHistory(c).Run()
	}
	c.history = history{}
}

// remember appends some steps of the inputs to the history.
func (j *Job) remember(from, to int) {
	h := &j.Carry.history
	steps := h.steps + to - from
	if steps > h.room {
		j.moveHistory(h.steps, j.roomFor(steps))
	}
	for i := x; i < skip && j.views[i] != nil; i++ {
		if in := j.plainRows(i, from, to); in != nil && j.Skip == nil {
			copy(j.rowsOf(h, i, h.steps, steps), in)
			continue
		}
		rows, in := j.historyOf(i, h.steps, steps), j.stepsOf(j.views[i], from, to)
		elementwise.Copy(&rows, &in)
		if i == x && j.Skip != nil {
			marks, absent, present := j.stepsOf(j.Skip, from, to), array.Scalar(elem.Int64, elem.Int(int64(j.absent()))), rows
			absent.Kind = j.wide()
			elementwise.Map(logic.Where(j.wide()), &rows, &marks, &absent, &present)
		}
	}
	h.steps = steps
}

// roomFor returns that of a history which has outgrown its own. By count it seldom passes two runs.
func (j *Job) roomFor(steps int) int {
	if j.Has(op.Times) {
		return steps + steps/2
	}
	return max(steps, 2*min(steps, j.length()))
}

// moveHistory leaves only so many of its last steps, in room for so many.
func (j *Job) moveHistory(steps, room int) {
	h := &j.Carry.history
	old := *h
	h.steps, h.room = steps, room
	if h.feed != nil && steps < old.steps {
		h.feed.forget(old.steps - steps)
	}
	for i := range h.of {
		if room != old.room && j.views[i] != nil {
			h.of[i] = make([]uint64, room*j.Carry.laneCount+window.RowSlack)
		}
		if i != dst && j.views[i] != nil && (room != old.room || steps < old.steps) {
			copy(j.rowsOf(h, i, 0, steps), j.rowsOf(&old, i, old.steps-steps, old.steps))
		}
	}
}

// rowsOf returns some steps of one operand in a history. Under Reverse they go down from its end.
func (j *Job) rowsOf(h *history, operand, from, to int) []uint64 {
	lanes := j.Carry.laneCount
	return h.of[operand][j.lowestAmong(from, to-from, h.room)*lanes:][:(to-from)*lanes]
}

// plainRows returns some steps of an operand of the piece if they lie as a history's do, and else nil.
// That spares a feed's row its views, which take longer than a hundred lanes.
func (j *Job) plainRows(operand, from, to int) []uint64 {
	v, lanes := j.views[operand], j.Carry.laneCount
	if v.Kind != j.wide() || !v.IsFlat() || v.Len() != j.Dst.Len() || layout.StepLen(j.Dst.Shape, j.Axis) != lanes {
		return nil
	}
	return mem.Cast[uint64](v.Data)[j.lowest(from, to-from)*lanes:][:(to-from)*lanes]
}

// historyOf is rowsOf with the axes of the piece.
func (j *Job) historyOf(operand, from, to int) array.View {
	l := layout.RowMajor(layout.WithLength(j.Dst.Shape, j.Axis, 1))
	l.Shape[j.Axis], l.Strides[j.Axis] = to-from, j.Carry.laneCount
	return array.View{Layout: l, Data: mem.Cast[byte](j.rowsOf(&j.Carry.history, operand, from, to)), Kind: j.wide()}
}

// stepsOf returns some steps of an operand of the piece.
func (j *Job) stepsOf(v *array.View, from, to int) array.View {
	l := v.Stretched(j.Dst.Shape)
	l.Shape = layout.WithLength(l.Shape, j.Axis, to-from)
	return v.With(l, j.lowest(from, to-from)*l.Strides[j.Axis])
}

// within returns the job of some steps, as if nothing came before them.
func (j *Job) within(from, to int) *Job {
	part := j.withOperands(j.Axis, nil, func(operand int) array.View { return j.stepsOf(j.views[operand], from, to) }, carried)
	if j.Has(op.Times) {
		part.Times = j.Times[j.lowest(from, to-from):][:to-from]
	}
	return part
}

// overHistory returns the job that has the history for its input.
func (j *Job) overHistory(c *Carry) *Job {
	h, lanes := &j.Carry.history, j.Carry.laneCount
	l := layout.Matrix(h.steps, lanes, lanes, 1)
	over := j.withOperands(0, c, func(operand int) array.View {
		return array.View{Layout: l, Data: mem.Cast[byte](j.rowsOf(h, operand, 0, h.steps)), Kind: j.wide()}
	}, skip)
	if j.Has(op.Times) {
		over.Times = j.rising(h.times[:h.steps]) // which undoes itself
	}
	return over
}

// withOperands returns a job like j, with other views for those of its operands that come before end.
func (j *Job) withOperands(axis int, c *Carry, viewOf func(operand int) array.View, end int) *Job {
	other := &struct {
		Job
		own [carried]array.View
	}{Job: Job{Family: j.Family, Params: j.Params, Extent: j.Extent, Options: j.Options &^ (op.Skip | op.Restart), Axis: axis, Carry: c}}
	for i, v := range [...]**array.View{&other.Dst, &other.X, &other.Y, &other.Skip, &other.Restart} {
		if i < end && j.views[i] != nil {
			other.own[i], *v = viewOf(i), &other.own[i]
		}
	}
	if end > skip {
		other.Options = j.Options
	}
	return &other.Job
}
