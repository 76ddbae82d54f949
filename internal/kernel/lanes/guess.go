package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// A weighted mean forgets where it began, down to its last bit. So one lane can be cut into chunks
// that run side by side, each from a guess that it has had time to forget. A chunk whose guess did
// not come to the very bits that the chunk before it ends in is run again.

const (
	guessedChunks = 8
	// forgetting, over the share, is enough steps to shrink a difference by 2^80.
	forgetting = 56
)

// guessChunks takes most of the steps of a lone lane from "from" on, with one share for
// them all, if that gains time. It returns the step that it reaches.
func (t *Tile) guessChunks(from int, share float64) int {
	warmUp, src, dst := forgetting/share, t.Src[0], t.Dst
	isInPlace := mem.Address(src.Data)+uintptr(8*src.At) == mem.Address(dst.Data)+uintptr(8*dst.At)
	if t.Lanes > 1 || t.Op.Stored != elem.Float64 || !isa.IsX86() || isInPlace || src.Row != dst.Row || float64(t.Steps-from) < 6*warmUp {
		return from
	}
	const line = 8 // an odd number of those keeps the chunks out of each other's sets of the cache
	head := int(warmUp)
	size := (((t.Steps-from-head)/guessedChunks/line - 1) | 1) * line
	t.Src[1] = kernel.Plane{Data: mem.Cast[byte]([]float64{share})}

	var means [guessedChunks]float64
	chunks := *t
	chunks.Op.Family, chunks.State.Data, chunks.IsApart, chunks.Adjacent = &steadyMean, mem.Cast[byte](means[:]), true, false
	chunks.Src[0].Col, chunks.Dst.Col, chunks.StripSteps = size*src.Row, size*dst.Row, t.Steps
	for i := range means {
		means[i] = mem.Cast[float64](src.Data)[chunks.Src[0].From(from, i).At]
	}
	chunks.across(from, from+head, 0, guessedChunks) // its outputs are all written again
	guesses := means
	t.acrossAs(&steadyMean, steadyPart, from, from+head)
	from += head
	chunks.across(from, from+size, 0, guessedChunks)

	mean := &Part[float64](t.State, steadyPart)[0]
	for i, guess := range guesses {
		if math.Float64bits(guess) == math.Float64bits(*mean) {
			*mean = means[i]
		} else {
			t.acrossAs(&steadyMean, steadyPart, from, from+size)
		}
		from += size
	}
	return from
}
