package sweep

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// A Scratch is one goroutine's memory for any Loop, and its place in the one that is running.
type Scratch struct {
	loop *Loop
	block
	tile       lanes.Tile
	isDoubtful bool // see Loop.Run

	stages      [slots]tile.Stage
	absents     tile.Stage // repeats absent
	absent      [1]uint64  // the element that stands in for skipped ones
	state       mem.Buffer
	subtotals   []mem.Buffer // see total
	chunkTotals mem.Buffer   // see reduceInChunks
	handoff     handoffRoom
	gaps        gapRoom
	present     mem.Buffer          // the first input, without skipped elements
	marks       mem.Buffer          // a bit for each lane
	spareRows   [initial]mem.Buffer // stand in for masks that are missing and outputs that are not wanted
}

// Close implements loop.Scratch.
func (s *Scratch) Close() {
	for slot := range s.stages {
		if s.loop.has[slot] {
			s.stages[slot].Close()
		}
	}
	s.absents.Close()
	if s.loop.keepsGaps {
		s.gaps.close()
	}
	t := &s.tile
	for i := range t.Src {
		t.Src[i].Data = nil
	}
	s.loop, t.Dst.Data, t.Index.Data, t.Restart.Data, t.Skip.Data = nil, nil, nil, nil, nil
}

func (s *Scratch) open(l *Loop, views *[slots]*array.View, b block) {
	s.loop, s.block, s.isDoubtful = l, b, false
	for slot, v := range views {
		if v != nil {
			s.stages[slot].Open(v, l.wanted(slot))
		}
	}
	s.stages[dst].NonTemporal = l.nonTemporal
	if l.fillsSkips {
		v := array.View{Data: mem.Cast[byte](s.absent[:]), Kind: l.op.Stored}
		l.op.Absent().Store(v.Kind, v.Data)
		s.absents.Open(&v, v.Kind)
	}
	if l.keepsGaps {
		s.gaps.open(l.op.Stored, views[skip])
	}
	t := &s.tile
	t.Prepare(&l.op, l.reverse, l.exclusive)
	t.StripSteps, t.Marked, t.IsPlain = l.stripSteps, l.marked, l.isPlain
	t.Adjacent, t.IsApart, t.IsInMemory = l.traversal == across && !l.isApart, l.isApart, l.isDirect[src] && l.isInMemory()
}

// runLanes runs lanes from start to end, for some of the tiles of lanes that
// are numbered through all rectangles.
func (s *Scratch) runLanes(first, end int) {
	l := s.loop
	rectangle, laneTile := first/l.laneTiles, first%l.laneTiles
	for ; first < end; first++ {
		var at layout.Offsets
		lane := laneTile * l.laneTile
		l.outer.Advance(&at, rectangle)
		l.lanes.Advance(&at, lane)
		s.begin(&at, min(l.laneTile, l.lanes.Len-lane))
		if l.op.Reduces {
			s.reduce(&at)
		} else {
			s.advance(&at, 0, l.length, false)
		}
		s.end(&at)
		laneTile++
		if laneTile == l.laneTiles {
			rectangle, laneTile = rectangle+1, 0
		}
	}
}

// perLane returns the tile's part of an operand that has an element for each lane.
func (s *Scratch) perLane(slot int, at *layout.Offsets) tile.Rect {
	return tile.Run(at[slot], s.loop.lanes.Stride[slot], s.tile.Lanes)
}

// begin gives the tile n lanes, with the state that comes before their first step.
func (s *Scratch) begin(at *layout.Offsets, n int) {
	l, t := s.loop, &s.tile
	t.Lanes, t.State = n, l.op.StateIn(&s.state, n)
	if !s.resumes || l.carriedParts < l.op.Parts {
		t.Clear()
	}
	switch {
	case s.resumes:
		s.takeCarried(at)
	case l.has[initial] && !l.op.Reduces:
		s.takeInitial(at)
	}
}

