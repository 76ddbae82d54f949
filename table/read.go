package table

import (
	"errors"
	"io"
	"iter"
	"math"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// ReadCSV reads the whole of r, as the package's comment describes. The table keeps
// every cell's spelling, so it takes the file's size and 12 bytes a number.
func ReadCSV(r io.Reader, opts ...Option) (*Table, error) {
	f, err := open("ReadCSV", r, opts)
	if err != nil {
		return nil, err
	}
	t, err := f.readTable(math.MaxInt)
	return t, named("ReadCSV", err)
}

// Pieces reads r so many rows at a time; the last piece may have fewer, and a file
// of no rows has no piece. It holds only the current piece, which is the caller's to
// keep. An error ends the sequence.
//
// The first piece settles which columns are numbers, dates and text, and one that
// has only gaps there is numbers. No piece waits for a later one to resolve a doubt,
// so a small piece may need an [Option] that the whole file does not.
func Pieces(r io.Reader, rows int, opts ...Option) iter.Seq2[*Table, error] {
	enoughRows := option(func(*settings) {}, rows > 0, "rows is %d, and a piece needs at least 1", rows)
	return func(yield func(*Table, error) bool) {
		f, err := open("Pieces", r, append([]Option{enoughRows}, opts...))
		for err == nil {
			var piece *Table
			piece, err = f.readTable(rows)
			err = named("Pieces", err)
			if err == nil && (piece.Len() == 0 || !yield(piece, nil)) {
				return
			}
		}
		yield(nil, err)
	}
}

// A file is a CSV file that has been read to some row.
type file struct {
	lines   *lineScanner
	records *recordReader
	first   record // the header, or without one the first row
	widths  widths
	next    *record // read, but not yet in a table
	totals  totalsCheck
	schema
}

// open reads as far as the header.
func open(op string, r io.Reader, opts []Option) (*file, error) {
	c := layout.Check{Package: "table", Op: op}
	array.CheckNotNil(&c, "r", r)
	if c.Err != nil {
		return nil, c.Err
	}
	f := &file{lines: newLineScanner(r)}
	var err error
	if f.settings, err = settingsOf(opts); err == nil {
		err = f.readHeader()
	}
	return f, named(op, err)
}

func (f *file) readHeader() (err error) {
	lines := &lookahead{source: f.lines.next}
	skipped := skipToText(lines, &f.settings)
	start := findStart(lines, skipped, &f.settings)
	for ; skipped < start.line-1; skipped++ {
		_, _ = lines.take() // findStart has seen it
	}
	f.records, f.separator = newRecordReader(lines.take, start.separator, skipped), start.separator
	if f.first, err = f.records.next(); errors.Is(err, io.EOF) {
		return lineError(1, errShort, "the file is empty")
	} else if err != nil {
		return err
	}
	f.first.blanksBefore, f.widths = 0, widthsUnder(f.first)
	if start.hasHeader {
		return f.setNames(f.first.cells, f.first.line)
	}
	first := f.first
	f.next = &first
	return f.setNames(make([]string, len(first.cells)), first.line)
}

// readTable returns the next rows, of which there are none at the end of the file.
func (f *file) readTable(most int) (*Table, error) {
	g := &grid{width: f.widths.most}
	var rec record
	for g.rows < most {
		if f.next == nil {
			var err error
			if rec, err = f.records.next(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			f.next = &rec
		}
		if err := f.addRow(g); err != nil {
			return nil, err
		}
	}
	g.finish()
	t, err := f.tableOf(g)
	if err == nil && f.keepTotals == nil {
		err = f.totals.check(t)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// addRow adds the next record, or in a file of one column a blank line before it.
func (f *file) addRow(g *grid) error {
	rec := f.next
	if g.width == 1 && rec.blanksBefore > 0 {
		g.add(nil, rec.line-rec.blanksBefore)
		rec.blanksBefore--
		return nil
	}
	if !f.widths.fit(*rec) {
		return f.misfit(rec)
	}
	if f.keepTotals == nil || *f.keepTotals || !isTotalLabel(rec.cells[0]) {
		g.add(rec.cells, rec.line)
	}
	f.next = nil
	return nil
}

func (f *file) misfit(rec *record) error {
	sentinel, advice := mat.ErrArgument, ""
	switch isLast := f.lines.isUnended && f.lines.number == rec.line; {
	case isLast && len(rec.cells) < f.widths.least:
		sentinel = errShort
	case f.widths.most == 1 && f.separator == ',':
		advice = "; give Separator(';') if its commas are decimal, or SkipLines if that is a title"
	case len(rec.cells) > f.widths.most:
		advice = "; put a cell with a separator in quotes, or give SkipLines if that is a title"
	}
	return lineError(rec.line, sentinel, "the row has %d cells, but line %d has %d%s", len(rec.cells), f.first.line, f.widths.most, advice)
}
