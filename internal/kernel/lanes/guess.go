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

const (
	guessedChunks = 8
	// forgetting, over the share, is enough steps to shrink a difference by 2^80.
	forgetting = 56
)

// guessSteadily takes most of a lone lane from a step on, by a steady family and with the same shares at every step.
// It returns the step that it reaches.
func (t *Tile) guessSteadily(steady *Family, from int, shares stepShares) int {
	if !t.repaysGuessing(from, shares.entering) {
		return from
	}
	lane := *t
	lane.Op.Family, lane.State.Data = steady, t.State.Bytes(steadyPart)
	lane.Src[1] = kernel.Plane{Data: mem.Cast[byte]([]stepShares{shares})}
	return lane.guessChunks(from, shares.entering, false)
}

// guessWithOptions is the LoneLane of a running family.
func guessWithOptions(t *Tile) {
	w, from := weighingOf(t), 0
	if share := 1 - (w.Decay+w.GapDecay)/2; t.repaysGuessing(0, share) {
		// From MinCount on, the count no longer shows.
		for wait := 1; from < t.Steps && Part[float64](t.State, countPart)[0] < w.MinCount; wait *= 2 {
			to := min(t.Steps, from+wait)
			t.acrossAll(from, to)
			from = to
		}
		if t.repaysGuessing(from, share) {
			from = t.guessChunks(from, share, true)
		}
	}
	t.acrossAll(from, t.Steps)
}

// repaysGuessing reports whether t is one lane that is long, from a step on, beside the time to forget so much at each.
func (t *Tile) repaysGuessing(from int, share float64) bool {
	src, dst := &t.Src[0], &t.Dst
	isInPlace := mem.Address(src.Data)+uintptr(8*src.At) == mem.Address(dst.Data)+uintptr(8*dst.At)
	return t.Lanes == 1 && t.Op.Stored == elem.Float64 && isa.IsX86() && !isInPlace && src.Row == dst.Row && float64(t.Steps-from)*share >= 6*forgetting
}

// guessChunks takes most of such a lane, and returns the step that it reaches. A state that
// has a count starts empty but for that, and a steady one from the chunk's first element.
func (t *Tile) guessChunks(from int, share float64, hasCount bool) int {
	const line = 8 // an odd number of those keeps the chunks out of each other's sets of the cache
	head := int(forgetting / share)
	size := (((t.Steps-from-head)/guessedChunks/line - 1) | 1) * line
	chunks := *t
	chunks.State = t.Op.StateAt(make([]byte, t.Op.StateBytes(guessedChunks)), guessedChunks)
	chunks.Src[0].Col, chunks.Dst.Col = size*t.Src[0].Row, size*t.Dst.Row
	chunks.IsApart, chunks.Adjacent, chunks.StripSteps = true, false, t.Steps
	for i := range guessedChunks {
		if hasCount {
			Part[float64](chunks.State, countPart)[i] = Part[float64](t.State, countPart)[0]
		} else {
			Part[float64](chunks.State, 0)[i] = mem.Cast[float64](t.Src[0].Data)[chunks.Src[0].From(from, i).At]
		}
	}
	chunks.across(from, from+head, 0, guessedChunks) // its outputs are all written again
	guesses := State{slices.Clone(chunks.State.Data), chunks.State.Pitch}
	t.acrossAll(from, from+head)
	from += head
	chunks.across(from, from+size, 0, guessedChunks)

	for i := range guessedChunks {
		if hasCount { // it is never forgotten, but only what a chunk adds to it matters
			count, guess := Part[float64](t.State, countPart)[0], &Part[float64](guesses, countPart)[i]
			Part[float64](chunks.State, countPart)[i] += count - *guess
			*guess = count
		}
		if t.Op.SameState(t.State, guesses.from(i), 1) {
			for part := range t.Op.Parts {
				Part[float64](t.State, part)[0] = Part[float64](chunks.State, part)[i]
			}
		} else {
			t.acrossAll(from, from+size)
		}
		from += size
	}
	return from
}

// from returns a state of float64s without the lanes before one.
func (s State) from(lane int) State { return State{s.Data[8*lane:], s.Pitch} }
