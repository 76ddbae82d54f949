package window

import "math"

// Params are the settings of a statistic, in the order in which the assembly reads them.
type Params struct {
	MinCount float64 // only a Roller applies it
	Lost     float64 // degrees of freedom: 1 for a sample, 0 for a population
	Scale    float64 // a power of two, which keeps the sum of a mean in range
	Fraction float64 // of a quantile
	Nothing  uint64  // an integer extreme of nothing
	length   float64 // of every window, unless they go by times

	perDegree, perCount reciprocal // if isDense
	perScale            float64
	isDense             bool // the windows must be full
}

// SetLength says that every window has so many positions. It comes after the other settings.
func (p *Params) SetLength(length int64) {
	p.length, p.perScale = float64(length), 1/p.Scale
	if n := p.length; p.MinCount == n && length > 1 {
		p.isDense, p.perDegree, p.perCount = true, reciprocalOf(n*(n-p.Lost)), reciprocalOf(n*p.Scale)
	}
}

// fewest is MinCount, which as a float may have been rounded past every integer.
func (p *Params) fewest() int64 { return int64(min(p.MinCount, 1<<62)) }

func (p *Params) goesByTimes() bool { return p.length == 0 }

// overDegrees takes a variation of n elements to their variance. Where n is known, it leaves the divider to the roots.
func (p *Params) overDegrees(variation, n float64) float64 {
	if p.isDense {
		return p.perDegree.times(variation)
	}
	return variation / (n * (n - p.Lost))
}

// overCount takes the scaled sum of n elements to their mean.
func (p *Params) overCount(sum, n float64) float64 {
	if p.isDense {
		return p.perCount.times(sum)
	}
	return sum / (n * p.Scale)
}

// A reciprocal is 1/d to twice the precision. If d has under 50 significant bits, a product with it rounds as
// the quotient does, unless that nearly underflows. Both parts are positive, so that an infinity stays one.
type reciprocal struct{ high, low float64 }

func reciprocalOf(d float64) reciprocal {
	high := 1 / d
	if math.FMA(high, d, -1) >= 0 {
		high = math.Nextafter(high, 0)
	}
	return reciprocal{high, math.FMA(-high, d, 1) / d}
}

func (r reciprocal) times(x float64) float64 { return math.FMA(x, r.high, x*r.low) }
