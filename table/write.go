package table

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// WriteCSV writes a header and the records, in UTF-8 with commas. Numbers read back
// exactly, dates are in ISO 8601, and a gap is an empty cell.
//
// Text or a name that a spreadsheet would run as a formula, because it begins with
// = + - or @, gets an apostrophe before it. So does a name like sep=;, which it would obey.
// The apostrophe stays when the file is read again.
func (t *Table) WriteCSV(w io.Writer) error { return t.write("WriteCSV", w, true) }

// AppendCSV is WriteCSV without the header, for each piece after the first.
func (t *Table) AppendCSV(w io.Writer) error { return t.write("AppendCSV", w, false) }

func (t *Table) write(op string, w io.Writer, withHeader bool) error {
	c := layout.Check{Package: "table", Op: op}
	array.CheckNotNil(&c, "w", w)
	if c.Err != nil {
		return c.Err
	}
	o, err := t.outline()
	if err == nil && len(o.names) == 0 {
		err = problem(mat.ErrArgument, "the table has no columns")
	}
	cellAt := make([]func(int) string, len(o.names))
	for j := 0; j < len(o.names) && err == nil; j++ {
		cellAt[j], err = o.at(j).csvCellAt()
	}
	if err != nil {
		return named(op, err)
	}

	out, cells := bufio.NewWriterSize(w, readSize), make([]string, len(o.names))
	if withHeader {
		err = writeRow(out, csvHeader(o.names))
	}
	for i := 0; i < t.Len() && err == nil; i++ {
		for j, at := range cellAt {
			cells[j] = at(i)
		}
		if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			cells[0] = `""` // a row of gaps, unlike a blank row, is read
		}
		err = writeRow(out, cells)
	}
	return named(op, out.Flush()) // which returns any earlier error
}

func writeRow(out *bufio.Writer, cells []string) error {
	_, _ = out.WriteString(strings.Join(cells, ",")) // the next call repeats an error
	return out.WriteByte('\n')
}

// csvCellAt returns the function that gives each row as it stands in a file.
func (c *Column) csvCellAt() (func(i int) string, error) {
	switch c.content {
	case text:
		return func(i int) string { return csvText(c.spelling(i), false) }, nil
	case dates:
		for i, date := range c.dates {
			if !c.gaps[i] && (date.Year() < 0 || date.Year() > 9999) {
				return nil, c.cellError(i, mat.ErrRange, "the year %d does not have four digits", date.Year())
			}
		}
		return c.isoDateAt(), nil
	}
	return func(i int) string {
		// A float64 has the first 15 digits, and no leading zeros.
		if digits, isKnown := c.exactDigits(i); isKnown && (isWhole(digits) || len(digits) > 15) {
			return strings.TrimPrefix(digits, "+")
		}
		return formatFloat(c.floats.At(i, 0))
	}, nil
}

// csvHeader quotes names among which there is no word, so that they are not taken for data.
func csvHeader(names []string) []string {
	looksLikeData := !slices.ContainsFunc(names, new(settings).isWord)
	for j, name := range names {
		if separatorHint.MatchString(name) || strings.EqualFold(name, "sep=") {
			name = "'" + name
		}
		names[j] = csvText(name, looksLikeData || strings.HasPrefix(name, "#"))
	}
	return names
}

// csvText quotes more than encoding/csv would: also what another separator would
// split, and spaces at the end, which a reader would drop.
func csvText(cell string, mustQuote bool) string {
	if isFormula(cell) {
		cell = "'" + cell
	}
	if mustQuote || strings.ContainsAny(cell, "\",;\t\r\n\ufeff") || strings.TrimSpace(cell) != cell {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}

func isFormula(cell string) bool {
	visible := strings.TrimLeftFunc(cell, unicode.IsSpace)
	return strings.IndexAny(visible, "=+-@＝＋－＠") == 0 || strings.IndexAny(cell, "\t\r") == 0
}
