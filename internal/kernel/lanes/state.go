package lanes

import (
	"bytes"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// A State is the running values of some lanes: a matrix with a column for each
// lane and a row for each of a family's parts, however many those are. All its
// elements have one size.
type State struct {
	Data  []byte
	Pitch int // bytes from a part to the next
}

// Part returns a row of s, with at least an element for each lane.
func Part[A elem.Native](s State, part int) []A { return mem.Cast[A](s.Bytes(part)) }

// Bytes is Part for elements of any kind.
func (s State) Bytes(part int) []byte { return s.Data[part*s.Pitch:] }

// spareLanes follow each part, since an interleaved kernel stores four at a time.
const spareLanes = 3

// StateBytes returns the room that the state of n lanes takes, in whole cache lines.
func (op *Op) StateBytes(n int) int { return op.Parts * op.pitch(n) }

func (op *Op) pitch(n int) int {
	return (op.Running.Size()*(n+spareLanes) + mem.CacheLine - 1) &^ (mem.CacheLine - 1)
}

// StateIn returns a state of n lanes, which holds junk, in room.
func (op *Op) StateIn(room *mem.Buffer, n int) State {
	pitch := op.pitch(n)
	return State{room.Take(op.Parts * pitch), pitch}
}

// StateAt returns the state of n lanes that starts data.
func (op *Op) StateAt(data []byte, n int) State { return State{data[:op.StateBytes(n)], op.pitch(n)} }

// Plane returns s with a row for each part.
func (op *Op) Plane(s State) kernel.Plane {
	return kernel.Plane{Data: s.Data, Row: s.Pitch / op.Running.Size(), Col: 1}
}

// SameState reports whether n lanes have the same bits in a and b.
func (op *Op) SameState(a, b State, n int) bool {
	for part := range op.Parts {
		if size := op.Running.Bytes(n); !bytes.Equal(a.Bytes(part)[:size], b.Bytes(part)[:size]) {
			return false
		}
	}
	return true
}

// An emptyLine is a cache line of one part of the empty state.
type emptyLine [mem.CacheLine / 8]uint64

// Clear empties the state of t's lanes.
func (t *Tile) Clear() {
	lines, each := mem.Cast[emptyLine](t.State.Data), int(uint(t.State.Pitch)/mem.CacheLine)
	for part := range min(t.Op.Parts, len(t.Empty)) {
		if each == 1 {
			lines[part] = t.emptyLines[part]
		} else {
			move.Fill(lines[part*each:][:each], t.emptyLines[part])
		}
	}
	if t.Op.Parts > len(t.Empty) {
		clear(lines[len(t.Empty)*each:])
	}
}

// Results finishes the state of a reduction after so many steps, and returns each lane's result.
func (t *Tile) Results(steps int64) ([]byte, elem.Kind) {
	op := &t.Op
	if op.Finish != nil {
		op.Finish(op, t.State, t.Lanes, steps)
	}
	k := op.KindOfPart(op.ResultPart())
	return t.State.Bytes(op.ResultPart())[:k.Bytes(t.Lanes)], k
}
