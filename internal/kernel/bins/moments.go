package bins

import "math"

// Means and variances.
var (
	Mean = rule[mean, float64]{empty: emptyMean, fold: addToMeans, merge: mergeMeans, result: meanOf}
	Var  = rule[spread, float64]{fold: addToSpreads, merge: mergeSpreads, result: varianceOf}
	Std  = rule[spread, float64]{fold: addToSpreads, merge: mergeSpreads, result: deviationOf}
)

// A mean is held between the extremes, so that of equal values is exact.
// Scaled serves where the plain sum overflows.
type mean struct{ count, sum, scaled, least, most float64 }

func emptyMean() mean { return mean{least: math.Inf(1), most: math.Inf(-1)} }

func addToMeans(p *Params, table []mean, slots []int64, elements []float64) bool {
	slots, down := slots[:len(elements)], p.Down
	for i, x := range elements {
		if uint64(slots[i]) >= uint64(len(table)) {
			return false
		}
		s := &table[slots[i]]
		s.count, s.sum, s.scaled = s.count+1, s.sum+x, s.scaled+float64(x*down)
		s.least, s.most = min(s.least, x), -min(-s.most, -x)
	}
	return true
}

func mergeMeans(table, later []mean) {
	for i, s := range table {
		t := later[i]
		table[i] = mean{s.count + t.count, s.sum + t.sum, s.scaled + t.scaled, min(s.least, t.least), max(s.most, t.most)}
	}
}

func meanOf(p *Params, s mean) (float64, bool) {
	m := s.sum / s.count
	if math.IsInf(m, 0) || math.IsNaN(m) {
		m = s.scaled / s.count / p.Down
	}
	return max(s.least, min(m, s.most)), s.count > 0
}

// A spread has the sums of the deviations from an origin among the elements, so an offset costs them no digits.
type spread struct{ count, origin, sum, squares float64 }

func addToSpreads(_ *Params, table []spread, slots []int64, elements []float64) bool {
	slots = slots[:len(elements)]
	for i, x := range elements {
		if uint64(slots[i]) >= uint64(len(table)) {
			return false
		}
		s := &table[slots[i]]
		if s.count == 0 {
			s.origin = x
		}
		d := x - s.origin
		s.count, s.sum, s.squares = s.count+1, s.sum+d, s.squares+float64(d*d)
	}
	return true
}

// centred returns how far the mean is from the origin, and the sum of the squared deviations from it.
func (s spread) centred() (offset, squares float64) {
	offset = s.sum / s.count
	return offset, max(0, s.squares-float64(offset*s.sum))
}

// mergeSpreads uses Chan's formula, and moves the origin to the mean, in case it was an outlier.
func mergeSpreads(table, later []spread) {
	for i, s := range table {
		t := later[i]
		if s.count == 0 {
			table[i] = t
		}
		if s.count == 0 || t.count == 0 {
			continue
		}
		offset, squares := s.centred()
		laterOffset, laterSquares := t.centred()
		n, gap := s.count+t.count, t.origin-s.origin+(laterOffset-offset)
		step := float64(gap * (t.count / n))
		origin := s.origin + (offset + step)
		left := s.origin - origin + (offset + step) // by rounding
		table[i] = spread{n, origin, n * left, squares + laterSquares + float64(s.count*gap*step) + float64(n*left*left)}
	}
}

func varianceOf(p *Params, s spread) (float64, bool) {
	_, squares := s.centred()
	return squares / (s.count - p.Lost), s.count > p.Lost
}

func deviationOf(p *Params, s spread) (float64, bool) {
	variance, isKnown := varianceOf(p, s)
	return math.Sqrt(variance), isKnown
}
