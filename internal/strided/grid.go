package strided

import (
	"iter"
	"slices"

	"github.com/cumulus/cumulus/internal/layout"
)

// The sizes of tiles, in elements.
const (
	// stagedTile lets a few staged float64 operands share a 32 KB cache.
	stagedTile = 1024
	// directTile bounds an assembly call, which cannot be preempted.
	directTile = 1 << 16
	// squareSide makes the rows of a transposed tile several cache lines long.
	squareSide = 64
	// crosswiseRow is the width at which its longer runs stop paying for a larger tile.
	crosswiseRow = 256
	// longRow is where a kernel call for each row starts to beat packing rows together.
	longRow = 192
	// smallTile is the size below which a tile's fixed costs outweigh a table of places.
	smallTile = 512
)

// A grid cuts an element-wise loop into rectangular tiles. Operand 0 leads: it
// is the output, or stands for row-major order.
type grid struct {
	outer              layout.Nest
	rows, cols         layout.Loop
	tileRows, tileCols int
	len                int
	// Several short loops may be folded into cols. An operand that does not
	// cross them evenly has stride 0 there, and the place of each column here.
	places [4][]int
	loops  [4]layout.Loop // room for outer
}

// A tile is one piece of a grid.
type tile struct {
	*grid
	at            layout.Offsets
	height, width int
	first         int // the number of its first column
}

func (t *tile) window(operand int) window {
	w := window{at: t.at[operand], row: t.rows.Stride[operand], col: t.cols.Stride[operand], rows: t.height, cols: t.width}
	if t.places[operand] != nil {
		w.places, w.first = &t.places[operand], t.first
	}
	return w
}

func (t *tile) len() int { return t.height * t.width }

// An order is the freedom that a grid has to rearrange its loop.
type order int

const (
	anyOrder order = iota
	byWords        // tasks are row-major ranges, and so share no word of a mask
	rowMajor       // so are tiles
)

// newGrid plans a loop over shape, with tiles of the given capacity. Rows
// are packed together if they are short, or a tile holds many.
func newGrid(shape []int, o order, capacity int, operands ...*layout.Layout) *grid {
	return new(grid).plan(shape, o, capacity, operands...)
}

// plan is newGrid for a grid that exists already.
func (g *grid) plan(shape []int, o order, capacity int, operands ...*layout.Layout) *grid {
	nest := layout.NestOf(g.loops[:], shape, 0, operands...)
	if o == anyOrder {
		nest = nest.InStorageOrder(0)
	}
	nest = nest.Merged()
	g.len = nest.Len()
	nest, g.cols = nest.Without(len(nest) - 1)

	g.places = [4][]int{}
	innermost := g.cols.Stride
	rows, crosswise := pickRows(nest, o, innermost)
	for len(nest) > 1 && nest[rows].Len*g.cols.Len < smallTile {
		last := len(nest) - 1
		if nest[last].Len*g.cols.Len >= smallTile {
			rows, crosswise = last, false
			break
		}
		g.fold(nest[last])
		nest = nest[:last]
		rows, crosswise = pickRows(nest, o, innermost)
	}
	g.outer, g.rows = nest.Without(rows)
	switch {
	case g.isFolded():
		g.tileRows, g.tileCols = ceilDiv(max(capacity, squareSide*squareSide), g.cols.Len), g.cols.Len
	case crosswise:
		// Whole rows spare the other operands their staging.
		area := squareSide * squareSide
		g.tileCols = g.cols.Len
		if g.tileCols > 2*crosswiseRow {
			g.tileCols = min(g.cols.Len, max(crosswiseRow, area/g.rows.Len&^63))
		}
		g.tileRows = max(area/g.tileCols, min(squareSide, squareSide*crosswiseRow/g.tileCols))
	case g.cols.Len < longRow || g.cols.Len <= capacity/4:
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
func pickRows(nest layout.Nest, o order, cols layout.Offsets) (rows int, crosswise bool) {
	rows = len(nest) - 1
	for i := range nest {
		for operand, stride := range nest[i].Stride {
			if stride > 0 && stride < cols[operand] && (o == anyOrder || o == byWords && i == len(nest)-1) {
				rows, crosswise = i, true
			}
		}
	}
	return rows, crosswise
}

// fold makes the loop around the columns a part of them.
func (g *grid) fold(around layout.Loop) {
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

func (g *grid) isFolded() bool {
	return slices.ContainsFunc(g.places[:], func(places []int) bool { return places != nil })
}

// tiles yields the tiles that cover elements lo to hi of the loop.
func (g *grid) tiles(lo, hi int) iter.Seq[*tile] {
	return func(yield func(*tile) bool) {
		t := tile{grid: g}
		for lo < hi {
			line, first := lo/g.cols.Len, lo%g.cols.Len
			t.first = first
			row, rows, cols := line%g.rows.Len, 1, min(g.cols.Len-first, hi-lo)
			if cols == g.cols.Len {
				rows = min(g.rows.Len-row, (hi-lo)/cols)
			}
			t.at = g.cols.Move(g.rows.Move(g.outer.Move(layout.Offsets{}, line/g.rows.Len), row), first)
			for i := 0; i < rows; i += g.tileRows {
				t.height = min(g.tileRows, rows-i)
				j := 0
				for ; ; j += g.tileCols {
					t.width = min(g.tileCols, cols-j)
					if !yield(&t) {
						return
					}
					if j+t.width == cols {
						break
					}
					g.cols.Advance(&t.at, g.tileCols)
				}
				g.rows.Advance(&t.at, g.tileRows)
				if j > 0 {
					g.cols.Advance(&t.at, -j)
				}
			}
			lo += rows * cols
		}
	}
}
