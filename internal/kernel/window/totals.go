package window

import "math"

// Sums, means and extremes.
var (
	Sum  = Family{newStacks[sum], 2, &vectorSum}
	Mean = Family{newStacks[mean], 4, &vectorMean}
	Max  = Family{newStacks[extreme[upward]], 2, &vectorMax}
	Min  = Family{newStacks[extreme[downward]], 2, &vectorMin}

	IntSum = Family{newStacks[intSum], 1, &vectorIntSum}
	IntMax = Family{newStacks[intExtreme[upward]], 1, &vectorIntMax}
	IntMin = Family{newStacks[intExtreme[downward]], 1, &vectorIntMin}
)

func number(bits uint64) float64 { return math.Float64frombits(bits) }

type sum float64

func (sum) Empty(*Params) sum                       { return 0 }
func (s sum) With(_ *Params, e Element, _ bool) sum { return s + sum(number(e.X)) }
func (s sum) Value(_ *Params, later sum) uint64     { return math.Float64bits(float64(s + later)) }

type intSum uint64

func (intSum) Empty(*Params) intSum                       { return 0 }
func (s intSum) With(_ *Params, e Element, _ bool) intSum { return s + intSum(e.X) }
func (s intSum) Value(_ *Params, later intSum) uint64     { return uint64(s + later) }

// A mean is held between the extremes, so that of equal values is exact.
type mean struct{ count, sum, least, most float64 }

func (mean) Empty(*Params) mean { return mean{least: math.Inf(1), most: math.Inf(-1)} }

func (s mean) With(p *Params, e Element, _ bool) mean {
	x := number(e.X)
	return mean{s.count + 1, s.sum + float64(x*p.Down), min(x, s.least), max(x, s.most)}
}

func (s mean) Value(p *Params, later mean) uint64 {
	least, most := min(s.least, later.least), max(s.most, later.most)
	return math.Float64bits(further[downward](most, further[upward](least, (s.sum+later.sum)/(s.count+later.count)*p.Up)))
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
	if before {
		return extreme[O]{further[O](number(e.X), s.best)}
	}
	return extreme[O]{further[O](s.best, number(e.X))}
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
