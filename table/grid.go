package table

import "slices"

// A grid keeps the cells of a file as they were spelt, in little more than the file's
// own size. It is in blocks of rows, so that growing copies nothing.
type grid struct {
	width, rows int
	blocks      []block
	open        block  // the rows since the last block
	openText    []byte // and their text
}

const blockRows = 512

type block struct {
	text string // the cells, one after another
	rows []gridRow
	ends []uint32 // of each cell, from the start of its row
}

type gridRow struct{ start, line int }

// add appends a row. Cells that it lacks are empty, and those past the width are dropped.
func (g *grid) add(cells []string, line int) {
	start := len(g.openText)
	g.open.rows = append(g.open.rows, gridRow{start, line})
	for j := range g.width {
		if j < len(cells) {
			g.openText = append(g.openText, cells[j]...)
		}
		g.open.ends = append(g.open.ends, uint32(len(g.openText)-start))
	}
	g.rows++
	if g.rows%blockRows == 0 {
		g.closeBlock()
	}
}

func (g *grid) closeBlock() {
	g.blocks = append(g.blocks, block{string(g.openText), slices.Clone(g.open.rows), slices.Clone(g.open.ends)})
	g.open.rows, g.open.ends, g.openText = g.open.rows[:0], g.open.ends[:0], g.openText[:0]
}

// finish makes every row readable. None may be added after it.
func (g *grid) finish() {
	g.closeBlock()
	g.open, g.openText = block{}, nil
}

func (g *grid) cell(i, j int) string {
	b, i := &g.blocks[i/blockRows], i%blockRows
	row, ends := b.text[b.rows[i].start:], b.ends[i*g.width:]
	if j == 0 {
		return row[:ends[0]]
	}
	return row[ends[j-1]:ends[j]]
}

func (g *grid) line(i int) int { return g.blocks[i/blockRows].rows[i%blockRows].line }
