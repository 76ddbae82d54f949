package scan_test

import (
	"math"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A setting is a choice of options, in the form that the reference loop reads.
type setting[T mat.Element] struct {
	axis, named                 int
	reverse, exclusive, skipNaN bool
	skip, restart               *kit.Plain[bool]
	from                        *kit.Plain[T]
	options                     []scan.Option
}

func drawSetting[T mat.Element](c kit.Case, shape []int) *setting[T] {
	s := new(setting[T])
	s.axis, s.named = c.Axis(shape)
	flag := func(option scan.Option) bool {
		if !c.OneIn(3) {
			return false
		}
		s.options = append(s.options, option)
		return true
	}
	s.reverse, s.exclusive, s.skipNaN = flag(scan.Reverse()), flag(scan.Exclusive()), flag(scan.SkipNaN())
	if c.OneIn(5) {
		s.skip = s.drawMarks(c, shape, func(p kit.Plain[bool]) scan.Option { return scan.Skip(c.Mask(p)) })
	}
	if c.OneIn(5) {
		s.restart = s.drawMarks(c, shape, func(p kit.Plain[bool]) scan.Option { return scan.Restart(c.Mask(p)) })
	}
	if c.OneIn(5) {
		from := kit.Values[T](c, c.Shrunk(withLength(shape, s.axis, 1)))
		if s.from = &from; len(from.Data) == 1 && c.OneIn(2) {
			s.options = append(s.options, scan.FromScalar(from.Data[0]))
		} else {
			s.options = append(s.options, scan.From(kit.Matrix(c, from)))
		}
	}
	c.Logf("axis %d reverse %t exclusive %t skipNaN %t skip %t restart %t from %t",
		s.axis, s.reverse, s.exclusive, s.skipNaN, s.skip != nil, s.restart != nil, s.from != nil)
	return s
}

func (s *setting[T]) drawMarks(c kit.Case, shape []int, option func(kit.Plain[bool]) scan.Option) *kit.Plain[bool] {
	if len(shape) > 1 && c.OneIn(4) {
		list := c.Bools(shape[s.axis : s.axis+1])
		s.options = append(s.options, option(list))
		list.Shape = withLength(slices.Repeat([]int{1}, len(shape)), s.axis, shape[s.axis])
		return &list
	}
	marks := c.Bools(c.Shrunk(shape))
	s.options = append(s.options, option(marks))
	return &marks
}

func withLength(shape []int, axis, n int) []int {
	if shape = slices.Clone(shape); len(shape) > 0 {
		shape[axis] = n
	}
	return shape
}

// A state is a running value. Floats are in f, integers in n.
type state struct {
	f     float64
	n     int64
	index int64
}

// An operation is a scan as the package's documentation defines it.
type operation struct {
	empty   func(exclusive, skipNaN bool, lowest, highest int64) state
	combine func(s, x state, skipNaN bool) state
	addsGap bool
}

var (
	sum = operation{
		empty: func(exclusive, _ bool, _, _ int64) state {
			if exclusive {
				return state{}
			}
			return state{f: math.Copysign(0, -1)}
		},
		combine: func(s, x state, _ bool) state { return state{f: s.f + x.f, n: s.n + x.n} },
		addsGap: true,
	}
	product = operation{
		empty:   func(_, _ bool, _, _ int64) state { return state{f: 1, n: 1} },
		combine: func(s, x state, _ bool) state { return state{f: s.f * x.f, n: s.n * x.n} },
	}
	maximum, minimum = extreme(1), extreme(-1)
	// The running value is the largest element, and n has the bits of the others' sum.
	logSumExp = operation{
		empty: func(_, _ bool, _, _ int64) state { return state{f: math.Inf(-1)} },
		combine: func(s, x state, _ bool) state {
			rest := math.Float64frombits(uint64(s.n))
			switch {
			case x.f > s.f:
				s.f, rest = x.f, (rest+1)*math.Exp(s.f-x.f)
			case x.f == s.f:
				rest++
			default:
				rest += math.Exp(x.f - s.f)
			}
			return state{f: s.f, n: int64(math.Float64bits(rest))}
		},
	}
)

func extreme(sign int) operation {
	return operation{
		empty: func(_, skipNaN bool, lowest, highest int64) state {
			s := state{math.Inf(-sign), map[int]int64{1: lowest, -1: highest}[sign], -1}
			if skipNaN {
				s.f = math.NaN()
			}
			return s
		},
		combine: func(s, x state, skipNaN bool) state {
			further := float64(sign)*x.f >= float64(sign)*s.f && (x.n == s.n || (x.n > s.n) == (sign > 0))
			if further || math.IsNaN(x.f) || skipNaN && math.IsNaN(s.f) {
				return x
			}
			return s
		},
	}
}

// reference is the loop in the package's documentation.
func reference[T mat.Element](op operation, a kit.Plain[T], s *setting[T]) kit.Plain[state] {
	isInt, highest := kit.IsInt[T](), int64(math.MaxInt64)
	if kit.Int(kit.FromInt[T](highest)) != highest {
		highest = math.MaxInt32
	}
	stateOf := func(x T, index int) state {
		if isInt {
			return state{0, kit.Int(x), int64(index)}
		}
		return state{kit.Float(x), 0, int64(index)}
	}
	empty := op.empty(s.exclusive, s.skipNaN && !isInt, ^highest, highest)
	if isInt {
		empty.f = 0
	} else {
		empty.n = 0
	}
	out := kit.Tabulate(a.Shape, func(int) state { return state{} })
	kit.Lanes(a.Shape, s.axis, func(_ int, elements []int) {
		running := empty
		for step := range elements {
			i := step
			if s.reverse {
				i = len(elements) - 1 - step
			}
			k := elements[i]
			if step == 0 && s.from != nil && (!s.skipNaN || !kit.IsNaN(s.from.At(a.Shape, k))) {
				running = stateOf(s.from.At(a.Shape, k), -1)
			}
			if s.restart != nil && s.restart.At(a.Shape, k) {
				running = empty
			}
			out.Data[k] = running
			if absent := s.skip != nil && s.skip.At(a.Shape, k) || s.skipNaN && kit.IsNaN(a.Data[k]); !absent {
				running = op.combine(running, stateOf(a.Data[k], i), s.skipNaN)
			} else if op.addsGap {
				running.f += 0
			}
			if !s.exclusive {
				out.Data[k] = running
			}
		}
	})
	return out
}

func valuesOf[T mat.Element](states kit.Plain[state]) kit.Plain[T] {
	isInt := kit.IsInt[T]()
	return kit.Tabulate(states.Shape, func(k int) T {
		if isInt {
			return kit.FromInt[T](states.Data[k].n)
		}
		return kit.FromFloat[T](states.Data[k].f)
	})
}
