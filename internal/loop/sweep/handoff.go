package sweep

import (
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// Threads share the same few long lanes by taking chunks of their steps in
// turn. A worker goes over its chunk twice, the second time in cache, and only
// the merge in between has to wait for the chunk before:
//
//	worker A:  total 0 │ merge │ write 0     total 2 │ merge │ write 2
//	worker B:    total 1   wait │ merge │ write 1     total 3   wait │ merge …
//
// This is the chained scan of Merrill and Garland (2016). A scan that may not be
// cut has no total: it advances the carry itself, and shares only the writing.
// One that forgets its past starts each chunk from a guess instead.

// A handoff passes the carry, the state after the chunks so far, from each chunk to the next.
type handoff struct {
	turn  parallel.Turn
	carry lanes.State
	at    layout.Offsets
}

// handoffRoom holds the states that a scan in chunks needs.
type handoffRoom struct{ carry, total, guess, lastCarry mem.Buffer }

// A chunkWorker is one goroutine's part in a handoff.
type chunkWorker struct {
	*Scratch
	shared          *handoff
	chunk, from, to int
	lastChunk       int         // the one that it had before
	lastCarry       lanes.State // what it passed on then
	parks           int         // how many chunks in a row it has had to park for
}

// patience is how many times in a row a helper parks before it leaves. Cores
// are then scarce, and every turn would go through the scheduler.
const patience = 4

func (t *team) scanInChunks(at layout.Offsets) {
	op, n, chunks := &t.op, t.lanes.Len, layout.CeilDiv(t.length, t.chunkSteps)
	shared := &handoff{at: at, carry: op.StateIn(&t.own.handoff.carry, n)}
	maySpeculate := op.Picks() && !t.inPlace
	t.run(t.workers, chunks, func(s *Scratch, q *parallel.Queue, isCaller bool) {
		w := chunkWorker{Scratch: s, shared: shared, lastCarry: op.StateIn(&s.handoff.lastCarry, n)}
		s.tile.Lanes = n
		isSteady := false
		for w.chunk = range q.Tasks {
			w.from, w.to = w.chunk*t.chunkSteps, min(t.length, (w.chunk+1)*t.chunkSteps)
			isWritten := false
			if maySpeculate && isSteady {
				isWritten = w.speculate()
			}
			switch {
			case t.warmUp > 0:
				w.runFromGuess()
			case !isWritten:
				isSteady = w.runTwice()
			}
			if w.to == t.length {
				s.end(&shared.at)
			}
			if w.parks >= patience && !isCaller {
				return
			}
		}
	})
}

// runTwice takes the chunk as the diagram shows. It reports whether the carry is
// steady: other workers' chunks came between, and left it as this one passed it on.
func (w *chunkWorker) runTwice() (isSteady bool) {
	l, t, at, carry := w.loop, &w.tile, &w.shared.at, w.shared.carry
	op, isLast := &l.op, w.to == l.length
	total := op.StateIn(&w.handoff.total, t.Lanes)
	if !isLast && op.Split() != lanes.Nowhere {
		t.State = total
		t.Clear()
		w.advance(at, w.from, w.to, true)
	}

	w.wait()
	if w.chunk == 0 {
		w.begin(at, t.Lanes)
		copy(carry.Data, t.State.Data)
	}
	isSteady = w.chunk > w.lastChunk+1 && op.SameState(carry, w.lastCarry, t.Lanes)
	before := op.StateIn(&w.state, t.Lanes)
	copy(before.Data, carry.Data)
	switch {
	case isLast:
	case op.Split() == lanes.Nowhere:
		t.State = carry
		w.advance(at, w.from, w.to, true)
	default:
		op.Merge(op, carry, total, t.Lanes)
	}
	w.passOn()

	// Writing overlaps with reading the chunk that this worker will likely get next.
	t.State, t.Ahead = before, int(t.Direction)*l.workers*l.chunkSteps*op.Stored.Size()
	w.advance(at, w.from, w.to, false)
	return isSteady
}

// speculate writes the chunk in one pass, from the carry that this worker last
// passed on. That is right if the chunks between set no record, as is usual for
// a running extreme. If they did, it returns false and leaves the turn untaken.
func (w *chunkWorker) speculate() (wasRight bool) {
	l, t, carry := w.loop, &w.tile, w.shared.carry
	t.Prepare(&l.op, l.reverse, l.exclusive)
	copy(t.State.Data, w.lastCarry.Data)
	w.advance(&w.shared.at, w.from, w.to, false)
	w.wait()
	if !l.op.SameState(carry, w.lastCarry, t.Lanes) {
		return false
	}
	copy(carry.Data, t.State.Data)
	w.passOn()
	return true
}

// runFromGuess writes the chunk from the state that a warm-up leaves, and again from the carry if that was wrong.
func (w *chunkWorker) runFromGuess() {
	l, t, at, carry := w.loop, &w.tile, &w.shared.at, w.shared.carry
	op, guess := &l.op, l.op.StateIn(&w.handoff.guess, t.Lanes)
	if w.chunk == 0 {
		w.begin(at, t.Lanes)
	} else {
		t.State = op.StateIn(&w.state, t.Lanes)
		t.Clear()
		w.advance(at, w.from-l.warmUp, w.from, true)
		copy(guess.Data, t.State.Data)
	}
	w.advance(at, w.from, w.to, false)
	w.wait()
	if w.chunk > 0 {
		isRight := op.Guessing.Adopt(op, carry, guess, t.State, t.Lanes)
		copy(t.State.Data, carry.Data)
		if !isRight {
			w.advance(at, w.from, w.to, false)
		}
	}
	copy(carry.Data, t.State.Data)
	w.passOn()
}

func (w *chunkWorker) wait() {
	parked := w.shared.turn.Wait(w.chunk)
	if parked {
		w.parks++
	} else {
		w.parks = 0
	}
}

func (w *chunkWorker) passOn() {
	copy(w.lastCarry.Data, w.shared.carry.Data)
	w.lastChunk = w.chunk
	w.shared.turn.Done()
}
