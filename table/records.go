package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/cumulus/cumulus/mat"
)

// A record is one row of a file.
type record struct {
	cells        []string // without the spaces that lay outside quotes
	line         int
	blanksBefore int // the blank rows between the last record and this one
	quotedCells  int
}

// A recordReader splits lines into records with encoding/csv. It hands that one line at
// a time, and so knows each record's text: its size, its line, and which cells are quoted.
type recordReader struct {
	csv        *csv.Reader
	source     lineSource
	line       int    // the number of the last line taken
	text       []byte // the lines of the current record, each with an LF
	starts     []int  // where each begins
	unread     int    // how much of text the csv.Reader has yet to get
	separators int    // in text
	counted    int    // how much of text that count covers
	hasEnded   bool
}

func newRecordReader(source lineSource, separator rune, linesBefore int) *recordReader {
	r := &recordReader{source: source, line: linesBefore}
	r.csv = csv.NewReader(r)
	r.csv.Comma, r.csv.FieldsPerRecord, r.csv.ReuseRecord = separator, -1, true
	r.csv.TrimLeadingSpace = !unicode.IsSpace(separator)
	return r
}

// Read serves the csv.Reader.
func (r *recordReader) Read(p []byte) (int, error) {
	if r.unread == 0 {
		if err := r.takeLine(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.text[len(r.text)-r.unread:])
	r.unread -= n
	return n, nil
}

func (r *recordReader) takeLine() error {
	line, err := r.source()
	if err != nil {
		r.hasEnded = errors.Is(err, io.EOF)
		return err
	}
	r.line++
	r.starts = append(r.starts, len(r.text))
	r.text, r.unread = append(append(r.text, line...), '\n'), len(line)+1
	if len(r.text) > MaxColumns {
		r.separators += bytes.Count(r.text[r.counted:], []byte(string(r.csv.Comma)))
		r.counted = len(r.text)
	}
	switch first := r.line - len(r.starts) + 1; {
	case len(r.text) > MaxRecord+1:
		return lineError(first, errTooLarge, "the record is longer than the limit of %d bytes; is a quote left open?", MaxRecord)
	case r.separators >= MaxColumns:
		return lineError(first, errTooLarge, "the record has more than the limit of %d columns", MaxColumns)
	}
	return nil
}

// next returns the next record that is not blank, whose cells last until the next call.
func (r *recordReader) next() (rec record, err error) {
	for ; ; rec.blanksBefore++ {
		r.text, r.starts, r.unread, r.separators, r.counted = r.text[:0], r.starts[:0], 0, 0, 0
		if err := r.takeLine(); err != nil {
			return rec, err
		}
		if !isBlank(r.text, r.csv.Comma) {
			break
		}
	}
	rec.line = r.line
	if rec.cells, err = r.csv.Read(); err != nil {
		return rec, r.explain(err, rec)
	}
	hasQuotes := bytes.IndexByte(r.text, '"') >= 0
	for j, cell := range rec.cells {
		if hasQuotes && r.isQuoted(j) {
			rec.quotedCells++
		} else {
			rec.cells[j] = strings.TrimSpace(cell)
		}
	}
	return rec, nil
}

// isBlank reports whether line has only spaces and separators, of this file or any other.
func isBlank(line []byte, separator rune) bool {
	return !bytes.ContainsFunc(line, func(r rune) bool { return r != separator && r != ',' && r != ';' && !unicode.IsSpace(r) })
}

func (r *recordReader) isQuoted(cell int) bool {
	first, _ := r.csv.FieldPos(0)
	line, column := r.csv.FieldPos(cell)
	return r.text[r.starts[line-first]+column-1] == '"'
}

// explain words an error of encoding/csv. The cells of rec are those before the bad one.
func (r *recordReader) explain(err error, rec record) error {
	var syntax *csv.ParseError
	if !errors.As(err, &syntax) {
		return err
	}
	e := lineError(rec.line, mat.ErrArgument, "%v; a cell with a quote in it must be in quotes, with its own doubled", syntax.Err)
	if r.hasEnded {
		e = lineError(rec.line, errShort, "the file ends within a quoted cell")
	}
	e.Column = len(rec.cells) + 1
	return e
}

// filled returns how many cells there are up to the last that is not empty.
func (r record) filled() int {
	for j, cell := range slices.Backward(r.cells) {
		if cell != "" {
			return j + 1
		}
	}
	return 0
}

// widths are the numbers of cells that the records of a table may have. They differ
// where a separator ends some lines and not others.
type widths struct{ least, most int }

func widthsUnder(first record) widths {
	return widths{max(first.filled(), len(first.cells)-1), len(first.cells)}
}

func (w widths) fit(r record) bool { return len(r.cells) >= w.least && r.filled() <= w.most }
