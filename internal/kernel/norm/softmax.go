package norm

import (
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/elementary"
)

var (
	largest    = Pass{isMax: true, plain: [...]func(*Tile){findLargest[float64], findLargest[float32]}, vectors: &vectorLargest}
	exps       = Pass{Writes: true, sums: true, plain: [...]func(*Tile){addExps[float64], addExps[float32]}, vectors: &vectorExps}
	scaledExps = Pass{After: &exps, Writes: true, plain: [...]func(*Tile){scale[float64], scale[float32]}, vectors: &vectorScaled}
	lesserExps = Pass{Writes: true, sums: true, plain: [...]func(*Tile){addLesserExps[float64], addLesserExps[float32]}, vectors: &vectorLesserExps}
	shifted    = Pass{Writes: true, plain: [...]func(*Tile){shift[float64], shift[float32]}, vectors: &vectorShifted}
)

// gatherAboutLargest gathers a pass whose centre is each lane's largest element.
func gatherAboutLargest(l Lanes, p *Pass) *Statistics {
	s := l.Statistics()
	l.Gather(&largest)
	copy(s.Centre, s.Total)
	l.Gather(p)
	return s
}

// Softmax divides the exponentials by their sum.
func Softmax(l Lanes) *Pass {
	s := gatherAboutLargest(l, &exps)
	apply(&arith.Recip, s.Scale, s.Total, nil)
	return &scaledExps
}

// LogSoftmax subtracts the logarithm of the sum of the exponentials. The
// largest element's own term, 1, is left out of that sum, where it would hide
// the tiny terms that are all there is to its result.
func LogSoftmax(l Lanes) *Pass {
	s := gatherAboutLargest(l, &lesserExps)
	rest := s.Total[:len(s.Second)]
	for i, ties := range s.Second {
		rest[i] += ties - 1
	}
	apply(&elementary.Log1p, s.Shift, rest, nil)
	return &shifted
}
