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

// extent returns which of some steps is lowest in Src, how many elements from there
// the first step is, and how many they span.
func (t *Tile) extent(from, to int) (lowest, first, n int) {
	distance := (to - 1 - from) * t.Src[0].Row
	if distance < 0 {
		return to - 1, -distance, 1 - distance
	}
	return from, 0, 1 + distance
}

// liesEndToEnd reports whether Src and Dst have nothing but so many steps of one lane after another.
func (t *Tile) liesEndToEnd(steps int) bool {
	return t.Src[0].Row == 1 && t.Dst.Row == 1 && t.Src[0].Col == steps && t.Dst.Col == steps
}

// empty returns a part of the empty state.
func empty[A elem.Native](t *Tile, part int) A { return mem.Cast[A](t.Empty[part:])[0] }

// A marking reads the masks of a tile, which are bits for the plain kernels.
type marking struct {
	t               *Tile
	restarts, skips []uint64
}

func markingOf(t *Tile) marking {
	return marking{t, mem.Cast[uint64](t.Restart.Data), mem.Cast[uint64](t.Skip.Data)}
}

func (m marking) restartsAt(step, lane int) bool {
	return m.t.Marked && kernel.Bit(m.restarts, place(&m.t.Restart, step, lane)) != 0
}

// skipsAt is for a family that ReadsSkip.
func (m marking) skipsAt(step, lane int) bool {
	return m.t.Marked && kernel.Bit(m.skips, place(&m.t.Skip, step, lane)) != 0
}
