package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/stored"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// A Column is a name and its cells, for [New]. Each function that makes one copies
// the cells, and leaves any error for New to return.
type Column struct {
	name    string
	number  int // among the columns, from 1
	rows    int
	content content
	err     error

	// A column has its spelling in a file's grid, or in texts, or has none.
	grid  *grid
	place int // in the grid
	texts []string
	mark  byte // the spelling's decimal mark, or 0 if it has none

	inValues int                 // which column of a table's Values it is
	floats   *mat.Dense[float64] // of rank 1; within a table, a view of its Values
	ints     []int64
	dates    []time.Time
	gaps     []bool // of ints or dates
}

// FloatColumn returns a column of numbers, with NaN for a gap. Values is a list: n, n×1 or 1×n.
func FloatColumn(name string, values mat.Matrix[float64]) Column {
	floats, err := listOf(name, values)
	return Column{name: name, rows: len(floats), floats: mat.Vector(floats), err: err}
}

// IntColumn returns a column of integers, which stay exact for [Table.Ints] and in
// files. Gaps marks those that are absent, and may be nil.
func IntColumn(name string, values mat.Matrix[int64], gaps *mask.Dense) Column {
	ints, err := listOf(name, values)
	return Column{name: name, rows: len(ints), ints: ints, err: err}.withGaps(gaps)
}

// DecimalColumn returns a column of numbers that keeps their spelling, as a file's
// does: for amounts and identifiers that neither float64 nor int64 holds. "" is a gap.
func DecimalColumn(name string, cells []string) Column {
	return Column{name: name, rows: len(cells), texts: slices.Clone(cells), mark: '.'}
}

// TextColumn returns a column of text.
func TextColumn(name string, cells []string) Column {
	return Column{name: name, rows: len(cells), content: text, texts: slices.Clone(cells)}
}

// DateColumn returns a column of dates or times. Gaps marks those that are absent, and may be nil.
func DateColumn(name string, values []time.Time, gaps *mask.Dense) Column {
	return Column{name: name, rows: len(values), content: dates, dates: slices.Clone(values)}.withGaps(gaps)
}

func listOf[T float64 | int64](name string, values mat.Matrix[T]) ([]T, error) {
	c, what := layout.Check{Package: "table", Op: "New"}, "column "+strconv.Quote(name)
	v := array.Input[mat.Dense[T]](&c, what, values)
	c.List(what, v.Layout)
	if c.Err != nil {
		return nil, c.Err
	}
	return convert.ToSlice[T](values)
}

func (c Column) withGaps(gaps *mask.Dense) Column {
	c.gaps = make([]bool, c.rows)
	if gaps != nil && gaps.Len() != c.rows && c.err == nil {
		c.err = named("New", problem(mat.ErrShape, "column %q has %d values, but its mask of gaps has %d", c.name, c.rows, gaps.Len()))
	}
	copy(c.gaps, gaps.Bools())
	return c
}

func (c *Column) isSpelt() bool { return c.grid != nil || c.texts != nil }

// spelling returns row i as it was written, of a column that isSpelt.
func (c *Column) spelling(i int) string {
	if c.texts != nil {
		return c.texts[i]
	}
	return c.grid.cell(i, c.place)
}

func (c *Column) line(i int) int {
	if c.grid != nil {
		return c.grid.line(i)
	}
	return i + 1
}

// firstFilled returns the first row whose spelling is not empty, or -1.
func (c *Column) firstFilled() int {
	for i := range c.rows {
		if c.spelling(i) != "" {
			return i
		}
	}
	return -1
}

// original returns row i of a column of numbers as it was given.
func (c *Column) original(i int) (float64, error) {
	switch {
	case c.isSpelt():
		return parseNumber(c.spelling(i), cmp.Or(c.mark, '.'))
	case c.ints == nil:
		return c.floats.At(i, 0), nil
	case c.gaps[i]:
		return math.NaN(), nil
	}
	return float64(c.ints[i]), nil
}

// exactText returns the spelling or the digits of row i of a column of numbers, unless
// it never had any or the user has since changed the number in Values.
func (c *Column) exactText(i int) (cell string, isKnown bool) {
	if !c.isSpelt() && c.ints == nil {
		return "", false
	}
	was, _ := c.original(i)
	switch is := c.floats.At(i, 0); {
	case math.Float64bits(was) != math.Float64bits(is) && (was == was || is == is):
		return "", false
	case c.isSpelt():
		return c.spelling(i), true
	case c.gaps[i]:
		return "", true
	}
	return strconv.FormatInt(c.ints[i], 10), true
}

// exactDigits is exactText in strconv's notation. Of a gap it knows nothing.
func (c *Column) exactDigits(i int) (digits string, isKnown bool) {
	cell, isKnown := c.exactText(i)
	if !isKnown || isGap(cell) {
		return "", false
	}
	return plainNumber(cell, cmp.Or(c.mark, '.')), true
}

// isWhole reports whether a number is spelt with nothing but digits and a sign.
func isWhole(digits string) bool { return digits != "" && strings.Trim(digits, "+-0123456789") == "" }

func formatFloat(x float64) string {
	switch {
	case math.IsNaN(x):
		return ""
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	}
	return string(stored.AppendFloat(make([]byte, 0, 32), x, 64))
}

// textAt returns the function that gives each row as text.
func (c *Column) textAt() func(i int) string {
	switch {
	case c.content == numbers:
		return func(i int) string {
			if cell, isKnown := c.exactText(i); isKnown {
				return cell
			}
			return formatFloat(c.floats.At(i, 0))
		}
	case c.content == dates && !c.isSpelt():
		return c.isoDateAt()
	}
	return c.spelling
}

// isoDateAt returns the function that gives each date in ISO 8601, with the time if any has one.
func (c *Column) isoDateAt() func(i int) string {
	layout := time.DateOnly
	for i, date := range c.dates {
		if _, offset := date.Zone(); !c.gaps[i] && (offset != 0 || date.Unix()%secondsInDay != 0 || date.Nanosecond() != 0) {
			layout = time.RFC3339Nano
			break
		}
	}
	return func(i int) string {
		date := c.dates[i]
		if c.gaps[i] {
			return ""
		}
		if _, offset := date.Zone(); offset%60 != 0 { // the layout would drop its seconds
			date = date.UTC()
		}
		return date.Format(layout)
	}
}
