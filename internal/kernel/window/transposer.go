package window

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// A transposer gives the lanes of a Tile to a method that needs each in one piece.
type transposer struct {
	series, outputs         []float64 // of a few lanes in turn
	ownElements, ownOutputs [groupLanes][]float64
}

// eachGroup has visit give so many steps of some lanes of t's Dst. A lane's elements are some room, and then rows of src.
// The lanes of a cache line are moved together, so that each line is visited once.
func (r *transposer) eachGroup(t *Tile, src kernel.Plane, room, rows, steps, lanes int, visit func(first int, results, elements [][]float64)) {
	src, readsDown := upMemory(src, rows)
	dst, writesDown := upMemory(t.Dst, steps)
	length := room + rows
	for first := 0; first < lanes; first += groupLanes {
		n := min(groupLanes, lanes-first)
		r.series, r.outputs = sized(r.series, n*length), sized(r.outputs, n*steps)
		if rows > 0 {
			move.Rect(elem.Float64, kernel.Plane{Data: mem.Cast[byte](r.series), At: room, Row: 1, Col: length}, src.From(0, first), rows, n)
		}
		for lane := range n {
			r.ownElements[lane], r.ownOutputs[lane] = r.series[lane*length:][:length], r.outputs[lane*steps:][:steps]
			if readsDown {
				slices.Reverse(r.ownElements[lane][room:])
			}
		}
		visit(first, r.ownOutputs[:n], r.ownElements[:n])
		for lane := 0; writesDown && lane < n; lane++ {
			slices.Reverse(r.ownOutputs[lane])
		}
		if !t.Primes {
			move.Rect(elem.Float64, dst.From(0, first), kernel.Plane{Data: mem.Cast[byte](r.outputs), Row: 1, Col: steps}, steps, n)
		}
	}
}

// eachLane is eachGroup for a method that takes one at a time.
func (r *transposer) eachLane(t *Tile, src kernel.Plane, room, rows, steps, lanes int, visit func(lane int, results, elements []float64)) {
	r.eachGroup(t, src, room, rows, steps, lanes, func(first int, results, elements [][]float64) {
		for i := range results {
			visit(first+i, results[i], elements[i])
		}
	})
}

// upMemory returns so many rows of p in the order of their storage.
func upMemory(p kernel.Plane, rows int) (_ kernel.Plane, isReversed bool) {
	if p.Row >= 0 {
		return p, false
	}
	p.At, p.Row = p.At+(rows-1)*p.Row, -p.Row
	return p, true
}
