package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/rolling"
	"github.com/cumulus/cumulus/internal/mem"
)

// A window's result depends only on what is in it, and its rounding on where the
// runs of that length begin. If a block is whole runs of many lanes, the kernel hands
// its summaries on. Otherwise the block takes along the rows since the start of the last
// whole run, and goes through the function as a series of its own:
//
//	│ run │ run │ run │ run │ run │
//	      ├─ past ─┼──── block ───┤

// windowsInABlock repay what is carried into it, and leave room for long rows.
const windowsInABlock = 4

// longestSlide is the window from which that many of them would not stay in cache.
const longestSlide = 4096

// looksBack reports whether s is a window of a fixed number of positions, with no masks.
func (s *scanning) looksBack() bool {
	return s.windows != nil && s.windows.Window <= longestSlide && len(s.options.Arrays) == 0 && s.options.Carry == nil
}

func (s *scanning) Batch(n *graph.Node, axis int) (least, unit int) {
	if s.looksBack() && axis == fromFront(s.axis, len(n.Shape)) {
		return windowsInABlock * s.windows.Window, s.windows.Window
	}
	return 1, 1
}

// A slide is the state of a window: the kernel's own or, if blocks is nil, the past of each input.
type slide struct {
	job    rolling.Job
	blocks *rolling.Blocks
	pasts  [2]array.View
	stores [2]mem.Buffer // of the pasts
}

// slide runs a block of windows.
func (s *scanning) slide(b *fuse.Block) error {
	state := fuse.State(b, func() *slide { return s.newSlide(b) })
	if state.blocks == nil {
		return s.runWithPast(b, state)
	}
	j := &state.job
	j.Dst, j.X = &b.Out[0], &b.In[0]
	if len(b.In) > 1 {
		j.Y = &b.In[1]
	}
	j.RunBlock(state.blocks)
	if b.IsLast {
		state.blocks.Release()
	}
	return nil
}

func (s *scanning) newSlide(b *fuse.Block) *slide {
	result, call := &b.Out[0], s.call
	call.Axis = b.Axis
	state := &slide{job: s.windows.Job(result, &call)}
	isInOrder := slices.IsSortedFunc(result.Strides, func(a, b int) int { return b - a })
	if result.Shape[b.Axis]%s.windows.Window == 0 && isInOrder && state.job.TakesBlocks() {
		state.blocks = rolling.NewBlocks()
	}
	return state
}

// runWithPast runs a block, with its past in front.
func (s *scanning) runWithPast(b *fuse.Block, state *slide) error {
	result := &b.Out[0]
	axis, steps := b.Axis, result.Shape[b.Axis]
	pastOf := func(position int) int { return min(position, s.windows.Window+position%s.windows.Window) }
	past, next := pastOf(b.Origin[axis]), pastOf(b.Origin[axis]+steps)
	shape := layout.WithLength(result.Shape, axis, past+steps)
	part := func(v *array.View, start, end int) array.View {
		return v.With(new(layout.Check).Slice(v.Layout, axis, start, end))
	}

	joined := fuse.Block{Node: b.Node, In: make([]array.View, len(b.In)), Out: []array.View{roomIn(&b.Rooms[len(b.In)], result.Kind, shape)}}
	for i := range b.In {
		x, isThere := b.WithPast(i, past)
		if !isThere {
			x = roomIn(&b.Rooms[i], b.In[i].Kind, shape)
			if past > 0 {
				front := part(&x, 0, past)
				place(&front, &state.pasts[i])
			}
			back := part(&x, past, past+steps)
			place(&back, &b.In[i])
			if last := part(&x, past+steps-next, past+steps); !b.IsLast {
				state.pasts[i] = roomIn(&state.stores[i], x.Kind, last.Shape)
				elementwise.Copy(&state.pasts[i], &last)
			}
		}
		joined.In[i] = x
	}
	b.HandOn()
	if err := s.run(&joined, s.optionsFor(&joined, nil)); err != nil {
		return err
	}
	own := part(&joined.Out[0], past, past+steps)
	elementwise.Copy(result, &own)
	return nil
}

// roomIn returns a row-major array in a buffer. A mask is cleared, and numbers are junk.
func roomIn(buffer *mem.Buffer, k elem.Kind, shape []int) array.View {
	v := array.View{Layout: layout.RowMajor(shape), Kind: k, Data: buffer.Take(k.Bytes(layout.Len(shape)))}
	if k == elem.Bit {
		clear(v.Data)
	}
	return v
}

// place copies to part of an array or a mask.
func place(part, src *array.View) {
	if part.Kind == elem.Bit {
		elementwise.PutBits(part, src)
	} else {
		elementwise.Copy(part, src)
	}
}
