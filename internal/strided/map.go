package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/parallel"
)

// Map sets dst to k applied to the inputs, which broadcast to it and may
// overlap it. Operands of other kinds than k's are cast on the way.
func Map(k *kernel.Map, dst *View, inputs ...*View) {
	n := dst.Len()
	if n == 0 {
		return
	}
	inPlace, plain, bits := false, dst.Kind == k.Out && dst.IsContiguous(), bitsOf(dst.Kind)
	var data [3][]byte
	for i, in := range inputs {
		inPlace = in.detachUnlessSame(dst) || inPlace
		plain = plain && in.Kind == k.In[i] && in.At == 0 && in.Len() == n && in.IsContiguous()
		data[i], bits = in.Data, bits+bitsOf(in.Kind)
	}
	if plain && int64(n)*int64(bits)/8 < 2*parallel.Grain {
		k.Run(dst.Data, data[0], data[1], data[2], n)
		return
	}

	m := newMapping(k, dst, inputs)
	streams, o := !inPlace && shouldStream(dst), anyOrder
	if dst.Kind == elem.Bit {
		o = byWords
	}
	g := m.grid(o, streams)
	divide(n, bits).run(func(w *workspace, _, lo, hi int) {
		out := m.open(w)
		out.streams = streams
		for t := range g.tiles(lo, hi) {
			result := out.target(t.window(0))
			m.apply(w, t, result)
			out.write(t.window(0), result)
		}
	})
}

// A mapping is a kernel and its operands, the output first.
type mapping struct {
	kernel *kernel.Map
	views  []View
}

func newMapping(k *kernel.Map, dst *View, inputs []*View) mapping {
	views := append(make([]View, 0, 1+len(inputs)), *dst)
	for _, in := range inputs {
		views = append(views, *in)
	}
	return mapping{k, views}
}

func (m mapping) wanted(operand int) elem.Kind {
	if operand == 0 {
		return m.kernel.Out
	}
	return m.kernel.In[operand-1]
}

func (m mapping) grid(o order, streams bool) *grid {
	var layouts [4]*layout.Layout
	widest := 1
	for i := range m.views {
		layouts[i], widest = &m.views[i].Layout, max(widest, bitsOf(m.wanted(i)))
	}
	g := newGrid(m.views[0].Shape, o, stagedTile*64/widest, layouts[:]...)
	direct := g.tileRows == 1 && !streams
	for i := range m.views {
		direct = direct && m.views[i].Kind == m.wanted(i) && g.cols.Stride[i] == 1
	}
	if direct {
		g.tileCols = directTile
	}
	return g
}

// open readies w's stages, and returns the output's.
func (m mapping) open(w *workspace) *stage {
	for i := range m.views {
		w.stages[i].open(&m.views[i], m.wanted(i))
	}
	return &w.stages[0]
}

func (m mapping) apply(w *workspace, t *tile, result []byte) {
	var data [3][]byte
	for i := range m.views[1:] {
		data[i] = w.stages[i+1].read(t.window(i + 1))
	}
	m.kernel.Run(result, data[0], data[1], data[2], t.len())
}

// Copy broadcasts src to dst, which it may overlap, and casts it to dst's kind.
func Copy(dst, src *View) {
	if dst.Kind != src.Kind {
		Map(cast.To[dst.Kind][src.Kind], dst, src)
		return
	}
	if dst.Len() == 0 || src.detachUnlessSame(dst) {
		return
	}
	to, from, o := *dst, *src, anyOrder
	if to.Kind == elem.Bit {
		o = byWords
	}
	g, streams := newGrid(to.Shape, o, 4*stagedTile, &to.Layout, &from.Layout), shouldStream(dst)
	divide(g.len, 2*bitsOf(to.Kind)).run(func(w *workspace, _, lo, hi int) {
		out, in := &w.stages[0], &w.stages[1]
		out.open(&to, to.Kind)
		in.open(&from, to.Kind)
		out.streams = streams && g.cols.Stride[0] == 1
		for t := range g.tiles(lo, hi) {
			if out.streams {
				out.write(t.window(0), in.read(t.window(1)))
			} else {
				move.Block(to.Kind, out.plane(t.window(0)), in.plane(t.window(1)), t.height, t.width)
			}
		}
	})
}
