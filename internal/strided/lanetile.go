package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/normal"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// laneParts is the most parts into which long lanes are cut for threads. Each
// has totals of its own, which are added up in order.
const laneParts = 32

// The stages of a laneTile, after src and dst.
const (
	weights = dst + 1 + iota
	biases
	firsts
)

// A laneTile is the normal.Lanes of one goroutine. Lanes that do not fit in
// cache are read again for each pass, a chunk of steps at a time.
type laneTile struct {
	*Normalization
	w                      *workspace
	at                     layout.Offsets
	count, chunks, helpers int
	kind                   elem.Kind
	statistics             normal.Statistics
	parts                  []normal.Statistics
}

func (t *laneTile) open(n *Normalization, w *workspace, at layout.Offsets, count, helpers int) {
	t.Normalization, t.w, t.at, t.count, t.helpers = n, w, at, count, helpers
	t.kind, t.chunks = n.Dst.Kind.Computed(), ceilDiv(n.steps.Len, n.stepTile)
	numbers, s := mem.Cast[float64](w.buffers[0].Take(8*5*count)), &t.statistics
	for i, field := range [...]*[]float64{&s.Centre, &s.Scale, &s.Shift, &s.Total, &s.Squares} {
		*field = numbers[i*count:][:count]
	}
}

func (t *laneTile) Statistics() *normal.Statistics { return &t.statistics }

func (t *laneTile) Size() (elem.Kind, int) { return t.kind, t.steps.Len }

func (t *laneTile) First(dst []float64) {
	in := &t.w.stages[firsts]
	in.open(&t.Src, elem.Float64)
	copy(dst, mem.Cast[float64](in.read(window{at: t.at[src], col: t.lanes.Stride[src], rows: 1, cols: t.count})))
}

func (t *laneTile) Gather(p *normal.Pass) {
	p.Clear(&t.statistics)
	if t.chunks == 1 {
		t.pass(t.w, p, &t.statistics, 0, false)
		return
	}
	parts := t.inParts(func(w *workspace, s *normal.Statistics, chunk int) { t.pass(w, p, s, chunk, false) }, p)
	for i := range parts {
		p.Merge(&t.statistics, &parts[i])
	}
}

func (t *laneTile) write(p *normal.Pass) {
	if t.chunks == 1 {
		t.pass(t.w, p, &t.statistics, 0, true) // the output of p.After is still in scratch
		return
	}
	t.inParts(func(w *workspace, s *normal.Statistics, chunk int) {
		if p.After != nil {
			t.pass(w, p.After, s, chunk, false)
		}
		t.pass(w, p, s, chunk, true)
	}, p)
}

// inParts visits every chunk, and returns the statistics that each part added to.
func (t *laneTile) inParts(visit func(w *workspace, s *normal.Statistics, chunk int), p *normal.Pass) []normal.Statistics {
	each := ceilDiv(t.chunks, laneParts)
	if t.parts == nil {
		t.parts = make([]normal.Statistics, ceilDiv(t.chunks, each))
	}
	parts := t.parts
	room := roundUp(t.count, mem.CacheLine/8) // threads do not share a line
	totals := mem.Cast[float64](t.w.buffers[1].Take(8 * 2 * room * len(parts)))
	division{t.helpers, len(parts), each, t.chunks}.run(func(w *workspace, part, lo, hi int) {
		s := &parts[part]
		*s = t.statistics
		s.Total, s.Squares = totals[2*part*room:][:t.count], totals[(2*part+1)*room:][:t.count]
		p.Clear(s)
		for chunk := lo; chunk < hi; chunk++ {
			visit(w, s, chunk)
		}
	})
	return parts
}

// window returns an operand's part of some steps, with rows as the kernels want them.
func (t *laneTile) window(operand, lo, hi int) window {
	step := t.steps.Stride[operand]
	part := rectangle(t.at[operand]+lo*step, t.lanes.Stride[operand], step, t.count, hi-lo)
	if t.across {
		return part.transposed()
	}
	return part
}

// pass runs p on one chunk. Its output goes to Dst if it is the last, and else to scratch.
func (t *laneTile) pass(w *workspace, p *normal.Pass, s *normal.Statistics, chunk int, isLast bool) {
	lo, hi := cut(t.steps.Len, t.chunks, chunk)
	from, b, in := t.window(src, lo, hi), &w.pass, &w.stages[src]
	b.Rows, b.Cols, b.Across = from.rows, from.cols, t.across
	b.Use(s)
	packedRow := t.kind.Bytes(b.Cols)
	b.Dst, b.DstRow, b.SrcRow = nil, packedRow, packedRow
	in.open(&t.Src, t.kind)
	if p.After != nil {
		b.Src = w.buffers[2].Take(b.Rows * packedRow)
	} else {
		rows := in.rows(from)
		b.Src, b.SrcRow = rows.Data, t.kind.Bytes(rows.Row)
	}
	if !isLast {
		if p.Writes {
			b.Dst = w.buffers[2].Take(b.Rows * packedRow)
		}
		p.Run(t.kind, b)
		return
	}

	b.Weight, b.Bias = t.list(&w.stages[weights], &t.Weight, &one, lo, hi), t.list(&w.stages[biases], &t.Bias, &minusZero, lo, hi)
	to, out := t.window(dst, lo, hi), &w.stages[dst]
	out.open(&t.Dst, t.kind)
	out.streams = t.streams
	b.Dst = out.spaced(to)
	if b.Dst != nil && !t.streams && (!t.inPlace || p.After != nil) {
		b.DstRow = t.kind.Bytes(to.row)
		p.Run(t.kind, b)
		return
	}
	b.Dst = w.buffers[3].Take(b.Rows * packedRow)
	p.Run(t.kind, b)
	out.write(to, b.Dst)
}

// list returns some steps of a weight or a bias.
func (t *laneTile) list(s *stage, v, neutral *View, lo, hi int) []byte {
	if v.Data == nil {
		s.open(neutral, t.kind)
		return s.read(window{rows: 1, cols: hi - lo})
	}
	s.open(v, t.kind)
	return s.read(window{at: lo * v.Strides[0], col: v.Strides[0], rows: 1, cols: hi - lo})
}
