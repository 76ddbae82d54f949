// Package index holds the traversals that pick elements by indices or by a mask.
package index

import (
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// A Scratch is one goroutine's memory.
type Scratch struct {
	dst, src, indices, marks tile.Stage
	offsets                  mem.Buffer
}

// Close implements loop.Scratch.
func (s *Scratch) Close() {
	for _, stage := range [...]*tile.Stage{&s.dst, &s.src, &s.indices, &s.marks} {
		stage.Close()
	}
}

var scratches loop.Pool[Scratch, *Scratch]
