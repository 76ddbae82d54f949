// Package norm holds the kernels that normalise each lane of an array by its
// own statistics: softmax and the norms. A method is a few passes over the lanes.
package norm

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// Lanes are some whole lanes of an array, however they are stored.
type Lanes interface {
	// Statistics returns the numbers that passes over the lanes read and write.
	Statistics() *Statistics
	// Size returns the kind that passes work in, and the length of a lane.
	Size() (k elem.Kind, steps int)
	// First copies each lane's first element to dst.
	First(dst []float64)
	// Gather sets the totals to those of a pass.
	Gather(*Pass)
	// Rescale returns room for a factor for each lane. From then on, elements
	// are multiplied by it as they are read.
	Rescale() (factors []float64)
}

// A Method gathers the statistics of some lanes, and returns the pass that writes their result.
type Method func(Lanes) *Pass

// ShortestRow is the length from which a row fills a vector on every instruction set.
const ShortestRow = 16

// Statistics has a number for each lane in each field.
type Statistics struct {
	Centre, Scale, Shift []float64 // what passes read
	Totals
}

// Totals are what passes add to. The second is a Tile's Squares or its Ties.
type Totals struct{ Total, Second []float64 }

// A Tile is a rectangle of elements whose columns are neighbours. Each row is
// part of a lane or, if Across, a step of all the lanes. The assembly reads these fields.
type Tile struct {
	Dst, Src       []byte // apart from each other
	DstRow, SrcRow int    // bytes from a row to the next
	Rows, Cols     int
	Across         bool

	Centre, Scale, Shift, Total, Squares, Ties []float64 // see Statistics
	Weight, Bias                               []byte    // an element for each step
}

// Use points the tile at the statistics of its lanes, and at the totals to add to.
func (t *Tile) Use(s *Statistics, totals *Totals) {
	t.Centre, t.Scale, t.Shift = s.Centre, s.Scale, s.Shift
	t.Total, t.Squares, t.Ties = totals.Total, totals.Second, totals.Second
}

// vectors has a pass's assembly by kind, instruction set and the way that lanes lie.
type vectors [elem.Float32 + 1][isa.Levels][2]func(*Tile)

const isAlong, isAcross = 0, 1

// A Pass goes once over a tile of float64 or float32.
type Pass struct {
	// After, if not nil, is the pass whose output is this one's input. A
	// Method gathers it last.
	After *Pass
	// Writes says that the pass needs a Dst.
	Writes bool

	sums, isMax bool // what its totals are
	plain       [elem.Float32 + 1]func(*Tile)
	vectors     *vectors
}

// Scaled multiplies each lane by its Scale.
var Scaled = Pass{Writes: true, plain: [...]func(*Tile){scale[float64], scale[float32]}, vectors: &vectorScaled}

// SubtotalSteps is the most float64 terms that should be added one after another.
const SubtotalSteps = 256

// Run carries the pass out on elements of kind k. It takes long rows in pieces,
// each of which is summed on its own.
func (p *Pass) Run(k elem.Kind, t *Tile) {
	piece := SubtotalSteps
	if isa.IsX86() {
		piece *= ShortestRow / 2 // half of what the kernel's partial sums allow
	}
	if !p.sums || k != elem.Float64 || t.Across || t.Cols <= piece {
		p.run(k, t)
		return
	}
	dst, src, cols := t.Dst, t.Src, t.Cols
	for first := 0; first < cols; first += piece {
		t.Src, t.Cols = src[k.Bytes(first):], min(piece, cols-first)
		if p.Writes {
			t.Dst = dst[k.Bytes(first):]
		}
		p.run(k, t)
	}
	t.Dst, t.Src, t.Cols = dst, src, cols
}

func (p *Pass) run(k elem.Kind, t *Tile) {
	way := isAlong
	if t.Across {
		way = isAcross
	}
	if vector := p.vectors[k][isa.Active][way]; vector != nil && t.Cols >= ShortestRow {
		vector(t)
	} else {
		p.plain[k](t)
	}
}

// Clear makes totals those of no elements.
func (p *Pass) Clear(totals *Totals) {
	if !p.isMax {
		clear(totals.Total)
		clear(totals.Second)
		return
	}
	move.Fill(mem.Cast[uint64](totals.Total), math.Float64bits(math.Inf(-1)))
}

// Merge adds part to totals.
func (p *Pass) Merge(totals, part *Totals) {
	for i, total := range part.Total {
		if p.isMax {
			totals.Total[i] = max(totals.Total[i], total)
		} else {
			totals.Total[i], totals.Second[i] = totals.Total[i]+total, totals.Second[i]+part.Second[i]
		}
	}
}

// apply runs an element-wise kernel on a number for each lane.
func apply(t kernel.Table, dst, a, b []float64) {
	t.For(elem.Float64).Run(mem.Cast[byte](dst), mem.Cast[byte](a), mem.Cast[byte](b), nil, len(dst))
}
