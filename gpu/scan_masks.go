package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
)

// turnMasks gives a thread the marks of its run in one word, where it would read a word for each step.
func (c *call) turnMasks(s *scanning, operands []view) {
	for i, m := range operands {
		if m.Address != 0 && m.Kind == elem.Bit && c.Err == nil {
			operands[i] = c.turned(m, s.shape(), s.Axis)
		}
	}
}

// turned returns a mask that broadcasts to a shape with its steps as neighbours, if that
// repays a launch; scan_masks.cu describes the fields.
func (c *call) turned(m view, shape []int, axis int) view {
	const tileRows, tileCols = 8 * packBytes, 64
	const fewestRows, fewestCols, fewestMarks = 32, 8, 1 << 14
	if m.Len() < fewestMarks || !m.IsContiguous() {
		return m
	}
	l := m.Stretched(shape)
	rows, cols := shape[axis], l.Strides[axis]
	if rows < fewestRows || cols < fewestCols {
		return m
	}
	tables, down, across := m.Len()/(rows*cols), ceilDiv(rows, tileRows), ceilDiv(cols, tileCols)
	for i := range l.Strides {
		if i < axis {
			l.Strides[i] /= rows
		}
		l.Strides[i] *= down * tileRows
	}
	l.Strides[axis] = 1
	result := view{Layout: l, Kind: elem.Bit, Address: c.scratch(tables * cols * down * packBytes)}
	p := newParams()
	p.words(result.Address, m.Address)
	p.ints(m.At, rows, cols)
	p.divisor(down)
	p.divisor(across)
	p.ints(tables * down * across)
	c.each(kernel{"scan_masks", "turn_marks"}, tables*down*across*warpThreads, p)
	return result
}

// restartingRows returns a whole mask of the restarts of lanes that are rows, and of the first step of each.
func (c *call) restartingRows(s *scanning) view {
	marks, steps := c.temporary(elem.Bit, s.shape()), s.Steps(s.shape())
	var given view
	if s.Has(op.Restart) {
		given = c.whole(s.operands[scanRestart], s.shape())
	}
	first, _ := s.course()
	p := newParams()
	p.words(marks.Address, given.Address)
	p.maskRows(steps)
	p.ints((steps-first)%steps, marks.Len())
	c.each(kernel{"scan_masks", "mark_rows"}, ceilDiv(marks.Len(), packWidth(elem.Bit)), p)
	return marks
}

// maskRows adds the MaskRows of a length.
func (p *params) maskRows(length int) {
	p.divisor(length)
	p.words(everyNth(length, packWidth(elem.Bit)))
}

// everyNth sets bit 0 and every nth after it, among so many. With n 0 it sets none.
func everyNth(n, bits int) (marks uint64) {
	for bit := 0; n > 0 && bit < bits; bit += n {
		marks |= 1 << bit
	}
	return marks
}
