package main

import "math"

// The inverse trigonometric functions. Their polynomials are minimax fits, highest power first.
var (
	// asinTail is (asin(x)-x)/x³ in powers of x², for |x| <= 1/2.
	asinTail = map[*kind][]float64{
		f64: {
			0.030893151700154553, -0.014662267334641555, 0.018478662089248407, 0.006934107419296864,
			0.01206928734672675, 0.01390152218788022, 0.017357928329127095, 0.02237188598527762,
			0.030381953284856707, 0.0446428569859274, 0.07500000000121555, 0.16666666666666458,
		},
		f32: {0.0415018172, 0.0246100237, 0.0453722671, 0.0749620821, 0.166667246},
	}
	// atanTail is (atan(x)-x)/x³ in powers of x², for |x| <= 1.
	atanTail = map[*kind][]float64{
		f64: {
			-2.1872610460837547e-05, 0.0002385022920120867, -0.0012324960420798732, 0.004040816561327366,
			-0.009525744710565139, 0.01743379430973745, -0.026282020331739965, 0.0344142212999904,
			-0.04112913761878216, 0.04683100956428744, -0.05242407074007176, 0.058781457687024,
			-0.0666602605151936, 0.07692236862484916, -0.0909090366936796, 0.11111110843661902,
			-0.1428571427815159, 0.19999999999902035, -0.33333333333333015,
		},
		f32: {0.00305292912, -0.0169024404, 0.0440910786, -0.0762766467, 0.107019362, -0.14220347, 0.199949418, -0.33333205},
	}
)

// oddSeries returns x + x³ tail(z), where z is x².
func (r floating) oddSeries(x, z value, tail []float64) value {
	return r.fma(r.polynomial(z, tail...), r.mul(x, z), x)
}

// fromPi returns turns·π - angle, with what a float lacks of π.
func (r floating) fromPi(turns float64, angle value) value {
	return r.sub(r.constant(turns*r.pi[0]), r.sub(angle, r.constant(turns*r.pi[1])))
}

// reducedArc returns asin|x| where that is small, and else half of acos|x|, which is asin √((1-|x|)/2).
func (r floating) reducedArc(x value) (arc value, isSmall condition) {
	size, half := r.abs(x), r.constant(0.5)
	isSmall = r.compare(size, lessEqual, half)
	z := r.choose(isSmall, r.mul(x, x), r.fma(size, r.constant(-0.5), half))
	return r.oddSeries(r.choose(isSmall, size, r.sqrt(z)), z, asinTail[r.k]), isSmall
}

func (r floating) arcSine(x value) value {
	arc, isSmall := r.reducedArc(x)
	return r.withSignOf(x, r.choose(isSmall, arc, r.fromPi(0.5, r.add(arc, arc))))
}

func (r floating) arcCosine(x value) value {
	arc, isSmall := r.reducedArc(x)
	twice := r.add(arc, arc)
	return r.choose(isSmall, r.fromPi(0.5, r.withSignOf(x, arc)), r.choose(r.isNegative(x), r.fromPi(1, twice), twice))
}

// firstQuadrant returns the angle of the point (x, y), where neither has a sign.
func (r floating) firstQuadrant(y, x value, ratio func(smaller, larger value) value) value {
	isSteep := r.compare(y, greater, x)
	t := ratio(r.choose(isSteep, x, y), r.choose(isSteep, y, x))
	angle := r.oddSeries(t, r.mul(t, t), atanTail[r.k])
	return r.choose(isSteep, r.fromPi(0.5, angle), angle)
}

func (r floating) arcTangent(x value) value {
	return r.withSignOf(x, r.firstQuadrant(r.abs(x), r.constant(1), r.div))
}

// arcTangent2 is C's atan2, for which 0/0 is 0 and Inf/Inf is 1.
func (r floating) arcTangent2(y, x value) value {
	angle := r.firstQuadrant(r.abs(y), r.abs(x), func(smaller, larger value) value {
		isInfinite := r.both(r.compare(smaller, equal, larger), r.compare(larger, equal, r.constant(math.Inf(1))))
		ratio := r.div(smaller, r.choose(r.compare(r.add(smaller, larger), equal, r.constant(0)), r.constant(1), larger))
		return r.choose(isInfinite, r.constant(1), ratio)
	})
	return r.withSignOf(y, r.choose(r.isNegative(x.as(r.k.raw())), r.fromPi(1, angle), angle))
}
