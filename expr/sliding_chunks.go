package expr

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/rolling"
)

// A block of few lanes does not fill the kernel's vectors. So it is cut into chunks of
// whole runs, which are laid side by side, each with the run before it:
//
//	rows 0 1 2 3 4 5 6    as    0 2 4
//	                            1 3 5
//	                            2 4 6

const (
	fewLanes     = 8
	mostChunks   = 32
	runsInAChunk = 8 // at least, so that the one before costs little
)

// runInChunks computes the windows down the rows of b, whose arrays are row-major,
// and reports whether the kernel could.
func (s *scanning) runInChunks(b *fuse.Block, scratch *fuse.Scratch) bool {
	result, window := &b.Out[0], s.windows.Window
	rows, cols := result.Shape[0], layout.Len(result.Shape[1:])
	chunks := min(mostChunks, rows/window/runsInAChunk) &^ 3
	if chunks == 0 || b.In[0].Kind == elem.Bit {
		return false
	}
	length := layout.RoundUp(layout.CeilDiv(rows-window, chunks), window)
	shape, call := []int{window + length, chunks * cols}, s.call
	call.Axis = 0
	var sideBySide [3]array.View // the result, and the inputs
	for i := range 1 + len(b.In) {
		sideBySide[i] = roomIn(&scratch.Rooms[len(sideBySide)+i], result.Kind, shape)
	}
	job := s.windows.Job(&sideBySide[0], &call)
	if !job.TakesBlocks() {
		return false
	}

	// planes returns a chunk's rows from one on, in both arrangements, and how many there are.
	planes := func(series, packed *array.View, chunk, from int) (a, b kernel.Plane, n int) {
		first := chunk*length + from
		return kernel.Plane{Data: series.Data, At: first * cols, Row: cols, Col: 1},
			kernel.Plane{Data: packed.Data, At: from*shape[1] + chunk*cols, Row: shape[1], Col: 1}, min(shape[0]-from, rows-first)
	}
	for i := range b.In {
		for chunk := range chunks {
			if series, packed, n := planes(&b.In[i], &sideBySide[i+1], chunk, 0); n > 0 {
				move.Rect(result.Kind, packed, series, n, cols)
			}
		}
	}
	job.X = &sideBySide[1]
	if len(b.In) > 1 {
		job.Y = &sideBySide[2]
	}
	state := rolling.NewBlocks()
	job.RunBlock(state)
	state.Release()
	for chunk := range chunks {
		if series, packed, n := planes(result, &sideBySide[0], chunk, min(chunk, 1)*window); n > 0 {
			move.Rect(result.Kind, series, packed, n, cols)
		}
	}
	return true
}
