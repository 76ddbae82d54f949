package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/mem"
)

// These keep a weighted statistic, not its sums, so that an absent element
// changes only the total weight, and equal elements change nothing else.
var (
	RunningMean = Family{
		Parts: 3, ReadsSkip: true, OnlyAcross: true, FloatSplit: Nowhere, FloatCost: momentCost, vectors: &vectorRunningMean, Guessing: &weightedGuessing,
		Plain: &Plain{elem.Float64: runMeans[float64], elem.Float32: runMeans[float32]}, Shortcut: shareMeanWeights,
	}
	RunningVar = Family{
		Parts: 6, ReadsSkip: true, OnlyAcross: true, FloatSplit: Nowhere, FloatCost: 2 * momentCost, vectors: &vectorRunningVar, Guessing: &weightedGuessing,
		Plain: &Plain{elem.Float64: runSpreads[float64, variance], elem.Float32: runSpreads[float32, variance]}, Shortcut: shareVarWeights,
	}
	RunningStd = Family{
		Parts: 6, ReadsSkip: true, OnlyAcross: true, FloatSplit: Nowhere, FloatCost: 2 * momentCost, vectors: &vectorRunningStd, Guessing: &weightedGuessing,
		Plain: &Plain{elem.Float64: runSpreads[float64, deviation], elem.Float32: runSpreads[float32, deviation]}, Shortcut: rootsAfterward,
	}
)

// momentCost is about twice that of a sum.
const momentCost = 32

// A Weighing is the parameters of those families, in the order in which the assembly reads them.
type Weighing struct {
	Decay, GapDecay float64 // of the earlier weights, at a present and at an absent element
	Entry           float64 // the weight of a new element
	LeastWeight     float64 // of the total: 1 where the weights are scaled to that after each element, and else 0
	MinCount        float64 // at least 1
	// LeastDivisor is 1 for a population's variance, and 0 for a sample's.
	LeastDivisor float64
}

// Params returns w for an Op.
func (w Weighing) Params() Params {
	return Params{w.Decay, w.GapDecay, w.Entry, w.LeastWeight, w.MinCount, w.LeastDivisor}
}

func weighingOf(op *Op) Weighing {
	p := op.Params
	return Weighing{p[0], p[1], p[2], p[3], p[4], p[5]}
}

// shares returns the parts that the earlier elements and a new one have in their total weight, and the next total.
func (w *Weighing) shares(weight float64) (earlier, entering, next float64) {
	aged := float64(weight * w.Decay)
	total := aged + w.Entry
	inverse := 1 / total
	next = total
	if total < w.LeastWeight {
		next = w.LeastWeight
	}
	return float64(aged * inverse), float64(w.Entry * inverse), next
}

func moveMean(start, share, mean, x float64) float64 { return start + math.FMA(-share, mean, share*x) }

func runMeans[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	w, marks := weighingOf(&t.Op), markingOf(t)
	weights, counts, means := Part[float64](t.State, 0), Part[float64](t.State, 1), Part[float64](t.State, 2)
	for ; lane < end; lane++ {
		i, j, weight, count, mean := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), weights[lane], counts[lane], means[lane]
		for step := from; step < to; step, i, j = step+1, i+srcStep, j+dstStep {
			if marks.restartsAt(step, lane) {
				weight, count, mean = 0, 0, 0
			}
			shownCount, shown := count, mean
			if x := float64(src[i]); marks.skipsAt(step, lane) || t.Op.SkipNaN && math.IsNaN(x) {
				weight *= w.GapDecay
			} else {
				var earlier, entering float64
				earlier, entering, weight = w.shares(weight)
				// It moves from the heavier side, so by a share of at most a half, which does not overflow.
				// For an equal element the move is then at most a quarter of an ulp, and changes nothing.
				start, share := mean, entering
				if entering > earlier {
					start, share = x, -earlier
				}
				mean, count = moveMean(start, share, mean, x), count+1
			}
			if t.Exclusive == 0 {
				shownCount, shown = count, mean
			}
			if shownCount < w.MinCount {
				shown = math.NaN()
			}
			dst[j] = T(shown)
		}
		weights[lane], counts[lane], means[lane] = weight, count, mean
	}
}

// A spread is the state of a variance. The mean is kept as its distance from the
// last element, so that an offset costs no digits and an old spike is forgotten.
type spread struct {
	weight, count, last, offset float64
	squares                     float64 // the weighted mean of the squared deviations
	pairs                       float64 // 1 - Σw²/(Σw)², built up without that subtraction
}

func (s *spread) take(w *Weighing, x float64) {
	earlier, entering, weight := w.shares(s.weight)
	s.move(x, earlier, entering)
	s.weight, s.count, s.pairs = weight, s.count+1, nextPairs(s.pairs, earlier, entering)
}

// move is the part of take that depends on the elements.
func (s *spread) move(x, earlier, entering float64) {
	d := x - s.last - s.offset
	moved := float64(earlier * d)
	s.last, s.offset, s.squares = x, -moved, float64(earlier*s.squares)+float64(float64(entering*moved)*d)
}

func nextPairs(pairs, earlier, entering float64) float64 {
	return earlier * (float64(earlier*pairs) + (entering + entering))
}

// divisor returns what makes a variance of the mean of the squares.
func (w *Weighing) divisor(pairs float64) float64 {
	if pairs < w.LeastDivisor {
		return w.LeastDivisor
	}
	return pairs
}

// rootsAfterward is the Shortcut of RunningStd. A lone lane's roots take half its time, but little in vectors.
func rootsAfterward(t *Tile) {
	if t.Lanes > 1 || t.Op.Stored != elem.Float64 || t.Dst.Row != 1 {
		shareWeights(t, &steadyStd)
		return
	}
	own := t.Op.Family
	t.Op.Family = &RunningVar
	shareVarWeights(t)
	t.Op.Family = own
	variances := mem.Cast[byte](row[float64](&t.Dst, 0, 0, t.Steps))
	arith.Sqrt.For(elem.Float64).Run(variances, variances, nil, nil, t.Steps)
}

// What runSpreads shows.
type (
	variance  [0]struct{}
	deviation [1]struct{}
)

func show[Shown variance | deviation](variance float64) float64 {
	if len(*new(Shown)) == len(deviation{}) {
		return math.Sqrt(variance)
	}
	return variance
}

func runSpreads[T float64 | float32, Shown variance | deviation](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	w, marks := weighingOf(&t.Op), markingOf(t)
	for ; lane < end; lane++ {
		part := func(i int) *float64 { return &Part[float64](t.State, i)[lane] }
		i, j, s := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), spread{*part(0), *part(1), *part(2), *part(3), *part(4), *part(5)}
		for step := from; step < to; step, i, j = step+1, i+srcStep, j+dstStep {
			if marks.restartsAt(step, lane) {
				s = spread{}
			}
			count, squares, pairs := s.count, s.squares, s.pairs
			if x := float64(src[i]); marks.skipsAt(step, lane) || t.Op.SkipNaN && math.IsNaN(x) {
				s.weight *= w.GapDecay
			} else {
				s.take(&w, x)
			}
			if t.Exclusive == 0 {
				count, squares, pairs = s.count, s.squares, s.pairs
			}
			shown := show[Shown](squares / w.divisor(pairs))
			if count < w.MinCount {
				shown = math.NaN()
			}
			dst[j] = T(shown)
		}
		*part(0), *part(1), *part(2), *part(3), *part(4), *part(5) = s.weight, s.count, s.last, s.offset, s.squares, s.pairs
	}
}
