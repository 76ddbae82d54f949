package sorting

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A leader finds the element of each column of a table that comes first in an order.
type leader[T elem.Native] struct {
	first   kernel.Map // see firstOf
	leaders leaders[T] // may be nil
	strip   int        // the columns that those take at once
}

func leaderFor[T elem.Native](descends bool) leader[T] {
	k := vectorsFor[T]()
	return leader[T]{firstOf[T](descends), k.leaders[kernel.BitOf(descends)], leaderVectors * k.vectorLen}
}

// lead sets best to the first of each column of the rows that start stride apart in src. It may leave out a last one
// that is cut short. Of only NaNs it gives NaN or the last value that there is.
func (l *leader[T]) lead(best, src []T, stride int) {
	if l.leaders == nil || len(best) < l.strip {
		copy(best, src)
		for from := stride; from < len(src); from += stride {
			l.fold(best, src[from:])
		}
		return
	}
	const together = kernel.RowsTogether
	ahead := stride * min(together, layout.CeilDiv(len(src), stride)) // to the next call's rows
	for from, lastStrip := 0, len(best)-l.strip; from+len(best) <= len(src); from += together * stride {
		rows := src[from:min(len(src), from+(together-1)*stride+len(best))]
		l.leaders(best, rows, stride, ahead, from > 0)
		if len(best)%l.strip != 0 {
			l.leaders(best[lastStrip:], rows[lastStrip:], stride, ahead, from > 0)
		}
	}
}

// fold takes one more row.
func (l *leader[T]) fold(best, row []T) {
	dst := mem.Cast[byte](best)
	l.first.Run(dst, dst, mem.Cast[byte](row), nil, min(len(best), len(row)))
}

// Range returns the least and the greatest of some integers, which it reads twice.
func (s *Sorter[T]) Range(elements []T) (least, most T) {
	s.prepare()
	least, most = elements[0], elements[0]
	if strip := leaderVectors * s.vectorLen; s.leaders[0] != nil && len(elements) >= 4*strip {
		lows, highs := s.sample[:strip], s.sample[strip:][:strip]
		s.leaders[0](lows, elements, strip, len(elements), false)
		s.leaders[1](highs, elements, strip, len(elements), false)
		least, most, elements = slices.Min(lows), slices.Max(highs), elements[len(elements)/strip*strip:]
	}
	for _, x := range elements {
		least, most = min(least, x), max(most, x)
	}
	return least, most
}
