package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// Map sets dst to k applied to the inputs, which broadcast to it and may
// overlap it. Operands of other kinds than k's are cast on the way.
func Map(k *kernel.Map, dst *View, inputs ...*View) {
	n := dst.Len()
	if n == 0 {
		return
	}
	inPlace, flat, scalars, bits := false, dst.Kind == k.Out && dst.IsContiguous(), false, bitsOf(dst.Kind)+8*k.Cost
	var data [3][]byte
	for i, in := range inputs {
		inPlace = in.detachUnlessSame(dst) || inPlace
		if in.Len() == 1 && n > 1 {
			scalars = true
			continue
		}
		flat = flat && in.Kind == k.In[i] && in.At == 0 && in.Len() == n && in.IsContiguous()
		data[i], bits = in.Data, bits+bitsOf(in.Kind)
	}
	d := divide(n, bits)
	if flat && !scalars && int64(n)*int64(bits)/8 < 2*parallel.Grain {
		k.Run(dst.Data, data[0], data[1], data[2], n)
		return
	}

	m := newMapping(k, dst, inputs...)
	m.streams = !inPlace && shouldStream(dst)
	if flat {
		m.runAndRelease(d, (*mapping).flat)
	} else {
		m.plan(orderOf(dst))
		m.runAndRelease(d, (*mapping).tiled)
	}
}

func (m *mapping) tiled(w *workspace, lo, hi int) {
	out := m.open(w)
	for t := range m.grid.tiles(lo, hi) {
		result := out.target(t.window(0))
		m.apply(w, t, result)
		out.write(t.window(0), result)
	}
}

func orderOf(dst *View) order {
	if dst.Kind == elem.Bit {
		return byWords
	}
	return anyOrder
}

// A mapping is a kernel and its operands, the output first. It is pooled, so
// that a call on one goroutine allocates nothing.
type mapping struct {
	kernel  *kernel.Map
	views   []View
	streams bool
	grid    grid

	room [4]View
	own  workspace
}

var mappings mem.Pool[mapping]

func newMapping(k *kernel.Map, dst *View, inputs ...*View) *mapping {
	m := mappings.Get()
	m.kernel, m.views, m.streams = k, append(m.room[:0], *dst), false
	for _, in := range inputs {
		m.views = append(m.views, *in)
	}
	return m
}

func (m *mapping) runAndRelease(d division, loop func(m *mapping, w *workspace, lo, hi int)) {
	if d.tasks == 1 {
		loop(m, &m.own, 0, d.len)
		m.own.reset()
	} else {
		d.run(func(w *workspace, _, lo, hi int) { loop(m, w, lo, hi) })
	}
	clear(m.views)
	mappings.Put(m)
}

func (m *mapping) wanted(operand int) elem.Kind {
	if operand == 0 {
		return m.kernel.Out
	}
	return m.kernel.In[operand-1]
}

func (m *mapping) isScalar(operand int) bool { return operand == 2 && m.kernel.HasScalar }

var scalarWindow = window{rows: 1, cols: kernel.ScalarRun}

func (m *mapping) plan(o order) {
	var layouts [4]*layout.Layout
	widest, capacity := 1, stagedTile*64
	for i := range m.views {
		layouts[i], widest = &m.views[i].Layout, max(widest, bitsOf(m.wanted(i)))
	}
	if m.kernel.Out == elem.Bit || m.kernel.In[0] == elem.Bit {
		capacity *= 4 // every tile ends in a part of a word, which is slow
	}
	g := m.grid.plan(m.views[0].Shape, o, capacity/widest, layouts[:]...)
	direct := g.tileRows == 1 && !g.isFolded()
	for i := range m.views {
		direct = direct && (m.isScalar(i) || m.views[i].Kind == m.wanted(i) && g.cols.Stride[i] == 1)
	}
	if direct {
		g.tileCols = directTile
	}
}

// open readies w's stages, and returns the output's.
func (m *mapping) open(w *workspace) *stage {
	for i := range m.views {
		w.stages[i].open(&m.views[i], m.wanted(i))
	}
	w.stages[0].streams = m.streams
	return &w.stages[0]
}

func (m *mapping) apply(w *workspace, t *tile, result []byte) {
	var data [3][]byte
	for i := range m.views[1:] {
		part := t.window(i + 1)
		if m.isScalar(i + 1) {
			part = scalarWindow
		}
		data[i] = w.stages[i+1].read(part)
	}
	w.stages[0].run(m.kernel, result, &data, t.len())
}

// flat is the loop for operands that are contiguous or scalars, which is so
// light that a grid's bookkeeping would show.
func (m *mapping) flat(w *workspace, lo, hi int) {
	out, run := m.open(w), directTile
	var data, repeated [3][]byte
	for i := range m.views[1:] {
		if m.isScalar(i + 1) {
			repeated[i] = w.stages[i+1].read(scalarWindow)
		} else if m.views[i+1].Len() == 1 {
			run = stagedTile
			repeated[i] = w.stages[i+1].read(window{rows: 1, cols: min(run, hi-lo)})
		}
	}
	for ; lo < hi; lo += run {
		for i := range m.views[1:] {
			data[i] = repeated[i]
			if data[i] == nil {
				data[i] = m.views[i+1].Data[m.kernel.In[i].Bytes(lo):]
			}
		}
		out.run(m.kernel, out.data[m.kernel.Out.Bytes(lo):], &data, min(run, hi-lo))
	}
}
