package normalize

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/norm"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// A Scratch is one goroutine's memory for any Loop.
type Scratch struct {
	operands Operands // of the run that this goroutine called
	lanes    wholeLanes
	tile     norm.Tile

	src, dst, weights, biases, firsts tile.Stage

	statistics, factors, partTotals mem.Buffer
	subtotals                       []mem.Buffer // see gather
	rescaled                        mem.Buffer   // the input, times the factors
	between                         mem.Buffer   // a pass's output that is not the result
	result                          mem.Buffer   // on its way to Dst
}

// Close implements loop.Scratch.
func (s *Scratch) Close() {
	for _, stage := range [...]*tile.Stage{&s.src, &s.dst, &s.weights, &s.biases, &s.firsts} {
		stage.Close()
	}
	s.lanes.Loop, s.lanes.Operands, s.tile = nil, nil, norm.Tile{}
}

// mostParts is the most parts into which long lanes are cut for threads. Each
// has totals of its own, which are added up in order.
const mostParts = 32

// wholeLanes are the norm.Lanes of one goroutine. Lanes that do not fit in
// cache are read again for each pass, a chunk of steps at a time.
type wholeLanes struct {
	*Loop
	*Operands
	own        *Scratch
	at         [2]int // by slot
	count      int
	kind       elem.Kind
	statistics norm.Statistics
	factors    []float64 // nil unless they are rescaled
}

func (w *wholeLanes) open(l *Loop, o *Operands, own *Scratch, at *layout.Offsets, count int) {
	w.Loop, w.Operands, w.own, w.at, w.count = l, o, own, [2]int{src: at[src], dst: at[dst]}, count
	w.kind, w.factors = o.Dst.Kind.Computed(), nil
	s := &w.statistics
	fields := [...]*[]float64{&s.Centre, &s.Scale, &s.Shift, &s.Total, &s.Second}
	room := numbers(&own.statistics, len(fields)*count)
	for i, field := range fields {
		*field = room[i*count:][:count]
	}
}

func numbers(room *mem.Buffer, n int) []float64 {
	return mem.Cast[float64](room.Take(elem.Float64.Bytes(n)))
}

func (w *wholeLanes) Statistics() *norm.Statistics { return &w.statistics }

func (w *wholeLanes) Size() (elem.Kind, int) { return w.kind, w.steps.Len }

func (w *wholeLanes) Rescale() []float64 {
	w.factors = numbers(&w.own.factors, w.count)
	return w.factors
}

func (w *wholeLanes) First(firsts []float64) {
	in := &w.own.firsts
	in.Open(&w.Src, elem.Float64)
	copy(firsts, mem.Cast[float64](in.Read(tile.Run(w.at[src], w.lanes.Stride[src], w.count))))
	for i, factor := range w.factors {
		firsts[i] *= factor
	}
}

func (w *wholeLanes) Gather(p *norm.Pass) {
	totals := &w.statistics.Totals
	p.Clear(totals)
	if w.chunks == 1 {
		w.runToScratch(w.own, p, totals, 0)
		return
	}
	d, pitch := w.parts(), layout.RoundUp(w.count, mem.CacheLine/8) // threads do not share a line
	room := numbers(&w.own.partTotals, 2*pitch*d.Tasks)
	totalsOf := func(part int) *norm.Totals {
		return &norm.Totals{Total: room[2*part*pitch:][:w.count], Second: room[(2*part+1)*pitch:][:w.count]}
	}
	scratches.Run(d, nil, func(s *Scratch, part, lo, hi int) { w.gather(s, p, totalsOf(part), lo, hi, 0) })
	for part := range d.Tasks {
		p.Merge(totals, totalsOf(part))
	}
}

func (w *wholeLanes) parts() loop.Division {
	each := layout.CeilDiv(w.chunks, mostParts)
	return loop.Division{Workers: w.helpers, Tasks: layout.CeilDiv(w.chunks, each), Size: each, Len: w.chunks}
}

// gather sets totals to those of some chunks. It adds halves of many pairwise,
// so that a sum's error grows only with the logarithm of its length.
func (w *wholeLanes) gather(s *Scratch, p *norm.Pass, totals *norm.Totals, lo, hi, depth int) {
	if hi-lo == 1 || (hi-lo)*w.stepTile <= norm.SubtotalSteps {
		p.Clear(totals)
		for chunk := lo; chunk < hi; chunk++ {
			w.runToScratch(s, p, totals, chunk)
		}
		return
	}
	if len(s.subtotals) == depth {
		s.subtotals = append(s.subtotals, mem.Buffer{})
	}
	room, middle := numbers(&s.subtotals[depth], 2*w.count), (lo+hi)/2
	later := norm.Totals{Total: room[:w.count], Second: room[w.count:]}
	w.gather(s, p, totals, lo, middle, depth+1)
	w.gather(s, p, &later, middle, hi, depth+1)
	p.Merge(totals, &later)
}

