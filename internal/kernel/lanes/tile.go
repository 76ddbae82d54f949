// Package lanes holds the kernels that carry a running value along each lane
// of an array: scans, which write it at every step, and reductions.
package lanes

import (
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// MaxInputs is the most arrays whose elements one step takes.
const MaxInputs = 2

const maxParams = 8

// A Tile is some steps of some lanes. In each plane a row is a step, in the
// order of travel, and a column is a lane. The assembly reads these fields.
type Tile struct {
	Steps, Lanes int
	Src          [MaxInputs]kernel.Plane
	Dst, Index   kernel.Plane
	// Restart and Skip count if the tile is Marked, and Skip only for a family that ReadsSkip.
	// They are bits if it IsPlain. For the assembly they have the state's kind, and are not zero where marked.
	Restart, Skip kernel.Plane
	State         State
	// Empty has the bits of the first parts of the empty state, at each word's start.
	Empty [2]uint64
	// Params has the bits of the Op's.
	Params [maxParams]uint64
	// Position is the index of the first step. Direction is 1 or -1.
	Position, Direction int64
	Exclusive           int64 // all ones or zero
	// StripSteps is how many steps an across kernel takes before it turns to the next lanes.
	StripSteps int
	// Ahead is how far, in bytes, a prefix kernel asks for Src before it gets there.
	Ahead int
	// Lead is how many elements further on each of four interleaved lanes starts.
	Lead        [4]int
	NonTemporal bool // write around the cache where vectors are aligned
	Marked      bool
	IsPlain     bool // the assembly across lanes is not to be used
	Adjacent    bool // every plane has Col 1
	IsApart     bool // the lanes of the first input and of Dst have 64 bits, and one Col; see Op.TakesLanesApart
	// IsInMemory says that Src is where the input lies, which is too large for the caches.
	IsInMemory bool
	Follows    bool // the states have just been through another tile
	Discard    bool // only the state is wanted; the outputs are scratch
	Op         Op
	shares     *shareTables
	emptyLines [2]emptyLine
}

// lookAhead is about what memory delivers within its own latency.
const lookAhead = 1536

// Prepare sets what stays the same in t throughout a call.
func (t *Tile) Prepare(op *Op, reverse, exclusive bool) {
	t.Direction, t.Ahead = 1, lookAhead
	if reverse {
		t.Direction, t.Ahead = -1, -lookAhead
	}
	// Nothing has changed when a loop runs on block after block. Another call may have its Params in the same place.
	if t.Op != *op || exclusive != (t.Exclusive != 0) || op.Params != nil && !slices.Equal(t.Params[:], mem.Cast[uint64](op.Params[:])) {
		t.take(*op, exclusive)
	}
}

func (t *Tile) take(op Op, exclusive bool) {
	t.Op, t.Exclusive = op, -int64(kernel.BitOf(exclusive))
	if op.Params != nil {
		copy(t.Params[:], mem.Cast[uint64](op.Params[:]))
	}
	for part := range min(op.Parts, len(t.Empty)) {
		switch op.Empty[part] {
		case Vacant:
			t.Empty[part] = vacant
		case FirstParam:
			t.Empty[part] = t.Params[0]
		default:
			t.Op.empty(part, exclusive).Store(t.Op.KindOfPart(part), mem.Cast[byte](t.Empty[part:]))
		}
		move.FillWords(t.emptyLines[part][:], mem.Cast[byte](t.Empty[part:])[:op.Running.Size()])
	}
}
