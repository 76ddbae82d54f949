package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/mem"
)

// The variances, which may skip NaN, read each element once. A lane's state is the
// sums of its deviations, and of their squares, from an origin. That starts as the
// first element, so an offset costs no digits and equal elements give exactly 0.
// Between blocks of steps it moves to the mean so far, so that an outlier which
// came first cancels only in a short block.
var (
	Var = Family{
		Parts: scatterParts, Reduces: true, FloatSplit: AtFixedPlaces, Plain: &deviators, PlainAlong: &deviatorsAlong,
		Merge: mergeScatters, Vet: settleNaNs, Finish: finishVariances[ofSample],
		Ordered: &Family{Parts: scatterParts, Reduces: true, FloatSplit: Nowhere, Plain: &shrunkDeviators, Finish: finishShrunk[ofSample]},
	}
	Std = Family{
		Parts: scatterParts, Reduces: true, FloatSplit: AtFixedPlaces, Plain: &deviators, PlainAlong: &deviatorsAlong,
		Merge: mergeScatters, Vet: settleNaNs, Finish: finishVariances[rootOfSample],
		Ordered: &Family{Parts: scatterParts, Reduces: true, FloatSplit: Nowhere, Plain: &shrunkDeviators, Finish: finishShrunk[rootOfSample]},
	}
	PopVar = Family{
		Parts: scatterParts, Reduces: true, FloatSplit: AtFixedPlaces, Plain: &deviators, PlainAlong: &deviatorsAlong,
		Merge: mergeScatters, Vet: settleNaNs, Finish: finishVariances[ofPopulation],
		Ordered: &Family{Parts: scatterParts, Reduces: true, FloatSplit: Nowhere, Plain: &shrunkDeviators, Finish: finishShrunk[ofPopulation]},
	}
	PopStd = Family{
		Parts: scatterParts, Reduces: true, FloatSplit: AtFixedPlaces, Plain: &deviators, PlainAlong: &deviatorsAlong,
		Merge: mergeScatters, Vet: settleNaNs, Finish: finishVariances[rootOfPopulation],
		Ordered: &Family{Parts: scatterParts, Reduces: true, FloatSplit: Nowhere, Plain: &shrunkDeviators, Finish: finishShrunk[rootOfPopulation]},
	}
)

// An estimate is what is made of a lane's sums. Like a rule, it is a type that the compiler resolves.
type (
	ofPopulation     [0]struct{}
	ofSample         [1]struct{}
	rootOfPopulation [2]struct{}
	rootOfSample     [3]struct{}
	estimate         interface {
		ofPopulation | ofSample | rootOfPopulation | rootOfSample
	}
)

func degreesLost[E estimate]() float64 { return float64(len(*new(E)) % 2) }
func takesRoot[E estimate]() bool      { return len(*new(E)) >= len(rootOfPopulation{}) }

// A scatter is one lane's state. Its squares are NaN only if an element was not finite.
type scatter struct{ squares, sum, origin, count float64 }

const scatterParts = 4

// scatters are the states of some lanes.
type scatters struct{ squares, sums, origins, counts []float64 }

func scattersOf(s State, lane, end int) scatters {
	part := func(i int) []float64 { return Part[float64](s, i)[lane:end] }
	return scatters{part(0), part(1), part(2), part(3)}
}

func (s *scatters) at(j int) scatter {
	return scatter{s.squares[j], s.sums[j], s.origins[j], s.counts[j]}
}

func (s *scatters) set(j int, to scatter) {
	s.squares[j], s.sums[j], s.origins[j], s.counts[j] = to.squares, to.sum, to.origin, to.count
}

// about returns the sums about another origin.
func (s scatter) about(origin float64) scatter {
	shift := origin - s.origin
	sum := s.sum - s.count*shift
	return scatter{s.squares - shift*(s.sum+sum), sum, origin, s.count}
}

// centered returns the sums about their mean, unless they have overflowed. There are some.
func (s scatter) centered() scatter {
	if s.squares > maxSquares {
		s.squares = math.Inf(1)
		return s
	}
	return s.about(s.origin + s.sum/s.count)
}

// maxSquares leaves room for what moving the origin adds up on its way.
const maxSquares = 0x1p1020

// plus takes the origin of the side with more elements, which is nearer the mean of both.
func (s scatter) plus(t scatter) scatter {
	if s.count < t.count {
		s, t = t, s
	}
	if t.count == 0 {
		return s
	}
	s, t = s.centered(), t.centered()
	if gap := s.origin - t.origin; s.squares+t.squares+t.count*gap*gap > maxSquares {
		return scatter{math.Inf(1), s.sum + t.sum, s.origin, s.count + t.count}
	}
	t = t.about(s.origin)
	return scatter{s.squares + t.squares, s.sum + t.sum, s.origin, s.count + t.count}
}

func mergeScatters(_ *Op, state, next State, lanes int) {
	s, t := scattersOf(state, 0, lanes), scattersOf(next, 0, lanes)
	for j := range lanes {
		s.set(j, s.at(j).plus(t.at(j)))
	}
}

// settleNaNs empties the lanes that are sure to give NaN, so that only overflows are taken again.
func settleNaNs(state State, lanes int) {
	s := scattersOf(state, 0, lanes)
	for j, squares := range s.squares {
		if math.IsNaN(squares) {
			s.set(j, scatter{})
		}
	}
}

// finishVariances makes 0/0 of a lane with too few elements. The origins are its scratch.
func finishVariances[E estimate](_ *Op, state State, lanes int, _ int64) {
	s := scattersOf(state, 0, lanes)
	squares, sums, scratch := s.squares, s.sums[:lanes], s.origins[:lanes]
	divide(scratch, sums, s.counts)
	for j, n := range s.counts {
		aboutMean := squares[j] - sums[j]*scratch[j]
		if aboutMean < 0 {
			aboutMean = 0
		}
		squares[j], scratch[j] = aboutMean, n-degreesLost[E]()
	}
	divide(squares, squares, scratch)
	if takesRoot[E]() {
		takeRoots(squares)
	}
}

func takeRoots(numbers []float64) {
	if len(numbers) >= fewForAKernel {
		arith.Sqrt.For(elem.Float64).Run(mem.Cast[byte](numbers), mem.Cast[byte](numbers), nil, nil, len(numbers))
		return
	}
	for i, x := range numbers {
		numbers[i] = math.Sqrt(x)
	}
}

// shrinking keeps the squares of any float64s in range, and the digits of those that overflowed.
const shrinking = 0x1p-550

var shrunkDeviators = Plain{elem.Float64: deviateShrunk}

func deviateShrunk(t *Tile, from, to, lane, end int) {
	src, _ := elements[float64](&t.Src[0])
	states := scattersOf(t.State, 0, end)
	for ; lane < end; lane++ {
		s := states.at(lane)
		for step := from; step < to && !math.IsNaN(s.squares); step++ {
			x := src[place(&t.Src[0], step, lane)] * shrinking
			if t.Op.SkipNaN && math.IsNaN(x) {
				continue
			}
			if s.count == 0 {
				s.origin = x
			}
			d := x - s.origin
			s = scatter{s.squares + d*d + (x - x), s.sum + d, s.origin, s.count + 1}.centered() // x - x is NaN for an infinity
		}
		states.set(lane, s)
	}
}

func finishShrunk[E estimate](op *Op, state State, lanes int, steps int64) {
	finishVariances[E](op, state, lanes, steps)
	results := Part[float64](state, 0)[:lanes]
	for j := range results {
		results[j] /= shrinking
		if !takesRoot[E]() {
			results[j] /= shrinking
		}
	}
}
