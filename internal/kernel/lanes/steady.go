package lanes

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// Lanes that have had no gap all have one weight. So each step's shares, which take a
// division, are worked out once for them all, and not again when the weight has settled.

// The parts of a state. Those of the steady families begin at steadyPart.
const weightPart, countPart, steadyPart, pairsPart = 0, 1, 2, 5

// These are the running families less their weights. Their second input is a stepShares for each step.
var (
	steadyMean = Family{Parts: 1, vectors: &vectorSteadyMean, Plain: &Plain{elem.Float64: moveMeans[float64], elem.Float32: moveMeans[float32]}}
	steadyVar  = Family{
		Parts: 3, vectors: &vectorSteadyVar, Plain: &Plain{elem.Float64: moveSpreads[float64, variance], elem.Float32: moveSpreads[float32, variance]},
	}
	steadyStd = Family{
		Parts: 3, vectors: &vectorSteadyStd, Plain: &Plain{elem.Float64: moveSpreads[float64, deviation], elem.Float32: moveSpreads[float32, deviation]},
	}
)

// stepShares are in the order in which the assembly reads them.
type stepShares struct{ entering, earlier, divisor float64 }

const sharesOfAStep = 3

func moveMeans[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	shares, shareStep := elements[float64](&t.Src[1])
	for means := Part[float64](t.State, 0); lane < end; lane++ {
		i, j, k, mean := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), place(&t.Src[1], from, 0), means[lane]
		for range to - from {
			mean = moveMean(mean, shares[k], mean, float64(src[i]))
			dst[j], i, j, k = T(mean), i+srcStep, j+dstStep, k+shareStep
		}
		means[lane] = mean
	}
}

func moveSpreads[T float64 | float32, Shown variance | deviation](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	steps := mem.Cast[stepShares](row[float64](&t.Src[1], from, 0, sharesOfAStep*(to-from)))
	for lasts, offsets, squares := Part[float64](t.State, 0), Part[float64](t.State, 1), Part[float64](t.State, 2); lane < end; lane++ {
		i, j, s := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), spread{last: lasts[lane], offset: offsets[lane], squares: squares[lane]}
		for _, shares := range steps {
			s.move(float64(src[i]), shares.earlier, shares.entering)
			dst[j], i, j = T(show[Shown](s.squares/shares.divisor)), i+srcStep, j+dstStep
		}
		lasts[lane], offsets[lane], squares[lane] = s.last, s.offset, s.squares
	}
}

// sharedWeights are the parts of a state that do not depend on the elements. A mean has no pairs, which stay NaN.
type sharedWeights struct{ total, pairs float64 }

func (s sharedWeights) is(other sharedWeights) bool {
	return s.total == other.total && (s.pairs == other.pairs || math.IsNaN(s.pairs) && math.IsNaN(other.pairs))
}

func (s sharedWeights) next(w *Weighing) (sharedWeights, stepShares) {
	earlier, entering, total := w.shares(s.total)
	pairs := nextPairs(s.pairs, earlier, entering)
	return sharedWeights{total, pairs}, stepShares{entering, earlier, w.divisor(pairs)}
}

// A shareTable has the shares of the steps that take the weights from first to last.
type shareTable struct {
	Weighing
	first, last sharedWeights
	shares      []stepShares
}

// longestTable stays in the first cache.
const longestTable = 1024

// shareTables are those of consecutive steps, which the next lanes then find ready.
type shareTables [8]shareTable

func (t *Tile) tableAt(step int) *shareTable {
	if t.shares == nil {
		t.shares = new(shareTables)
	}
	return &t.shares[uint64(t.Position+t.Direction*int64(step))/longestTable%uint64(len(t.shares))]
}

// sharesFrom returns the shares of up to n steps, and the weights after them. It stops where an element would outweigh the earlier ones.
func (s *shareTable) sharesFrom(w Weighing, weights sharedWeights, n int) (shares []stepShares, last sharedWeights) {
	if w == s.Weighing && weights.is(s.first) && (n == len(s.shares) || n < len(s.shares) && s.first.is(s.last)) {
		return s.shares[:n], s.last
	}
	shares = slices.Grow(s.shares[:0], n)[:n]
	first := weights
	for i := range shares {
		next, step := weights.next(&w)
		if step.entering > step.earlier {
			shares = shares[:i]
			break
		}
		shares[i] = step
		if next.is(weights) {
			move.Fill(shares[i:], shares[i])
			break
		}
		weights = next
	}
	*s = shareTable{w, first, weights, shares}
	return shares, weights
}

func shareMeanWeights(t *Tile) { shareWeights(t, &steadyMean) }
func shareVarWeights(t *Tile)  { shareWeights(t, &steadyVar) }

// shareWeights is the Shortcut of a running family that has a steady one.
func shareWeights(t *Tile, steady *Family) {
	part := func(i int) []float64 { return Part[float64](t.State, i)[:t.Lanes] }
	isOne := func(lanes []float64) bool { return len(lanes) < 2 || slices.Equal(lanes[1:], lanes[:len(lanes)-1]) }
	w, totals, counts, pairs := weighingOf(&t.Op), part(weightPart), part(countPart), []float64{math.NaN()}
	isMean := t.Op.Parts <= pairsPart
	if !isMean {
		pairs = part(pairsPart)
	}
	from := 0
	for wait, isShared := 1, isOne(totals) && isOne(counts) && isOne(pairs); isShared && from < t.Steps; {
		weights := sharedWeights{totals[0], pairs[0]}
		next, step := weights.next(&w)
		isRepaid := t.Lanes >= 2*strip || next.is(weights) // a table takes as long as a vector of lanes
		if !isRepaid || step.entering > step.earlier || counts[0]+1 < w.MinCount {
			to := min(t.Steps, from+wait)
			t.acrossAll(from, to)
			from, wait = to, 2*wait
			continue
		}
		if next.is(weights) {
			reached := t.guessSteadily(steady, from, step)
			from, counts[0] = reached, counts[0]+float64(reached-from)
		}
		shares, last := t.tableAt(from).sharesFrom(w, weights, min(longestTable, t.Steps-from))
		t.Src[1] = kernel.Plane{Data: mem.Cast[byte](shares), At: -sharesOfAStep * from, Row: sharesOfAStep}
		t.acrossAs(steady, steadyPart, from, from+len(shares))
		move.Fill(totals, last.total)
		move.Fill(pairs, last.pairs)
		move.Fill(counts, counts[0]+float64(len(shares)))
		from += len(shares)
	}
	t.acrossAll(from, t.Steps)
}
