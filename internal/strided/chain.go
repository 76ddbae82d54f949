package strided

import (
	"bytes"

	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

const (
	// evenStretch and evenAbove are part of the order that Reassociate
	// promises. A stretch stays in the second-level cache between its two passes.
	evenStretch = 1 << 14
	evenAbove   = 1 << 17
)

// isOrdered reports whether a stretch of a lane can only begin from the state before it.
func (s *sweep) isOrdered() bool { return s.op.Split == lanes.Never }

// stretch returns how many steps a thread should take at a time, or 0 to
// leave each lane to one thread.
func (s *sweep) stretch(workers, rectangles, steps int) int {
	switch shares := rectangles * max(1, s.lanes.Len/s.smallestShare()); {
	case s.has(restart):
	case s.isOrdered() && (shares > 1 || !s.scansRowsInMemory() || s.views[src].Kind.Size() < 8):
		// A second pass pays only where memory sets the pace of a thread that would work alone.
	case s.op.Split == lanes.Evenly:
		if rectangles*s.lanes.Len < fewLanes && steps > evenAbove {
			return evenStretch
		}
	case workers > 1 && s.lanes.Len <= s.laneTile && shares < workers:
		elements := int(parallel.Grain / 64)
		if s.folds {
			elements *= 8 // there is no second pass
		}
		return elements/s.lanes.Len | 63 + 1
	}
	return 0
}

// A relay passes the state of some lanes from each stretch to the next.
type relay struct {
	parallel.Turn
	at                      layout.Offsets
	steps, stretch, workers int
	carry                   [2][]byte
	room                    [2]mem.Buffer
}

// A runner is one thread's part in a relay.
type runner struct {
	*relay
	*walker
	task, from, to int
	previous       int       // the task that it had before
	left           [2][]byte // the state that it passed on then
}

// chain gives stretches of the same lanes to several threads.
func (s *sweep) chain(workers int, at layout.Offsets, steps, stretch int) {
	if s.isOrdered() {
		workers = 2 // more would only wait for their turn
	}
	shared := &relay{at: at, steps: steps, stretch: stretch, workers: workers}
	s.op.Allot(&shared.carry, shared.room[:], s.lanes.Len)
	mayGuess := s.op.Picks && !s.folds && !s.overwrites
	s.parallel(workers, ceilDiv(steps, stretch), func(w *walker, q *parallel.Queue) {
		r, isSettled := runner{relay: shared, walker: w}, false
		s.op.Allot(&r.left, w.buffers[5:], s.lanes.Len)
		for r.task = range q.Tasks {
			r.from, r.to = r.task*stretch, min(steps, (r.task+1)*stretch)
			if !mayGuess || !isSettled || !r.guess() {
				isSettled = r.run()
			}
		}
	})
}

// run finds the stretch's own total, waits for the state before it and passes
// on the state after it. A scan then goes over the stretch again, in cache, to
// write. An ordered scan waits before its first pass, and so shares only the
// writing. It reports whether other threads had left the state alone.
func (r *runner) run() (isSettled bool) {
	s, b := r.plan, &r.block
	r.clear(s.lanes.Len)
	if (s.folds || r.to < r.steps) && !s.isOrdered() {
		r.advance(r.at, r.from, r.to, true)
	}
	total := b.State
	s.op.Allot(&b.State, r.buffers[2:], s.lanes.Len)
	r.Wait(r.task)
	if r.task == 0 {
		r.begin(r.at)
		copyState(r.carry, b.State)
	}
	isSettled = r.task > r.previous+1 && sameState(r.carry, r.left)
	copyState(b.State, r.carry)
	if s.isOrdered() {
		before := b.State
		b.State = r.carry
		r.advance(r.at, r.from, r.to, true)
		b.State = before
	} else {
		s.op.Merge(r.carry, total, s.lanes.Len)
	}
	r.passOn()
	if !s.folds {
		// Writing overlaps with reading the stretch that this thread will likely get next.
		b.Ahead = int(b.Direction) * r.workers * r.stretch * s.op.Stored.Size()
		r.advance(r.at, r.from, r.to, false)
	} else if r.to == r.steps {
		r.finish(r.at, r.carry)
	}
	return isSettled
}

// guess writes the stretch in one pass, as if the other threads' stretches had
// left the state alone, which they mostly do to a running extreme. It reports
// whether they had; if not, the turn is still this stretch's.
func (r *runner) guess() bool {
	r.plan.op.Prepare(&r.block, r.plan.flags.Reverse, r.plan.flags.Exclusive)
	copyState(r.block.State, r.left)
	r.advance(r.at, r.from, r.to, false)
	r.Wait(r.task)
	if !sameState(r.carry, r.left) {
		return false
	}
	copyState(r.carry, r.block.State)
	r.passOn()
	return true
}

func (r *runner) passOn() {
	copyState(r.left, r.carry)
	r.previous = r.task
	r.Done()
}

func sameState(a, b [2][]byte) bool { return bytes.Equal(a[0], b[0]) && bytes.Equal(a[1], b[1]) }

func copyState(to, from [2][]byte) {
	copy(to[0], from[0])
	copy(to[1], from[1])
}
