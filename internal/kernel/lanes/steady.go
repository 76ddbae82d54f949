package lanes

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// Lanes that have had no gap all have one weight. So each step's share, which takes a
// division, is worked out once for them all, and not again when the weight has settled.

const meanPart = 2

// steadyMean is that part of RunningMean. Its second input is the share of each step.
var steadyMean = Family{
	Parts: 1, vectors: &vectorSteadyMean, Plain: &Plain{elem.Float64: moveMeans[float64], elem.Float32: moveMeans[float32]},
}

func moveMeans[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	means, shares := Part[float64](t.State, 0), row[float64](&t.Src[1], from, 0, to-from)
	for ; lane < end; lane++ {
		i, j, mean := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), means[lane]
		for _, share := range shares {
			mean = moveMean(mean, share, mean, float64(src[i]))
			dst[j], i, j = T(mean), i+srcStep, j+dstStep
		}
		means[lane] = mean
	}
}

// A shareTable has the shares of the steps that take a weight from first to last.
type shareTable struct {
	Weighing
	first, last float64
	shares      []float64
}

// longestTable stays in the first cache.
const longestTable = 1024

// sharesFrom returns the shares of up to n steps, and the weight after them. It stops where an element would outweigh the earlier ones.
func (s *shareTable) sharesFrom(w Weighing, weight float64, n int) (shares []float64, last float64) {
	if w == s.Weighing && weight == s.first && (n == len(s.shares) || n < len(s.shares) && s.first == s.last) {
		return s.shares[:n], s.last
	}
	*s = shareTable{w, weight, weight, slices.Grow(s.shares[:0], n)}
	for len(s.shares) < n {
		earlier, entering, next := w.shares(s.last)
		switch {
		case entering > earlier:
			return s.shares, s.last
		case next == s.last:
			move.Fill(s.shares[len(s.shares):n], entering)
			s.shares = s.shares[:n]
		default:
			s.shares, s.last = append(s.shares, entering), next
		}
	}
	return s.shares, s.last
}

// shareWeights is the Shortcut of RunningMean.
func shareWeights(t *Tile) {
	w, weights, counts := weighingOf(t), Part[float64](t.State, 0)[:t.Lanes], Part[float64](t.State, 1)[:t.Lanes]
	isOneWeight := slices.Equal(weights[1:], weights[:t.Lanes-1]) && slices.Equal(counts[1:], counts[:t.Lanes-1])
	from := 0
	for wait := 1; isOneWeight && from < t.Steps; {
		earlier, entering, next := w.shares(weights[0])
		isRepaid := t.Lanes >= strip || next == weights[0] // a table takes as long as a few lanes
		if !isRepaid || entering > earlier || counts[0]+1 < w.MinCount {
			to := min(t.Steps, from+wait)
			t.acrossAll(from, to)
			from, wait = to, 2*wait
			continue
		}
		if next == weights[0] {
			reached := t.guessChunks(from, entering)
			from, counts[0] = reached, counts[0]+float64(reached-from)
		}
		shares, last := t.shares.sharesFrom(w, weights[0], min(longestTable, t.Steps-from))
		t.Src[1] = kernel.Plane{Data: mem.Cast[byte](shares), At: -from, Row: 1}
		t.acrossAs(&steadyMean, meanPart, from, from+len(shares))
		move.Fill(weights, last)
		move.Fill(counts, counts[0]+float64(len(shares)))
		from += len(shares)
	}
	t.acrossAll(from, t.Steps)
}
