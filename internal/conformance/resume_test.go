package conformance

import (
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A span is the positions of one piece of a series.
type span struct{ start, end int }

// cuts returns pieces that cover n positions in the order of travel. Some are empty.
func (t *trial) cuts(n int, reverse bool) (pieces []span) {
	ends := []int{0, n}
	for range t.below(5) {
		ends = append(ends, kit.Pick(t.Case, 0, min(n, 1), n, t.below(n+1), t.below(n+1)))
	}
	slices.Sort(ends)
	for i, end := range ends[1:] {
		pieces = append(pieces, span{ends[i], end})
	}
	if reverse {
		slices.Reverse(pieces)
	}
	return pieces
}

// within returns the part of p, broadcast to shape, that a piece covers.
func within[E any](p kit.Plain[E], shape []int, axis int, piece span) kit.Plain[E] {
	inner, length := kit.Len(shape[axis+1:]), piece.end-piece.start
	return kit.Tabulate(withLength(shape, axis, length), func(k int) E {
		return p.At(shape, (k/inner/length*shape[axis]+piece.start+k/inner%length)*inner+k%inner)
	})
}

// inPieces calls run with the options for each piece of a series of the setting's shape.
func inPieces[T mat.Element](t *trial, s *setting[T], shape []int, run func(piece span, opts []scan.Option)) {
	carry := new(scan.Carry)
	for i, piece := range t.cuts(shape[s.axis], s.reverse) {
		if t.OneIn(3) {
			// The original goes on too, which must leave its clone alone.
			original := carry
			carry = carry.Clone()
			run(piece, s.optionsFor(t, shape, piece, original, true))
		}
		run(piece, s.optionsFor(t, shape, piece, carry, i == 0 || t.OneIn(2)))
	}
}

func (s *setting[T]) optionsFor(t *trial, shape []int, piece span, carry *scan.Carry, withFrom bool) []scan.Option {
	options := append(slices.Clone(s.flags), scan.Resume(carry))
	add := func(marks *kit.Plain[bool], option func(*mask.Dense) scan.Option) {
		if marks != nil {
			options = append(options, option(t.Mask(within(*marks, shape, s.axis, piece))))
		}
	}
	add(s.skip, scan.Skip)
	add(s.restart, scan.Restart)
	if s.from != nil && withFrom {
		options = append(options, scan.From(dense(t.Case, *s.from)))
	}
	return options
}

// seriesSetting draws good arguments for a series, or returns nil.
func seriesSetting[T mat.Element](t *trial, op recurrence) (*setting[T], []int) {
	t.strayOdds = 0
	shape := t.scanShape()
	if len(shape) == 0 {
		shape = []int{1}
	}
	s := drawSetting[T](t, op, shape)
	if len(t.faults) > 0 {
		return nil, nil
	}
	return s, shape
}

// resumed holds the pieces of a series to the loop over all of it.
func resumed[T mat.Element](result kind[T, *mat.Dense[T]], call scanFunc[T], op recurrence, value func(state) T) func(*trial) {
	return func(t *trial) {
		s, shape := seriesSetting[T](t, op)
		if s == nil {
			return
		}
		whole := s.operand(t, shape).Plain
		states := scanLoop(op, whole, s)
		inPieces(t, s, shape, func(piece span, opts []scan.Option) {
			t.inputs = nil
			a, want := usable(t, within(whole, shape, s.axis, piece)), within(states, shape, s.axis, piece)
			result.expect(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in, s.named, opts...) },
				func(k int) T { return value(want.Data[k]) })
		})
	}
}

func resumedIndex[T mat.Element](call indexScanFunc[T], op recurrence) func(*trial) {
	return func(t *trial) {
		s, shape := seriesSetting[T](t, op)
		if s == nil {
			return
		}
		whole := s.operand(t, shape).Plain
		states := scanLoop(op, whole, s)
		if s.reverse {
			return // refused, as package scan's tests check
		}
		inPieces(t, s, shape, func(piece span, opts []scan.Option) {
			a, want := within(whole, shape, s.axis, piece), within(states, shape, s.axis, piece)
			_, indices, err := call(nil, nil, dense(t.Case, a), s.named, opts...)
			numbers[int64]().check(t, indices, err, a.Shape, func(k int) int64 { return want.Data[k].index })
		})
	}
}

func resumedCount(t *trial) {
	s, shape := seriesSetting[int64](t, sum)
	if s == nil {
		return
	}
	whole := t.Bools(shape)
	states := scanLoop(sum, kit.Tabulate(shape, func(k int) int64 { return oneIf(whole.Data[k]) }), s)
	inPieces(t, s, shape, func(piece span, opts []scan.Option) {
		m, want := within(whole, shape, s.axis, piece), within(states, shape, s.axis, piece)
		counts, err := scan.CumCount(nil, t.Mask(m), s.named, opts...)
		numbers[int64]().check(t, counts, err, m.Shape, func(k int) int64 { return want.Data[k].n })
	})
}
