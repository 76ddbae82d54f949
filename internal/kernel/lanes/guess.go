package lanes

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// An exponentially weighted statistic forgets where it began, down to its last bit. So one lane can be
// cut into chunks that run side by side, each from a guess that it has had time to forget. A chunk whose
// guess did not come to the very bits that the chunk before it ends in is run again.

// A Guessing is what such a family needs for that.
type Guessing struct {
	// WarmUp returns the steps in which an empty state catches up with a lane's. They may be infinitely many.
	WarmUp func(op *Op) float64
	// Adopt moves the state of n lanes to the end of a chunk, if that has run from as good a guess. It reports whether it has.
	Adopt func(op *Op, state, guess, end State, n int) bool

	loneLane func(t *Tile) // runs one lane that has options but no marks
}

var weightedGuessing = Guessing{warmUpWeights, adoptCounted, guessWithOptions}

const (
	guessedChunks = 8
	// forgetting, over the share, is enough steps to shrink a difference by 2^80.
	forgetting = 56
)

// warmUpWeights allows for half of the elements to be absent.
func warmUpWeights(op *Op) float64 {
	w := weighingOf(op)
	return forgetting/(1-(w.Decay+w.GapDecay)/2) + 2*w.MinCount
}

// adoptCounted allows for the count, which is never forgotten, but no longer shows from MinCount on.
func adoptCounted(op *Op, state, guess, end State, n int) bool {
	guessed, ends, fewest := Part[float64](guess, countPart), Part[float64](end, countPart), weighingOf(op).MinCount
	for lane, count := range Part[float64](state, countPart)[:n] {
		if min(count, guessed[lane]) >= fewest {
			guessed[lane], ends[lane] = count, ends[lane]+count-guessed[lane]
		}
	}
	return adopt(op, state, guess, end, n)
}

func adopt(op *Op, state, guess, end State, n int) bool {
	isRight := op.SameState(state, guess, n)
	for part := 0; isRight && part < op.Parts; part++ {
		copy(Part[float64](state, part)[:n], Part[float64](end, part))
	}
	return isRight
}

func guessWithOptions(t *Tile) {
	from := 0
	if warmUp := warmUpWeights(&t.Op); t.canGuess(0, warmUp) {
		from = t.guessChunks(0, int(warmUp))
	}
	t.acrossAll(from, t.Steps)
}

// guessSteadily takes most of a lone lane from a step on, by a steady family and with the same shares at every step.
// It returns the step that it reaches.
func (t *Tile) guessSteadily(steady *Family, from int, shares stepShares) int {
	warmUp := forgetting / shares.entering
	if !t.canGuess(from, warmUp) {
		return from
	}
	lane := *t
	lane.Op.Family, lane.State.Data = steady, t.State.Bytes(steadyPart)
	lane.Src[1] = kernel.Plane{Data: mem.Cast[byte]([]stepShares{shares})}
	return lane.guessChunks(from, int(warmUp))
}

// canGuess reports whether t is one lane that is long beside the warm-up, from a step on.
func (t *Tile) canGuess(from int, warmUp float64) bool {
	src, dst := &t.Src[0], &t.Dst
	isInPlace := mem.Address(src.Data)+uintptr(8*src.At) == mem.Address(dst.Data)+uintptr(8*dst.At)
	return t.Lanes == 1 && t.Op.Stored == elem.Float64 && !isInPlace && src.Row == dst.Row && RepaysGuessing(t.Steps-from, warmUp)
}

// RepaysGuessing reports whether a lone lane's tile of so many steps does, if it is of float64 and not in place.
func RepaysGuessing(steps int, warmUp float64) bool { return isa.IsX86() && float64(steps) >= 6*warmUp }

// guessChunks takes most of such a lane, and returns the step that it reaches.
func (t *Tile) guessChunks(from, warmUp int) int {
	const line = 8 // an odd number of those keeps the chunks out of each other's sets of the cache
	size := (((t.Steps-from-warmUp)/guessedChunks/line - 1) | 1) * line
	chunks := *t
	chunks.State = t.Op.StateAt(make([]byte, t.Op.StateBytes(guessedChunks)), guessedChunks)
	chunks.Src[0].Col, chunks.Dst.Col = size*t.Src[0].Row, size*t.Dst.Row
	chunks.IsApart, chunks.Adjacent, chunks.StripSteps = true, false, t.Steps
	adoptChunk := adopt
	if t.Op.Guessing != nil {
		adoptChunk = t.Op.Guessing.Adopt
	} else { // a steady family has no empty state, but begins with a mean or an element
		for i := range guessedChunks {
			Part[float64](chunks.State, 0)[i] = mem.Cast[float64](t.Src[0].Data)[chunks.Src[0].From(from, i).At]
		}
	}
	chunks.across(from, from+warmUp, 0, guessedChunks) // its outputs are all written again
	guesses := State{slices.Clone(chunks.State.Data), chunks.State.Pitch}
	t.acrossAll(from, from+warmUp)
	from += warmUp
	chunks.across(from, from+size, 0, guessedChunks)

	for i := range guessedChunks {
		ofChunk := func(s State) State { return State{s.Data[elem.Float64.Bytes(i):], s.Pitch} }
		if !adoptChunk(&t.Op, t.State, ofChunk(guesses), ofChunk(chunks.State), 1) {
			t.acrossAll(from, from+size)
		}
		from += size
	}
	return from
}
