package window

import "math"

// Variances and their kin.
var (
	Var  = Family{newStacks[spread[plain]], walk[spread[plain]], 4, &vectorVar, &vectorDenseVar, &vectorSpannedVar, rows{plainRows[spread[plain]], &vectorRowsVar, true}}
	Std  = Family{newStacks[spread[standardized]], walk[spread[standardized]], 4, &vectorStd, &vectorDenseStd, &vectorSpannedStd, rows{plainRows[spread[standardized]], &vectorRowsStd, true}}
	Cov  = Family{newStacks[pair[plain]], walk[pair[plain]], 8, &vectorCov, &vectorDenseCov, &vectorSpannedCov, rows{plainRows[pair[plain]], &vectorRowsCov, true}}
	Corr = Family{newStacks[pair[standardized]], walk[pair[standardized]], 8, &vectorCorr, &vectorDenseCorr, &vectorSpannedCorr, rows{plainRows[pair[standardized]], &vectorRowsCorr, true}}
)

// What a summary of squares shows: a variance or a covariance, or else a deviation or a correlation.
type (
	plain        [0]struct{}
	standardized [1]struct{}
	form         interface{ plain | standardized }
)

func isPlain[F form]() bool { return len(*new(F)) == len(plain{}) }

// A side is the sums of one input's deviations from one of its own elements, so an offset costs them no digits.
type side struct{ origin, sum, squares float64 }

func (s side) with(count, x float64) (next side, deviation float64) {
	if count == 0 {
		s.origin = x
	}
	d := x - s.origin
	return side{s.origin, s.sum + d, math.FMA(d, d, s.squares)}, d
}

// plus is joined for sides with one origin.
func (s side) plus(later side) side {
	return side{sum: s.sum + later.sum, squares: s.squares + later.squares}
}

// joined moves s, of count elements, to the origin of the later ones, which is shift away. Its sum is then moved.
func (s side) joined(count float64, later side, laterCount float64) (all side, shift, moved float64) {
	if count != 0 && laterCount != 0 {
		shift = s.origin - later.origin
	}
	moved = math.FMA(count, shift, s.sum)
	return side{sum: moved + later.sum, squares: math.FMA(shift, s.sum+moved, s.squares+later.squares)}, shift, moved
}

// variation is n times the sum of the squared deviations from the mean.
func (s side) variation(n float64) float64 {
	return further[upward](0, float64(n*s.squares)-float64(s.sum*s.sum))
}

type spread[F form] struct {
	count float64
	x     side
}

func (spread[F]) Empty(*Params) spread[F] { return spread[F]{} }

func (s spread[F]) With(_ *Params, e Element, _ bool) spread[F] {
	x, _ := s.x.with(s.count, number(e.X))
	return spread[F]{s.count + 1, x}
}

func (s spread[F]) Value(p *Params, later spread[F]) uint64 {
	x, n := s.x.plus(later.x), p.length
	if !p.isDense {
		x, _, _ = s.x.joined(s.count, later.x, later.count)
		n = s.count + later.count
	}
	variance := p.overDegrees(x.variation(n), n)
	if isPlain[F]() {
		return bitsOf(variance)
	}
	return bitsOf(math.Sqrt(variance))
}

type pair[F form] struct {
	count    float64
	x, y     side
	products float64
}

func (pair[F]) Empty(*Params) pair[F] { return pair[F]{} }

func (s pair[F]) With(_ *Params, e Element, _ bool) pair[F] {
	x, dx := s.x.with(s.count, number(e.X))
	y, dy := s.y.with(s.count, number(e.Y))
	return pair[F]{s.count + 1, x, y, math.FMA(dx, dy, s.products)}
}

func (s pair[F]) Value(p *Params, later pair[F]) uint64 {
	x, y, products, n := s.x.plus(later.x), s.y.plus(later.y), s.products+later.products, p.length
	if !p.isDense {
		var shiftX, shiftY, movedX float64
		x, shiftX, movedX = s.x.joined(s.count, later.x, later.count)
		y, shiftY, _ = s.y.joined(s.count, later.y, later.count)
		products, n = math.FMA(shiftY, movedX, math.FMA(shiftX, s.y.sum, products)), s.count+later.count
	}
	covariation := float64(n*products) - float64(x.sum*y.sum)
	if isPlain[F]() {
		nanIfInfinite := float64(0*x.sum) + float64(0*y.sum)
		return bitsOf(p.overDegrees(covariation, n) + nanIfInfinite)
	}
	r := finiteOrNaN(covariation / rootOfProduct(x.variation(n), y.variation(n)))
	return bitsOf(further[downward](1, further[upward](-1, r)))
}

// rootOfProduct takes two roots only where the product leaves the normal range.
func rootOfProduct(a, b float64) float64 {
	if product := a * b; product >= 0x1p-1022 && product <= math.MaxFloat64 {
		return math.Sqrt(product)
	}
	return finiteOrNaN(math.Sqrt(a) * math.Sqrt(b))
}

// finiteOrNaN keeps squares that have overflowed or vanished from passing for a correlation of 0 or 1.
func finiteOrNaN(x float64) float64 { return x + 0*x }
