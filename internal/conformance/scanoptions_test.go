package conformance

import (
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A setting is a choice of axis and options, in the form that scanLoop reads.
type setting[T mat.Element] struct {
	axis, named                 int
	reverse, exclusive, skipNaN bool
	skip, restart               *kit.Plain[bool]
	from                        *kit.Plain[T]

	exact  []float64 // the only elements to draw, if any
	flags  []scan.Option
	fixed  []scan.Option // the others, but for From
	fromIn *operand[T]
}

func drawSetting[T mat.Element](t *trial, op recurrence, shape []int) *setting[T] {
	s := new(setting[T])
	s.axis, s.named = t.axis(max(len(shape), 1))
	flag := func(option scan.Option, odds int) bool {
		if !t.OneIn(odds) {
			return false
		}
		s.flags = append(s.flags, option)
		return true
	}
	s.reverse, s.exclusive, s.skipNaN = flag(scan.Reverse(), 3), flag(scan.Exclusive(), 3), flag(scan.SkipNaN(), 3)
	flag(scan.Option{}, 9)
	if flag(scan.Reassociate(), 6) && !kit.IsInt[T]() {
		s.exact = op.exact
	}
	s.skip, s.restart = s.drawMarks(t, shape, scan.Skip), s.drawMarks(t, shape, scan.Restart)
	for range t.times() {
		s.drawFrom(t, withLength(shape, s.axis, 1))
	}
	t.Logf("axis %d reverse %t exclusive %t skipNaN %t skip %t restart %t from %t exact %v",
		s.named, s.reverse, s.exclusive, s.skipNaN, s.skip != nil, s.restart != nil, s.from != nil, s.exact)
	return s
}

// times returns how often an option with an argument is given.
func (t *trial) times() int {
	if t.faultIf(t.strays() && t.OneIn(8), mat.ErrArgument) {
		return 2
	}
	return int(oneIf(t.OneIn(5) || t.strays()))
}

func (s *setting[T]) drawMarks(t *trial, shape []int, option func(*mask.Dense) scan.Option) (placed *kit.Plain[bool]) {
	for range t.times() {
		m := t.marks(t.near(kit.Pick(t.Case, t.Shrunk(shape), t.Shrunk(shape), []int{lengthOf(shape, s.axis)}[:min(1, len(shape))])))
		s.fixed, placed = append(s.fixed, option(m.in)), &kit.Plain[bool]{Shape: m.Shape, Data: m.Data}
		if len(m.Shape) == 1 && len(shape) > 1 {
			placed.Shape = along(len(shape), s.axis, m.Shape[0])
		}
		t.broadcastTo(placed.Shape, shape)
	}
	return placed
}

func (s *setting[T]) drawFrom(t *trial, shape []int) {
	switch {
	case t.faultIf(t.strays() && t.OneIn(3), mat.ErrArgument):
		other := scan.From(mat.Scalar(0.0))
		if _, isSame := any(*new(T)).(float64); isSame {
			other = scan.From(mat.Scalar[int64](0))
		}
		s.fixed = append(s.fixed, other)
	case s.fromIn != nil || s.exact == nil && t.OneIn(3):
		initial := scalar[float64](t)
		s.fixed, s.from = append(s.fixed, scan.FromScalar(initial)), &kit.Plain[T]{Data: []T{element[T](t, initial)}}
	default:
		own := t.Shrunk(shape)
		if len(shape) == 2 && t.OneIn(4) {
			own = []int{kit.Len(shape)}
		}
		s.fromIn = s.operand(t, t.near(own))
		s.from = &kit.Plain[T]{Shape: s.fromIn.Shape, Data: s.fromIn.Data}
		if len(s.from.Shape) == 1 && slices.Equal(shape, []int{len(s.from.Data), 1}) { // a value for each row
			s.from.Shape = shape
		}
		t.broadcastTo(s.from.Shape, shape)
	}
}

func (s *setting[T]) operand(t *trial, shape []int) *operand[T] {
	if s.exact != nil {
		return operandFrom[T](t, shape, s.exact...)
	}
	return anyOperand[T](t, shape)
}

// options returns them in any order. It comes after the dst, which may overlap From's value.
func (s *setting[T]) options(t *trial) []scan.Option {
	options := slices.Concat(s.flags, s.fixed)
	if s.fromIn != nil {
		options = append(options, scan.From(s.fromIn.in))
	}
	t.Rand.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
	return options
}
