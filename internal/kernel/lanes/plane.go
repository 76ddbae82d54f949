package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// The plain kernels take a plane apart into variables. A struct of that size
// would stay in memory, and be copied at each use.

// elements returns the storage of p, and the distance from a step to the next.
func elements[T elem.Native](p *kernel.Plane) (data []T, stride int) {
	return mem.Cast[T](p.Data), p.Row
}

// place returns which of p's elements is a step of a lane.
func place(p *kernel.Plane, step, lane int) int { return p.At + step*p.Row + lane*p.Col }

// row returns n neighbouring elements of p, from a step of a lane on.
func row[T elem.Native](p *kernel.Plane, step, lane, n int) []T {
	return mem.Cast[T](p.Data)[place(p, step, lane):][:n]
}

// strip is the number of neighbouring lanes whose states a plain kernel keeps in registers.
const strip = 4

// ends returns the step of an along kernel's that is lowest in memory, and how
// far from that is the one that comes first.
func (t *Tile) ends(from, to int) (lowest, first int) {
	if t.Direction < 0 {
		return to - 1, to - 1 - from
	}
	return from, 0
}

// empty returns a part of the empty state.
func empty[A elem.Native](t *Tile, part int) A { return mem.Cast[A](t.Empty[part:])[0] }
