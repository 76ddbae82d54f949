package window

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// A rowKernel does a job on a row of summaries, whose form is its own, and returns the words of one.
// The lanes are whole vectors.
type rowKernel func(t *Tile, job int, to, from, x, y []uint64, lanes int) (words int)

// The jobs. The last three give the statistics of the suffixes in from and the prefixes in x.
const (
	emptyRow   = iota
	appendRow  // puts x and y after from
	prependRow // or before
	showCounted
	showFull
	showByTimes
)

// rows are a Family's means to make stackedRows.
type rows struct {
	plain      rowKernel
	vectors    *[isa.Levels]rowKernel
	hasOrigins bool // see traits
}

// stackedRows is the Queues of summaries: stacks, with a row in the place of each.
type stackedRows struct {
	kernel       rowKernel
	tile         Tile // for its Params
	show         int
	isAnchored   bool
	lanes, pitch int // the second is the words of a row of summaries

	suffixes           []uint64 // by their lengths
	prefix, results    []uint64
	boundary, admitted int
}

func newStackedRows(f *Family, p *Params, lanes int) *stackedRows {
	const mostWords = 9
	q := &stackedRows{kernel: f.rows.vectors[isa.Active], tile: Tile{Params: *p}, show: showCounted, lanes: (lanes + RowSlack) &^ RowSlack}
	if q.kernel == nil {
		q.kernel = f.rows.plain
	}
	if p.goesByTimes() {
		q.show = showByTimes
	} else if p.isDense {
		q.show, q.isAnchored = showFull, f.rows.hasOrigins
	}
	empty := make([]uint64, mostWords*q.lanes)
	q.pitch = q.lanes * q.kernel(&q.tile, emptyRow, empty, nil, nil, nil, q.lanes)
	q.suffixes, q.prefix, q.results = empty[:q.pitch], slices.Clone(empty[:q.pitch]), make([]uint64, lanes, q.lanes)
	return q
}

// Move follows sliding.
func (q *stackedRows) Move(inputs *[2]kernel.Plane, span Span) {
	take := func(job int, to, from []uint64, step int) {
		q.kernel(&q.tile, job, to, from, rowOf[uint64](&inputs[0], step, q.lanes), rowOf[uint64](&inputs[1], step, q.lanes), q.lanes)
	}
	isRun := q.isAnchored && span.Lo >= q.boundary && float64(span.Hi-span.Lo) == q.tile.Params.length
	if isRun {
		q.admitted = span.Hi
	}
	if span.Lo > q.boundary || isRun {
		q.admitted = max(q.admitted, span.Lo)
		q.boundary = q.admitted
		longest := q.boundary - span.Lo
		q.suffixes = slices.Grow(q.suffixes[:q.pitch], longest*q.pitch)[:(1+longest)*q.pitch]
		for n := range longest {
			take(prependRow, q.suffix(n+1), q.suffix(n), q.boundary-1-n)
		}
		copy(q.prefix, q.suffix(int(kernel.BitOf(isRun))))
	}
	for ; q.admitted < span.Hi; q.admitted++ {
		take(appendRow, q.prefix, q.prefix, q.admitted)
	}
}

func (q *stackedRows) Show(span Span) []uint64 {
	q.kernel(&q.tile, q.show, q.results[:q.lanes], q.suffix(q.boundary-span.Lo), q.prefix, nil, q.lanes)
	return q.results
}

func (q *stackedRows) Forget(n int) { q.boundary, q.admitted = q.boundary-n, q.admitted-n }

func (q *stackedRows) suffix(length int) []uint64 { return q.suffixes[length*q.pitch:][:q.pitch] }

// plainRows is the rowKernel in plain Go.
func plainRows[S summary[S]](t *Tile, job int, to, from, x, y []uint64, lanes int) (words int) {
	var first [1]slot[S]
	first[0].summary.Row(&t.Params, job, to, from, x, y, lanes)
	return len(mem.Cast[uint64](first[:]))
}

// rowing returns the loops of that, for the compiler to expand as it does sliding's.
func rowing[S any](empty func(S, *Params) S, with func(S, *Params, Element, bool) S, value func(S, *Params, S) uint64, t traits) func(*Params, int, []uint64, []uint64, []uint64, []uint64, int) {
	return func(p *Params, job int, to, from, x, y []uint64, lanes int) {
		earlier, isFloat := mem.Cast[slot[S]](from), t&ofFloats != 0
		switch job {
		case emptyRow:
			for i, out := 0, mem.Cast[slot[S]](to)[:lanes]; i < lanes; i++ {
				out[i] = slot[S]{summary: empty(out[i].summary, p)}
			}
		case appendRow, prependRow:
			out := mem.Cast[slot[S]](to)
			for i := range earlier {
				s, count := earlier[i].summary, earlier[i].count // apart, they fit registers
				if !isFloat || !math.IsNaN(number(x[i])) && (t&ofPairs == 0 || !math.IsNaN(number(y[i]))) {
					s, count = with(s, p, Element{X: x[i], Y: y[i]}, job == prependRow), count+1
				}
				out[i].summary, out[i].count = s, count
			}
		default:
			fewest := p.fewest() + int64(kernel.BitOf(t&hasOrigins != 0 && p.isDense)) // both count an anchor
			later := mem.Cast[slot[S]](x)
			for i := range later {
				if to[i] = value(earlier[i].summary, p, later[i].summary); isFloat && earlier[i].count+later[i].count < fewest {
					to[i] = math.Float64bits(math.NaN())
				}
			}
		}
	}
}
