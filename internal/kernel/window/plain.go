package window

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// A slot summarises the last run's elements after one of its steps.
type slot[S any] struct {
	summary S
	count   int64 // of those that are present
}

// A walker is the Roller in plain Go. It takes a lane at a time, and a run at a time.
type walker struct {
	family *Family
	slots  mem.Buffer
	hasRun bool

	params                *Params
	xs, ys, dst           []uint64
	x, y, out             int // the places of the run's first step
	xStep, yStep, outStep int
	length                int
	minCount              int64
	primes                bool
}

func (w *walker) Start(*Tile, int) int {
	w.hasRun = false
	return 1
}

func (w *walker) Run(t *Tile, steps, lanes int) {
	w.xs, w.ys, w.dst = mem.Cast[uint64](t.Src[0].Data), mem.Cast[uint64](t.Src[1].Data), mem.Cast[uint64](t.Dst.Data)
	w.xStep, w.yStep, w.outStep = t.Src[0].Row, t.Src[1].Row, t.Dst.Row
	w.params, w.length, w.minCount, w.primes = &t.Params, t.Length, t.Params.fewest(), t.Primes
	w.family.plain(w, t, steps, lanes)
	w.xs, w.ys, w.dst, w.params, w.hasRun = nil, nil, nil, nil, true
}

func walk[S summary[S]](w *walker, t *Tile, steps, lanes int) {
	var first [1]slot[S]
	empty := first[0].summary.Empty(w.params)
	all := mem.Cast[slot[S]](w.slots.Take(lanes * t.Length * len(mem.Cast[byte](first[:]))))
	if !w.hasRun {
		move.Fill(all, slot[S]{summary: empty})
	}
	for lane := range lanes {
		for step := 0; step < steps; step += t.Length {
			w.x, w.y, w.out = t.Src[0].From(step, lane).At, t.Src[1].From(step, lane).At, t.Dst.From(step, lane).At
			empty.Roll(w, all[lane*t.Length:][:min(t.Length, steps-step)])
		}
	}
}

// rolling returns the loops that take one run, for the compiler to expand as it does sliding's.
func rolling[S any](with func(S, *Params, Element, bool) S, value func(S, *Params, S) uint64, t traits) func(S, *walker, []slot[S]) {
	return func(empty S, w *walker, slots []slot[S]) {
		p, xs, ys, dst, x, y, out := w.params, w.xs, w.ys, w.dst, w.x, w.y, w.out
		isFloat, isPaired, isAnchored := t&ofFloats != 0, t&ofPairs != 0, t&hasOrigins != 0 && p.isDense
		element := func() (e Element) {
			e.X, e.Present = xs[x], !isFloat || !math.IsNaN(number(xs[x]))
			if isPaired {
				e.Y, e.Present = ys[y], e.Present && !math.IsNaN(number(ys[y]))
			}
			return e
		}
		prefix, wanting := empty, w.minCount
		if isAnchored {
			prefix = slots[:w.length][w.length-2].summary
		}
		for i := 0; i < len(slots) && !w.primes; i, x, y, out = i+1, x+w.xStep, y+w.yStep, out+w.outStep {
			if e := element(); e.Present {
				prefix, wanting = with(prefix, p, e, false), wanting-1
			}
			if isFloat && slots[i].count < wanting {
				dst[out] = math.Float64bits(math.NaN())
			} else {
				dst[out] = value(slots[i].summary, p, prefix)
			}
		}
		suffix, count := empty, int64(0)
		x, y = w.x+len(slots)*w.xStep, w.y+len(slots)*w.yStep
		for i := len(slots) - 1; i >= 0; i-- {
			slots[i].summary, slots[i].count, x, y = suffix, count, x-w.xStep, y-w.yStep
			if e := element(); e.Present {
				suffix, count = with(suffix, p, e, true), count+1
			}
		}
		if isAnchored && !w.primes && count == w.minCount {
			dst[out-w.outStep] = value(suffix, p, slots[w.length-2].summary)
		}
	}
}
