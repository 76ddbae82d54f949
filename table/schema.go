package table

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/cumulus/cumulus/mat"
)

// A schema is what is known of a file's columns. It turns each piece's cells into a table.
type schema struct {
	settings
	fields    []field
	isSettled bool // the first piece has given each field its content
}

type field struct {
	name      string
	isUnnamed bool
	isText    bool // by AsText
	content   content
	mark      byte       // the decimal mark, once a cell has shown it
	notations []notation // those that fit every date so far
}

func (s *schema) setNames(header []string, line int) error {
	names, numberOf := make([]string, len(header)), map[string]int{}
	for j, cell := range header {
		names[j] = strings.Clone(strings.TrimSpace(cell))
		if earlier := numberOf[names[j]]; earlier > 0 && names[j] != "" && !s.allowRepeats {
			e := lineError(line, mat.ErrArgument, "column %d has the same name; rename one, or give AllowRepeats()", earlier)
			e.Column, e.name = j+1, names[j]
			return e
		}
		numberOf[names[j]] = j + 1
	}
	for j := range names {
		isUnnamed := names[j] == ""
		if isUnnamed {
			for names[j] = strconv.Itoa(j + 1); numberOf[names[j]] > 0; {
				names[j] = "#" + names[j]
			}
		}
		s.fields = append(s.fields, field{name: names[j], isUnnamed: isUnnamed})
	}
	for _, name := range s.asText {
		j, err := find(names, name)
		if err != nil {
			return err
		}
		s.fields[j].isText = true
	}
	return nil
}

func (s *schema) tableOf(g *grid) (*Table, error) {
	columns := make([]Column, len(s.fields))
	for j, f := range s.fields {
		columns[j] = Column{name: f.name, number: j + 1, rows: g.rows, grid: g, place: j}
	}
	if !s.isSettled {
		s.settle(columns)
	}
	if err := s.settleMarks(columns); err != nil {
		return nil, err
	}
	for j := range columns {
		if err := s.fill(&columns[j], &s.fields[j]); err != nil {
			return nil, err
		}
	}
	t, err := assemble(slices.DeleteFunc(columns, func(c Column) bool { return c.content == nothing }), g.rows)
	if err != nil {
		return nil, err
	}
	t.settings = s.settings
	return t, nil
}

func (s *schema) settle(columns []Column) {
	isTrailing := true
	for j := len(columns) - 1; j >= 0; j-- {
		f, c := &s.fields[j], &columns[j]
		isTrailing = isTrailing && j > 0 && !f.isText && f.isUnnamed && c.firstFilled() < 0
		switch {
		case isTrailing:
			f.content = nothing
		case f.isText:
			f.content = text
		default:
			f.content = s.contentOf(c)
		}
	}
	s.isSettled = true
}

// settleMarks finds the decimal mark of each column of numbers that now needs one.
func (s *schema) settleMarks(columns []Column) error {
	doubtful, isUsed := map[int]int{}, map[byte]bool{}
	for j := range s.fields {
		if f := &s.fields[j]; f.content == numbers && f.mark == 0 {
			e := findMark(&columns[j])
			f.mark = e.mark
			if e.doubtful >= 0 {
				doubtful[j] = e.doubtful
			}
		}
		isUsed[s.fields[j].mark] = true
	}
	for j := range s.fields {
		row, isDoubtful := doubtful[j]
		if !isDoubtful {
			continue
		}
		f, cell := &s.fields[j], columns[j].spelling(row)
		mark := cell[strings.IndexAny(cell, ".,")]
		switch otherMark := '.' + ',' - mark; {
		case s.decimalMark != 0:
			f.mark = s.decimalMark
		case mark == '.' && s.separator == ',' && !isUsed[','], isUsed[mark] && !isUsed[otherMark]:
			f.mark = mark
		default:
			return columns[j].cellError(row, mat.ErrArgument, "%q may have thousands or decimals; give DecimalMark('.') or DecimalMark(',')", cell)
		}
	}
	return nil
}

// fill gives c its content, but for numbers, which assemble reads a row at a time.
func (s *schema) fill(c *Column, f *field) (err error) {
	c.content, c.mark = f.content, f.mark
	switch f.content {
	case dates:
		c.dates, c.gaps, f.notations, err = s.parseDates(c, f.notations)
	case nothing:
		if row := c.firstFilled(); row >= 0 {
			err = c.cellError(row, mat.ErrArgument, "%.60q is in a column that had no name and no cell in the first piece; name it, or give AsText(%q)", c.spelling(row), c.name)
		}
	}
	return err
}

// strayError explains why row i of a column of numbers is none.
func (c *Column) strayError(i int, err error) error {
	cell := c.spelling(i)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return c.cellError(i, mat.ErrArgument, "%.60q is beyond the range of float64; correct it, or give AsText(%q)", cell, c.name)
	case isNumber(cell):
		return c.cellError(i, mat.ErrArgument, "%.60q does not have %q for its decimal mark, as other cells do; correct it, or give AsText(%q)", cell, c.mark, c.name)
	}
	return c.cellError(i, mat.ErrArgument, "%.60q is not a number; correct it, or give AsText(%q)%s", cell, c.name, skipAdvice(i))
}

// skipAdvice is for a word in the first rows, which may be the true header.
func skipAdvice(row int) string {
	if row < 2 {
		return ", or SkipLines if this is a header"
	}
	return ""
}