func (s *Scratch) takeInitial(at *layout.Offsets) {
	op, t := &s.loop.op, &s.tile
	values, first := s.stages[initial].Read(s.perLane(initial, at)), t.State.Bytes(0)
	if !op.SkipNaN {
		copy(first, values)
		return
	}
	isNaN := s.marks.Take(elem.Bit.Bytes(t.Lanes))
	logic.IsNaN.For(op.Running).Run(isNaN, values, nil, nil, t.Lanes)
	logic.Where(op.Running).Run(first, isNaN, first, values, t.Lanes)
}

// end does what is to be done with the tile's state after its last step.
func (s *Scratch) end(at *layout.Offsets) {
	l, t := s.loop, &s.tile
	if l.has[carried] {
		if l.carriedParts < l.op.Parts {
			l.op.Finish(&l.op, t.State, t.Lanes, s.position+int64(l.length))
		}
		s.handBack(at)
	}
	if l.op.Reduces && s.hasDst {
		s.writeResults(at)
	}
}

// advance runs the tile's lanes through some steps, counted in the order of
// travel. With discard, a scan finds only its state.
func (s *Scratch) advance(at *layout.Offsets, from, to int, discard bool) {
	l, t := s.loop, &s.tile
	t.Discard, t.NonTemporal = discard, l.nonTemporal && !discard
	for t.Follows = false; from < to; t.Follows = true {
		corner, step := *at, from
		if len(l.more) > 0 {
			l.more.Advance(&corner, from/l.steps.Len)
			step %= l.steps.Len
			if runs := l.packedRuns(from, to); runs > 1 {
				s.runPacked(&corner, runs)
				from += t.Steps
				continue
			}
		}
		t.Steps, t.Position = min(l.stepTile, to-from, l.steps.Len-step), s.position+int64(step)
		if l.endsTilesAtRestarts {
			t.Steps = s.enterSegment(step, t.Steps)
		}
		if l.reverse {
			t.Position, step = int64(l.steps.Len-1-step), l.steps.Len-step-t.Steps
		}
		l.steps.Advance(&corner, step)
		s.runTile(&corner)
		from += t.Steps
	}
}

// runPacked takes several short runs of a lone lane's steps as one.
func (s *Scratch) runPacked(at *layout.Offsets, runs int) {
	l, t := s.loop, &s.tile
	t.Steps = runs * l.steps.Len
	for i := range 1 + l.op.MoreInputs {
		slot := slotOfInput(i)
		part := tile.RectOf(at[slot], l.more[len(l.more)-1].Stride[slot], l.steps.Stride[slot], runs, l.steps.Len)
		s.pointAtStaged(&t.Src[i], s.stages[slot].Read(part))
	}
	t.Along()
}

// runTile runs the kernel on the tile, whose lowest element is at the given offsets.
func (s *Scratch) runTile(at *layout.Offsets) {
	l, t := s.loop, &s.tile
	if l.fillsSkips {
		s.pointAtStaged(&t.Src[0], s.withoutSkipped(at))
	} else {
		s.pointAtInput(&t.Src[0], src, at)
	}
	for i := 1; i <= l.op.MoreInputs; i++ {
		s.pointAtInput(&t.Src[i], slotOfInput(i), at)
	}
	if l.marked {
		s.pointAtInput(&t.Restart, restart, at)
		if l.op.ReadsSkip {
			s.pointAtInput(&t.Skip, skip, at)
		}
	}
	if l.has[dst] {
		s.pointAtOutput(&t.Dst, dst, at)
	}
	if l.has[index] {
		s.pointAtOutput(&t.Index, index, at)
	}
	var gaps []byte
	if l.keepsGaps && !t.Discard {
		gaps = s.findGaps(at) // before the kernel overwrites an input
	}
	switch l.traversal {
	case along:
		t.Along()
	case endToEnd:
		t.EndToEnd()
	default:
		t.Across()
	}
	if gaps != nil {
		s.markGaps(gaps)
	}
	s.flush(dst, at, &t.Dst)
	s.flush(index, at, &t.Index)
}
