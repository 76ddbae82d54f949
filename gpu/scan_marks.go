package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/scan"
)

// CumAny marks where an element of the segment so far is marked. Of nothing it is false.
func CumAny(dst, m *Mask, axis int, opts ...scan.Option) (*Mask, error) {
	return scanMarks(&op.CumAny, dst, m, axis, opts)
}

// CumAll marks where every element of the segment so far is marked. Of nothing it is true.
func CumAll(dst, m *Mask, axis int, opts ...scan.Option) (*Mask, error) {
	return scanMarks(&op.CumAll, dst, m, axis, opts)
}

// fewestSideBySide is the fewest lanes whose marks repay a word for each step.
const fewestSideBySide = 8

// A markScan sees a mask as rows. A row is a lane if the steps are neighbours, and else a step of many lanes.
type markScan struct {
	*call
	*scanning
	isAll, isAlong bool
	rows, rowLen   int
}

func scanMarks(d *op.Scan, dst, m *Mask, axis int, opts []scan.Option) (*Mask, error) {
	c := begin(d.Name)
	s := markScan{call: c, scanning: c.configure(d, c.source(m), axis, opts), isAll: d == &op.CumAll}
	dst, out := output(c, dst, s.shape())
	if c.Err != nil {
		return finish(c, dst)
	}
	s.rowLen, s.rows = s.stepLen(), s.tables()*s.Steps(out.Shape)
	if s.isAlong = s.rowLen == 1; s.isAlong {
		s.rowLen, s.rows = s.Steps(out.Shape), s.tables()
	}
	if !s.isAlong && s.rowLen < fewestSideBySide {
		c.moveCarry(s.scanning, s.byNumbers(out))
	} else {
		c.moveCarry(s.scanning, s.byWords(out))
	}
	return finish(c, dst)
}

// byNumbers takes the running extreme of zeros and ones.
func (s *markScan) byNumbers(out view) (next *carriedState) {
	numbers, zero, k := s.temporary(elem.Int32, out.Shape), scalar(elem.Int32, elem.Int(0)), cumMax
	if s.isAll {
		k = cumMin
	}
	s.apply(kernel{"move", "where"}.moving(elem.Int32), numbers, term{view: s.operands[scanSrc]}, scalar(elem.Int32, elem.Int(1)), zero)
	extremes := *s.scanning
	extremes.operands[scanSrc], extremes.operands[scanDst] = numbers, numbers
	next = s.queueScan(k, &extremes)
	s.compare(comparisons[elem.Greater], out, term{view: numbers}, zero)
	return next
}

// byWords finds where some element so far decides the result: one that is marked, or for CumAll one that is not.
func (s *markScan) byWords(out view) (next *carriedState) {
	var joined params
	if s.isAlong && s.isPadded() && !s.Has(op.Resume) {
		joined.maskRows(s.rowLen)
		s.rows, s.rowLen = 1, out.Len()
	}
	marks, inverts, isRagged := s.operands[scanSrc], s.isAll, s.rowLen%packWidth(elem.Bit) != 0
	// The zeros that pad a row would decide it, if they were inverted and any mark came after them.
	if s.Has(op.Skip) || inverts && isRagged && s.isAlong && s.Has(op.Reverse|op.Resume) {
		deciding, rule := s.temporary(elem.Bit, out.Shape), firstAlone
		if inverts {
			rule = neither
		}
		s.combine(rule, deciding, term{view: marks}, term{view: s.operands[scanSkip]})
		marks, inverts = deciding, false
	}
	words := plainScan(s.asWords(out), s.asWords(s.padded(marks)), 1, s.Options&(op.Reverse|op.Exclusive|op.Resume))
	if s.isPadded() {
		words.operands[scanDst] = words.operands[scanSrc]
	}
	words.isPaired, words.carried = true, s.carried
	if s.Has(op.Restart) {
		words.operands[scanSecond] = s.asWords(s.padded(s.operands[scanRestart]))
	} else {
		words.operands[scanSecond] = view{Kind: elem.Int64, Address: s.zeroedScratch(8)}
	}
	words.parameters[0] = flagBits(s.isAlong, inverts, s.isAll, !s.Has(op.Restart|op.Exclusive|op.Reverse))
	copy(words.parameters[1:], joined)
	next = s.queueScan(kernel{"scan_series", "cum_any"}, words)

	switch table := layout.Matrix(s.rows, s.rowLen, s.paddedLen(), 1); {
	case s.isPadded():
		s.copy(out.with(layout.RowMajor(table.Shape), 0), view{Layout: table, Kind: elem.Bit, Address: words.operands[scanDst].Address})
	case isRagged && s.rows > 0:
		spare := s.rowLen % packWidth(elem.Bit)
		last := view{Layout: layout.RowMajor([]int{spare}), Kind: elem.Bit, Address: out.Address + uint64(s.rowLen-spare)/8}
		s.copy(last, last) // which clears the bits beyond
	}
	return next
}

// tables counts what the axes before that of the steps have.
func (s *markScan) tables() int { return layout.Len(s.shape()[:s.scanning.Axis]) }

func (s *markScan) paddedLen() int { return layout.RoundUp(s.rowLen, packWidth(elem.Bit)) }
func (s *markScan) isPadded() bool { return s.rows > 1 && s.rowLen < s.paddedLen() }

// padded returns a mask, broadcast to the whole shape, whose rows each begin a word.
func (s *markScan) padded(m view) view {
	if m = s.whole(m, s.shape()); !s.isPadded() {
		return m
	}
	room := view{Layout: layout.Matrix(s.rows, s.rowLen, s.paddedLen(), 1), Kind: elem.Bit}
	room.Address = s.zeroedScratch(room.bytes())
	s.addMarks(room, m.with(layout.RowMajor(room.Shape), 0))
	return room
}

// asWords returns the words of such a mask, with the steps on axis 1.
func (s *markScan) asWords(m view) view {
	shape := []int{s.rows, s.paddedLen() / packWidth(elem.Bit)}
	if !s.isAlong {
		shape = []int{s.tables(), s.Steps(s.shape()), shape[1]}
	}
	return view{Layout: layout.RowMajor(shape), Kind: elem.Int64, Address: m.Address}
}
