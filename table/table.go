package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cumulus/cumulus/mat"
)

// A Table is named columns of numbers, dates and text. Its methods see changes to
// Names and Values, and a Table with only those two set is valid.
type Table struct {
	Names  []string            // of the numeric columns
	Values *mat.Dense[float64] // a row for each record and a column for each of Names, with NaN for a gap

	columns  []Column // all, in order
	settings settings // for dates that are asked of other columns
}

// New returns the table of the given columns. They must have one length, else it
// is [mat.ErrShape], and different names.
func New(columns ...Column) (*Table, error) {
	columns, isTaken := slices.Clone(columns), map[string]bool{}
	rows := 0
	for j := range columns {
		c := &columns[j]
		rows = columns[0].rows
		switch {
		case c.err != nil:
			return nil, c.err
		case c.name == "" || isTaken[c.name] || !utf8.ValidString(c.name):
			return nil, named("New", problem(mat.ErrArgument, "column %d is named %q, and needs a name of its own, in UTF-8", j+1, c.name))
		case c.rows != rows:
			return nil, named("New", problem(mat.ErrShape, "column %q has %d rows, but %q has %d", c.name, c.rows, columns[0].name, rows))
		}
		c.number, isTaken[c.name] = j+1, true
	}
	t, err := assemble(columns, rows)
	return t, named("New", err)
}

// assemble gathers the numbers, a row at a time so that the first bad cell is the one reported.
func assemble(columns []Column, rows int) (*Table, error) {
	t := &Table{columns: columns}
	var numeric []*Column
	for j := range columns {
		if c := &columns[j]; c.content == numbers {
			c.inValues = len(numeric)
			numeric, t.Names = append(numeric, c), append(t.Names, c.name)
		}
	}
	var err error
	if t.Values, err = mat.Zeros[float64](rows, len(numeric)); err != nil {
		return nil, err
	}
	values := t.Values.Data()
	for i := range rows {
		for j, c := range numeric {
			if values[i*len(numeric)+j], err = c.original(i); err != nil {
				return nil, c.strayError(i, err)
			}
		}
	}
	for _, c := range numeric {
		c.floats = nil // Values has them now
	}
	return t, nil
}

// An outline is a table's columns as Names and Values now have them.
type outline struct {
	*Table
	names  []string
	places []int // in the table's columns; past their end for a name that the user added
	added  int   // the number of the first such name
}

func (t *Table) outline() (outline, error) {
	if t == nil {
		return outline{}, problem(mat.ErrArgument, "the table is nil")
	}
	if t.Values.Rank() != 2 || t.Values.Shape()[1] != len(t.Names) {
		return outline{}, problem(mat.ErrShape, "Values has shape %v, but there are %d Names", t.Values.Shape(), len(t.Names))
	}
	o, rows := outline{Table: t, names: make([]string, 0, len(t.columns)), places: make([]int, 0, len(t.columns))}, t.Len()
	for j := range t.columns {
		switch c := &t.columns[j]; {
		case c.content != numbers && c.rows != rows:
			return outline{}, problem(mat.ErrShape, "Values has %d rows, but column %q has %d", rows, c.name, c.rows)
		case c.content != numbers:
			o.names, o.places = append(o.names, c.name), append(o.places, j)
		case c.inValues < len(t.Names):
			o.names, o.places = append(o.names, t.Names[c.inValues]), append(o.places, j)
			o.added++
		}
	}
	for j, name := range t.Names[o.added:] {
		o.names, o.places = append(o.names, name), append(o.places, len(t.columns)+j)
	}
	return o, nil
}

// at returns a copy of column j, with its view of Values.
func (o outline) at(j int) *Column {
	c := Column{number: j + 1, inValues: o.added + o.places[j] - len(o.columns)}
	if o.places[j] < len(o.columns) {
		c = o.columns[o.places[j]]
	}
	if c.rows != o.Len() { // what else was known of it no longer applies
		c = Column{number: c.number, inValues: c.inValues, rows: o.Len()}
	}
	c.name = o.names[j]
	if c.content == numbers {
		c.floats = mat.Must(mat.Must(o.Values.Slice(1, c.inValues, c.inValues+1)).Squeeze(1))
	}
	return &c
}

func (t *Table) column(name string) (*Column, error) {
	o, err := t.outline()
	if err != nil {
		return nil, err
	}
	j, err := find(o.names, name)
	if err != nil {
		return nil, err
	}
	return o.at(j), nil
}

// ByPlace returns what stands for the j-th of all the columns, from 0, wherever a
// column is named. No name in a file can be mistaken for it.
func ByPlace(j int) string { return placePrefix + strconv.Itoa(j) }

const placePrefix = "\xff" // not UTF-8

// find returns the place of the one column that name stands for.
func find(names []string, name string) (int, error) {
	if digits, isPlace := strings.CutPrefix(name, placePrefix); isPlace {
		j, err := strconv.Atoi(digits)
		if err != nil || j < 0 || j >= len(names) {
			return 0, problem(mat.ErrIndex, "there are %d columns, and so none at place %s", len(names), digits)
		}
		return j, nil
	}
	const mostShown = 20
	j := slices.Index(names, name)
	switch {
	case j < 0:
		return 0, problem(mat.ErrArgument, "no column is named %q; the names begin %.60q", name, names[:min(len(names), mostShown)])
	case slices.Contains(names[j+1:], name):
		return 0, problem(mat.ErrArgument, "several columns are named %q; the first is ByPlace(%d)", name, j)
	}
	return j, nil
}

// Len returns the number of records.
func (t *Table) Len() int {
	if t == nil {
		return 0
	}
	rows, _ := t.Values.Dims()
	return rows
}

// Columns returns the names of all the columns, in order, or nil if Names and Values do not fit.
func (t *Table) Columns() []string {
	o, _ := t.outline()
	return o.names
}

// Line returns the line of the file on which a row begins, for a message about it.
// Rows count from 0 and lines from 1. Without a file, it is row+1.
func (t *Table) Line(row int) int {
	if t == nil || len(t.columns) == 0 || row < 0 || row >= t.columns[0].rows {
		return row + 1
	}
	return t.columns[0].line(row)
}