func (w *wholeLanes) write(p *norm.Pass) {
	if w.chunks == 1 {
		w.runToDst(w.own, p, 0) // the output of p.After is still in scratch
		return
	}
	scratches.Run(w.parts(), nil, func(s *Scratch, _, lo, hi int) {
		room := numbers(&s.partTotals, 2*w.count)
		unwanted := norm.Totals{Total: room[:w.count], Second: room[w.count:]}
		clear(room)
		for chunk := lo; chunk < hi; chunk++ {
			if p.After != nil {
				w.runToScratch(s, p.After, &unwanted, chunk)
			}
			w.runToDst(s, p, chunk)
		}
	})
}

// rect returns an operand's part of some steps, with rows as the kernels want them.
func (w *wholeLanes) rect(slot, lo, hi int) tile.Rect {
	step := w.steps.Stride[slot]
	part := tile.RectOf(w.at[slot]+lo*step, w.lanes.Stride[slot], step, w.count, hi-lo)
	if w.across {
		return part.T()
	}
	return part
}

// load points s's tile at p's input for some steps. Its rows of output are packed.
func (w *wholeLanes) load(s *Scratch, p *norm.Pass, totals *norm.Totals, lo, hi int) *norm.Tile {
	from, t := w.rect(src, lo, hi), &s.tile
	t.Rows, t.Cols, t.Across = from.Rows, from.Cols, w.across
	t.Use(&w.statistics, totals)
	t.Dst, t.DstRow = nil, w.kind.Bytes(t.Cols)
	if p.After != nil {
		t.Src, t.SrcRow = s.between.Take(t.Rows*t.DstRow), t.DstRow
		return t
	}
	s.src.Open(&w.Src, w.kind)
	rows := s.src.Rows(from)
	t.Src, t.SrcRow = rows.Data, w.kind.Bytes(rows.Row)
	if w.factors != nil {
		t.Dst, t.Scale = s.rescaled.Take(t.Rows*t.DstRow), w.factors
		norm.Scaled.Run(w.kind, t)
		t.Src, t.SrcRow, t.Dst, t.Scale = t.Dst, t.DstRow, nil, w.statistics.Scale
	}
	return t
}

func (w *wholeLanes) runToScratch(s *Scratch, p *norm.Pass, totals *norm.Totals, chunk int) {
	lo, hi := cut(w.steps.Len, w.chunks, chunk)
	t := w.load(s, p, totals, lo, hi)
	if p.Writes {
		t.Dst = s.between.Take(t.Rows * t.DstRow)
	}
	p.Run(w.kind, t)
}

func (w *wholeLanes) runToDst(s *Scratch, p *norm.Pass, chunk int) {
	lo, hi := cut(w.steps.Len, w.chunks, chunk)
	t, to := w.load(s, p, &w.statistics.Totals, lo, hi), w.rect(dst, lo, hi)
	t.Weight = w.list(&s.weights, &w.Weight, mem.Cast[byte](one[:]), lo, hi)
	t.Bias = w.list(&s.biases, &w.Bias, mem.Cast[byte](minusZero[:]), lo, hi)
	s.dst.Open(&w.Dst, w.kind)
	s.dst.NonTemporal = w.nonTemporal
	readsDst := w.inPlace && p.After == nil
	if own := s.dst.Spaced(to); own != nil && !w.nonTemporal && !readsDst {
		t.Dst, t.DstRow = own, w.kind.Bytes(to.Row)
		p.Run(w.kind, t)
		return
	}
	t.Dst = s.result.Take(t.Rows * t.DstRow)
	p.Run(w.kind, t)
	s.dst.Write(to, t.Dst)
}

// The neutral weight and bias, which keep even the sign of a zero.
var one, minusZero = [1]float32{1}, [1]uint32{1 << 31}

// list returns some steps of a weight or a bias, or of the float32 that stands for none.
func (w *wholeLanes) list(s *tile.Stage, v *array.View, neutral []byte, lo, hi int) []byte {
	if !v.HasElements() {
		s.Open(&array.View{Data: neutral, Kind: elem.Float32}, w.kind)
		return s.Read(tile.Run(0, 0, hi-lo))
	}
	s.Open(v, w.kind)
	return s.Read(tile.Run(lo*v.Strides[0], v.Strides[0], hi-lo))
}
