// Package lanes holds the kernels that carry a running value along each lane
// of an array: scans, which write it at every step, and reductions.
package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Block is some steps of some lanes. In each plane a row is a step, in the
// order of travel, and a column is a lane.
type Block struct {
	Steps, Lanes    int
	Src, Dst, Index kernel.Plane
	// Restart and Skip, of the state's kind, are not zero where marked. Only
	// an Op with an index takes Skip; for the others, Absent stands in.
	Restart, Skip kernel.Plane
	// State holds each part of the running values, with room for three more.
	State [2][]byte
	// Empty has the bits of each part of the empty state, at its start.
	Empty [2]uint64
	// Position is the index of the first step. Direction is 1 or -1.
	Position, Direction int64
	Exclusive           int64 // all ones or zero
	// Chunk is how many steps an across kernel takes before it turns to the next lanes.
	Chunk int
	// Ahead is how far, in bytes, a prefix kernel asks for Src before it gets there.
	Ahead int
	// Lead is how many elements further on each of four interleaved lanes starts.
	Lead     [4]int
	Stream   bool // write past the cache where vectors are aligned
	Marked   bool
	Adjacent bool // every plane has Col 1
	Discard  bool // only the state is wanted; the outputs are scratch
}

// A Split says how a lane may be cut into stretches that run at the same time.
type Split int

// The splits.
const (
	Never  Split = iota // it would change the rounding
	Freely              // the operation is exactly associative
	Evenly              // at fixed places, whatever the number of threads
)

// An Op is a scan or a reduction of one element type.
type Op struct {
	Stored  elem.Kind   // of Src and Dst
	State   []elem.Kind // of each part
	Indexed bool        // the second part is a position
	Picks   bool        // the result is one of the elements, so a reduction needs one
	// Absent is an element that leaves the state as a skipped one must.
	Absent elem.Number
	Split  Split
	// Merge folds the state of the next stretch, begun empty, into that of each lane.
	Merge func(state, next [2][]byte, lanes int)
	// Finish, if not nil, turns the last part of a reduction's state into its result.
	Finish func(state [2][]byte, lanes, steps int)
	// Total, if not nil, is a reduction that gives the same state sooner, in any order.
	Total *Op
	// Cost is the time for an element, in bytes of memory traffic.
	Cost int

	empty     [2]elem.Number // the state before any element
	emptyBits [2]uint64
	kernels   *[isa.Levels]kernels
}

// kernels run the steps from "from" to "to".
type kernels struct {
	// across takes the lanes from lane to end. It is fast if they are Adjacent,
	// and with AVX-512 they must be.
	across, marked func(b *Block, from, to, lane, end int)
	// along, which may be nil, takes all lanes, whose steps must be neighbours.
	along func(b *Block, from, to int)
	group int // along takes so many steps at a time
	// short, which may be nil, takes whole lanes that lie end to end, between two
	// elements, and returns where it stopped. Steps numbers the elements from "from" on.
	short func(b *Block, dst, src []byte, steps []int32, from, to int) int
}

// lookAhead is about what memory delivers within its own latency.
const lookAhead = 1536

// Prepare sets what stays the same in b throughout a call.
func (op *Op) Prepare(b *Block, reverse, exclusive bool) {
	b.Empty, b.Direction, b.Exclusive = op.emptyBits, 1, 0
	if reverse {
		b.Direction = -1
	}
	b.Ahead = int(b.Direction) * lookAhead
	if exclusive {
		b.Exclusive = -1
		if op.empty[0] == elem.Float(0) {
			b.Empty[0] = 0 // an empty sum that is seen is +0
		}
	}
}

// Allot gives state room for n lanes, from a buffer for each part.
func (op *Op) Allot(state *[2][]byte, buffers []mem.Buffer, n int) {
	for part, k := range op.State {
		state[part] = buffers[part].Take(k.Size() * (n + 3))
	}
}

// Clear empties the state of b's lanes.
func (op *Op) Clear(b *Block) {
	for part, k := range op.State {
		if k.Size() == 8 {
			move.Fill(mem.Cast[uint64](b.State[part]), b.Empty[part])
		} else {
			move.Fill(mem.Cast[uint32](b.State[part]), mem.Cast[uint32](b.Empty[part:])[0])
		}
	}
}

// OfNothing returns the result of a reduction over no elements.
func (op *Op) OfNothing() elem.Number {
	bits, last := op.emptyBits, len(op.State)-1
	state := [2][]byte{mem.Cast[byte](bits[:1]), mem.Cast[byte](bits[1:])}
	if op.Finish != nil {
		op.Finish(state, 1, 0)
	}
	return elem.Load(op.State[last], state[last], 0)
}
