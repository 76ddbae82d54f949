package window

import "math"

// Sums, means and extremes.
var (
	Sum  = Family{newStacks[sum], walk[sum], 2, &vectorSum, &vectorDenseSum, &vectorSpannedSum, rows{plainRows[sum], &vectorRowsSum, false}}
	Mean = Family{newStacks[mean], walk[mean], 2, &vectorMean, &vectorDenseMean, &vectorSpannedMean, rows{plainRows[mean], &vectorRowsMean, false}}
	Max  = Family{newStacks[extreme[upward]], walk[extreme[upward]], 2, &vectorMax, &vectorDenseMax, &vectorSpannedMax, rows{plainRows[extreme[upward]], &vectorRowsMax, false}}
	Min  = Family{newStacks[extreme[downward]], walk[extreme[downward]], 2, &vectorMin, &vectorDenseMin, &vectorSpannedMin, rows{plainRows[extreme[downward]], &vectorRowsMin, false}}

	IntSum = Family{newStacks[intSum], walk[intSum], 1, &vectorIntSum, nil, &vectorSpannedIntSum, rows{plainRows[intSum], &vectorRowsIntSum, false}}
	IntMax = Family{newStacks[intExtreme[upward]], walk[intExtreme[upward]], 1, &vectorIntMax, nil, &vectorSpannedIntMax, rows{plainRows[intExtreme[upward]], &vectorRowsIntMax, false}}
	IntMin = Family{newStacks[intExtreme[downward]], walk[intExtreme[downward]], 1, &vectorIntMin, nil, &vectorSpannedIntMin, rows{plainRows[intExtreme[downward]], &vectorRowsIntMin, false}}
)

func number(bits uint64) float64 { return math.Float64frombits(bits) }

// bitsOf gives every NaN the same bits, whichever way it came about.
func bitsOf(x float64) uint64 {
	if math.IsNaN(x) {
		return math.Float64bits(math.NaN())
	}
	return math.Float64bits(x)
}

type sum float64

func (sum) Empty(*Params) sum                       { return 0 }
func (s sum) With(_ *Params, e Element, _ bool) sum { return s + sum(number(e.X)) }
func (s sum) Value(_ *Params, later sum) uint64     { return bitsOf(float64(s + later)) }

type intSum uint64

func (intSum) Empty(*Params) intSum                       { return 0 }
func (s intSum) With(_ *Params, e Element, _ bool) intSum { return s + intSum(e.X) }
func (s intSum) Value(_ *Params, later intSum) uint64     { return uint64(s + later) }

// A mean knows whether its elements are equal, and is then exact. Its scaled sum cannot overflow. By times, where the
// count has no bound, the scale is so small that tiny elements would vanish, and so the plain sum serves while it is finite.
type mean struct {
	count, scaled, plain float64
	common               uint64 // the bits that every element has, or one of these NaNs
}

const noElements, unequalElements uint64 = math.MaxUint64, math.MaxUint64 - 1

func commonOf(a, b uint64) uint64 {
	if a != b && a != noElements && b != noElements {
		return unequalElements
	}
	return a & b
}

func (mean) Empty(*Params) mean { return mean{common: noElements} }

func (s mean) With(p *Params, e Element, _ bool) mean {
	x := number(e.X)
	return mean{s.count + 1, math.FMA(x, p.Scale, s.scaled), s.plain + x, commonOf(s.common, e.X)}
}

func (s mean) Value(p *Params, later mean) uint64 {
	if common := commonOf(s.common, later.common); common < unequalElements {
		return common
	}
	if plain := s.plain + later.plain; p.goesByTimes() && plain-plain == 0 {
		return bitsOf(plain / (s.count + later.count))
	}
	return bitsOf(p.overCount(s.scaled+later.scaled, s.count+later.count))
}

// The ways in which an extreme lies.
type (
	upward   [0]struct{}
	downward [1]struct{}
	order    interface{ upward | downward }
)

// further returns a if it is the more extreme, and b for a tie or a NaN.
func further[O order, T float64 | int64](a, b T) T {
	if isUpward := len(*new(O)) == len(upward{}); isUpward && a > b || !isUpward && a < b {
		return a
	}
	return b
}

// Of a tie, an extreme keeps the later element.
type extreme[O order] struct{ best float64 }

func (extreme[O]) Empty(*Params) extreme[O] {
	return extreme[O]{-further[O](math.Inf(1), math.Inf(-1))}
}

func (s extreme[O]) With(_ *Params, e Element, before bool) extreme[O] {
	earlier, later := s.best, number(e.X)
	if before {
		earlier, later = later, earlier
	}
	return extreme[O]{further[O](earlier, later)}
}

func (s extreme[O]) Value(_ *Params, later extreme[O]) uint64 {
	return math.Float64bits(further[O](s.best, later.best))
}

type intExtreme[O order] struct{ best int64 }

func (intExtreme[O]) Empty(p *Params) intExtreme[O] { return intExtreme[O]{int64(p.Nothing)} }

func (s intExtreme[O]) With(_ *Params, e Element, _ bool) intExtreme[O] {
	return intExtreme[O]{further[O](s.best, int64(e.X))}
}

func (s intExtreme[O]) Value(_ *Params, later intExtreme[O]) uint64 {
	return uint64(further[O](s.best, later.best))
}
