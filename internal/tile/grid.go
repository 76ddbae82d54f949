package tile

import (
	"iter"
	"slices"

	"github.com/cumulus/cumulus/internal/layout"
)

const (
	// crosswiseRow is the width at which a transposed tile's longer runs stop paying for its size.
	crosswiseRow = 256
	// smallTile is the size below which a tile's fixed costs outweigh a table of places.
	smallTile = 512
)

// GridOperands is the most operands of a Grid.
const GridOperands = 4

// A Grid cuts an element-wise loop into rectangular tiles. Operand 0 leads: it
// is the output, or stands for row-major order.
type Grid struct {
	outer              layout.Nest
	rows, cols         layout.Loop
	tileRows, tileCols int
	Len                int
	// Several short loops may be flattened into cols. An operand that does not
	// cross them evenly has stride 0 there, and the place of each column here.
	places [GridOperands][]int
	loops  [4]layout.Loop // room for outer
}

// A Tile is one piece of a Grid.
type Tile struct {
	grid       *Grid
	at         layout.Offsets
	Rows, Cols int
	first      int // the number of its first column
}

// Rect returns an operand's part of t.
func (t *Tile) Rect(operand int) Rect {
	g := t.grid
	var places *[]int
	first := 0
	if g.places[operand] != nil {
		places, first = &g.places[operand], t.first
	}
	return Rect{t.at[operand], g.rows.Stride[operand], g.cols.Stride[operand], t.Rows, t.Cols, places, first}
}

// Len returns the number of elements.
func (t *Tile) Len() int { return t.Rows * t.Cols }

// An Order is the freedom that a Grid has to rearrange its loop.
type Order int

// The orders.
const (
	AnyOrder Order = iota
	ByWords        // tasks are row-major ranges, and so share no word of a mask
	RowMajor       // so are tiles
)

// NewGrid plans a loop over shape, with tiles of the given capacity. Rows
// are packed together if they are short, or a tile holds many.
func NewGrid(shape []int, o Order, capacity int, operands ...*layout.Layout) *Grid {
	return new(Grid).Plan(shape, o, capacity, operands...)
}

// Plan is NewGrid for a Grid that exists already.
func (g *Grid) Plan(shape []int, o Order, capacity int, operands ...*layout.Layout) *Grid {
	nest := layout.NestOf(g.loops[:], shape, 0, operands...)
	if o == AnyOrder {
		nest = nest.InStorageOrder(0)
	}
	nest = nest.Merged()
	g.Len = nest.Len()
	nest = nest.Extract(len(nest)-1, &g.cols)

	g.places = [GridOperands][]int{}
	innermost := [GridOperands]int(g.cols.Stride[:]) // flattening changes them
	rows, crosswise := pickRows(nest, o, &innermost)
	for len(nest) > 1 && nest[rows].Len*g.cols.Len < smallTile {
		last := len(nest) - 1
		if nest[last].Len*g.cols.Len >= smallTile {
			rows, crosswise = last, false
			break
		}
		g.flatten(nest[last])
		nest = nest[:last]
		rows, crosswise = pickRows(nest, o, &innermost)
	}
	g.outer = nest.Extract(rows, &g.rows)
	switch {
	case g.IsFlattened():
		g.tileRows, g.tileCols = layout.CeilDiv(max(capacity, SquareSide*SquareSide), g.cols.Len), g.cols.Len
	case crosswise:
		// Whole rows spare the other operands their staging.
		area := SquareSide * SquareSide
		g.tileCols = g.cols.Len
		if g.tileCols > 2*crosswiseRow {
			g.tileCols = min(g.cols.Len, max(crosswiseRow, (area/g.rows.Len)&^63))
		}
		g.tileRows = max(area/g.tileCols, min(SquareSide, SquareSide*crosswiseRow/g.tileCols))
	case g.cols.Len < LongRow || g.cols.Len <= capacity/4:
		g.tileRows, g.tileCols = capacity/g.cols.Len, g.cols.Len
		if g.tileRows > 64 {
			g.tileRows &^= 63 // keeps a mask's tiles on word boundaries
		}
	default:
		g.tileRows, g.tileCols = 1, capacity
	}
	return g
}

// pickRows returns the loop that goes with columns of the given strides, and
// whether it is one along which an operand is stored, which wants square tiles.
func pickRows(nest layout.Nest, o Order, cols *[GridOperands]int) (rows int, crosswise bool) {
	rows = len(nest) - 1
	for i := range nest {
		for operand, stride := range nest[i].Stride[:GridOperands] {
			if stride > 0 && stride < cols[operand] && (o == AnyOrder || o == ByWords && i == len(nest)-1) {
				rows, crosswise = i, true
			}
		}
	}
	return rows, crosswise
}

// flatten makes the loop around the columns a part of them.
func (g *Grid) flatten(around layout.Loop) {
	n := g.cols.Len
	g.cols.Len *= around.Len
	for operand, inner := range g.places {
		step, stride := around.Stride[operand], g.cols.Stride[operand]
		if inner == nil && step == n*stride {
			continue
		}
		places := make([]int, g.cols.Len)
		for j := range places {
			places[j] = j/n*step + j%n*stride
			if inner != nil {
				places[j] += inner[j%n]
			}
		}
		g.places[operand], g.cols.Stride[operand] = places, 0
	}
}

// Cols returns the innermost loop.
func (g *Grid) Cols() *layout.Loop { return &g.cols }

// LengthenRows makes the tiles as long as they may be if each is part of one
// row. It is for operands that all lie as the kernel takes them.
func (g *Grid) LengthenRows() {
	if g.tileRows == 1 && !g.IsFlattened() {
		g.tileCols = Direct
	}
}

// IsFlattened reports whether any operand's columns need a table of places.
func (g *Grid) IsFlattened() bool {
	return slices.ContainsFunc(g.places[:], func(places []int) bool { return places != nil })
}

// Tiles yields the tiles that cover elements lo to hi of the loop.
func (g *Grid) Tiles(lo, hi int) iter.Seq[*Tile] {
	return func(yield func(*Tile) bool) {
		t := Tile{grid: g}
		for lo < hi {
			line, first := lo/g.cols.Len, lo%g.cols.Len
			t.first = first
			row, rows, cols := line%g.rows.Len, 1, min(g.cols.Len-first, hi-lo)
			if cols == g.cols.Len {
				rows = min(g.rows.Len-row, (hi-lo)/cols)
			}
			t.at = layout.Offsets{}
			g.outer.Advance(&t.at, line/g.rows.Len)
			g.rows.Advance(&t.at, row)
			g.cols.Advance(&t.at, first)
			for i := 0; i < rows; i += g.tileRows {
				t.Rows = min(g.tileRows, rows-i)
				j := 0
				for ; ; j += g.tileCols {
					t.Cols = min(g.tileCols, cols-j)
					if !yield(&t) {
						return
					}
					if j+t.Cols == cols {
						break
					}
					g.cols.Advance(&t.at, g.tileCols)
				}
				g.rows.Advance(&t.at, g.tileRows)
				g.cols.Advance(&t.at, -j)
			}
			lo += rows * cols
		}
	}
}
