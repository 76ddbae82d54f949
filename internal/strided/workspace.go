package strided

import (
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/normal"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A workspace is the scratch memory of one goroutine.
type workspace struct {
	stages  [layout.MaxOperands + 1]stage
	buffers [7]mem.Buffer
	lanes   laneTile
	pass    normal.Block
}

var workspaces mem.Pool[workspace]

func (w *workspace) release() {
	w.reset()
	if w.lanes.w != nil || w.pass.Src != nil {
		w.lanes, w.pass = laneTile{}, normal.Block{}
	}
	workspaces.Put(w)
}

// reset completes the writes, and lets go of the operands.
func (w *workspace) reset() {
	for i := range w.stages {
		if s := &w.stages[i]; s.data != nil {
			if s.streams {
				move.Fence()
			}
			s.data, s.heldData, s.held, s.streams = nil, nil, window{}, false
		}
	}
}
