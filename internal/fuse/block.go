// Package fuse evaluates an expression on the CPU. Each pass takes a block that
// fits in cache through all its steps before it starts the next block.
package fuse

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// An Operation is a graph.Operation that the CPU can run.
type Operation interface {
	// Run fills b.Out. If a length of a result depends on the data, it sets b.Out.
	Run(b *Block) error
}

// A Doubter is an Operation that may set Block.IsDoubtful.
type Doubter interface{ Doubts(n *graph.Node) bool }

// A Batcher is an Operation that is slow on blocks of few positions.
type Batcher interface {
	// Batch returns the fewest positions on an axis that repay a call, and what their number should be a multiple of.
	Batch(n *graph.Node, axis int) (least, unit int)
}

// A Block is one step's part of one block, or the whole step. Its masks are
// contiguous and start on a word, and its outputs are apart from its inputs but for a Mapping's.
type Block struct {
	Node    *graph.Node
	In, Out []array.View

	// IsPart says that there are other blocks. What follows is set only then.
	IsPart bool
	// Origin is where the block starts, on each of the leading axes.
	Origin [cutAxes]int
	// Axis is the one along which the step takes its blocks in order, or graph.None.
	Axis   int
	IsLast bool // on Axis
	// State belongs to the step and the lanes of the block. It is nil at the first position.
	State  *any
	Policy loop.Policy
	*Scratch

	// IsDoubtful is set by a reduction whose order may have left the range of float64.
	// The pass then runs once more, with IsRetry.
	IsDoubtful, IsRetry bool

	// wholes has each of the first inputs if it is all in memory, and the pass leaves it as it is.
	wholes     [2]*array.View
	turn       *parallel.Turn // that the step holds, in a pipeline
	prepared   any
	isPrepared bool
}

// Scratch is one goroutine's memory for the loops.
type Scratch struct {
	Mapping  elementwise.Scratch
	Sweeping sweep.Scratch
	Rooms    [3]mem.Buffer // for a step to use while it runs
}

// Prepared returns b's loop. It must be prepared if it is new, as it is whenever the layouts have changed.
func Prepared[L any](b *Block) (l *L, isNew bool) {
	l, found := b.prepared.(*L)
	if !found {
		l = new(L)
		b.prepared = l
	}
	isNew, b.isPrepared = !found || !b.isPrepared, true
	return l, isNew
}

// State returns b's state, which start makes at the first position.
func State[S any](b *Block, start func() *S) *S {
	if *b.State == nil {
		*b.State = start()
	}
	return (*b.State).(*S)
}

// Resumes reports whether b's step goes on from block to block.
func (b *Block) Resumes() bool { return b.IsPart && b.Axis != graph.None }

// WithPast returns input i of b, with so many earlier positions of its Axis in front, if those can be read where they lie.
func (b *Block) WithPast(i, positions int) (v array.View, isThere bool) {
	whole := b.wholes[i]
	if whole == nil {
		return v, false
	}
	offset := -positions * whole.Strides[b.Axis]
	for axis, stride := range whole.Strides[:min(cutAxes, len(whole.Strides))] {
		offset += b.Origin[axis] * stride
	}
	shape := layout.WithLength(b.In[i].Shape, b.Axis, positions+b.In[i].Shape[b.Axis])
	return whole.With(layout.Layout{Shape: shape, Strides: whole.Strides}, offset), true
}

// HandOn lets the next block have the State, which the step must not touch again.
func (b *Block) HandOn() {
	if b.turn != nil {
		b.turn.Done()
		b.turn = nil
	}
}
