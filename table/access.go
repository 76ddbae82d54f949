package table

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// A Kind is what a column holds.
type Kind int

// The kinds. Columns of the first three are in Names and Values.
const (
	Float  Kind = iota // numbers, of which some have decimals or none is present
	Int                // whole numbers, which [Table.Ints] has exactly
	Digits             // whole numbers that only [Table.Text] has exactly: 00420, or one past int64
	Date
	Text
)

// Kind returns what the named column holds. It looks at every number.
func (t *Table) Kind(name string) (Kind, error) {
	c, err := t.column(name)
	switch {
	case err != nil:
		return 0, named("Kind", err)
	case c.content == dates:
		return Date, nil
	case c.content == text:
		return Text, nil
	}
	kind := Float
	if c.ints != nil {
		kind = Int
	}
	for i := range c.rows {
		if math.IsNaN(c.floats.At(i, 0)) {
			continue
		}
		digits, _ := c.exactDigits(i)
		if !isWhole(digits) || digits == "-0" {
			return Float, nil
		}
		kind = max(kind, Int)
		if n, err := strconv.ParseInt(digits, 10, 64); err != nil || strconv.FormatInt(n, 10) != strings.TrimPrefix(digits, "+") {
			kind = Digits
		}
	}
	return kind, nil
}

// Column returns the named column of Values, as a view of rank 1.
func (t *Table) Column(name string) (*mat.Dense[float64], error) {
	c, err := t.column(name)
	if err == nil && c.content != numbers {
		err = c.notNumbers()
	}
	if err != nil {
		return nil, named("Column", err)
	}
	return c.floats, nil
}

func (c *Column) notNumbers() error {
	if c.content == text {
		for i := range c.rows {
			if cell := c.spelling(i); !isGap(cell) && !isNumber(cell) {
				return c.cellError(i, mat.ErrArgument, "the column is text, such as %.60q, and not numbers", cell)
			}
		}
	}
	return problem(mat.ErrArgument, "column %q was read as dates or text, and not as numbers", c.name)
}

// Text returns the cells of any column, as they were spelt: 00420 is not 420.
func (t *Table) Text(name string) ([]string, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, named("Text", err)
	}
	return c.allText(), nil
}

func (c *Column) allText() []string {
	cells, at := make([]string, c.rows), c.textAt()
	for i := range cells {
		cells[i] = at(i)
	}
	return cells
}

// Keys numbers the different cells of any column from 0, as first met, for package
// group. Key k stands for labels[k], which is spelt as by [Table.Text].
func (t *Table) Keys(name string) (keys *mat.Dense[int64], labels []string, err error) {
	c, err := t.column(name)
	if err != nil {
		return nil, nil, named("Keys", err)
	}
	numbers, keyOf, at := make([]int64, c.rows), map[string]int64{}, c.textAt()
	for i := range numbers {
		cell := at(i)
		key, isKnown := keyOf[cell]
		if !isKnown {
			key, labels = int64(len(labels)), append(labels, strings.Clone(cell))
			keyOf[cell] = key
		}
		numbers[i] = key
	}
	return mat.Vector(numbers), labels, nil
}

// Ints returns a column as integers, which are exact also past 2^53. A gap, or a
// number that is not whole or does not fit, is [mat.ErrRange].
func (t *Table) Ints(name string) (*mat.Dense[int64], error) {
	c, values, gaps, err := t.ints(name)
	if row := slices.Index(gaps, true); row >= 0 {
		err = c.cellError(row, errGap, "there is a gap, which no integer stands for; use IntsWithGaps or Column")
	}
	if err != nil {
		return nil, named("Ints", err)
	}
	return mat.Vector(values), nil
}

// IntsWithGaps is Ints, but gives 0 for a gap and marks it, for scan.Skip.
func (t *Table) IntsWithGaps(name string) (values *mat.Dense[int64], gaps *mask.Dense, err error) {
	_, ints, isGap, err := t.ints(name)
	if err != nil {
		return nil, nil, named("IntsWithGaps", err)
	}
	return mat.Vector(ints), maskOf(isGap), nil
}

func maskOf(marks []bool) *mask.Dense { return mat.Must(mask.New(marks, len(marks))) }

func (t *Table) ints(name string) (c *Column, values []int64, gaps []bool, err error) {
	if c, err = t.column(name); err != nil {
		return nil, nil, nil, err
	}
	values, gaps = make([]int64, c.rows), make([]bool, c.rows)
	at := c.textAt()
	for i := range values {
		cell := at(i)
		gaps[i] = isGap(cell)
		if gaps[i] {
			continue
		}
		if values[i], err = c.intAt(i, cell); err != nil {
			return nil, nil, nil, err
		}
	}
	return c, values, gaps, nil
}

// intAt returns row i, whose text is given.
func (c *Column) intAt(i int, cell string) (int64, error) {
	if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return n, nil
	}
	if c.content != numbers {
		return 0, c.cellError(i, mat.ErrArgument, "%.60q is not an integer", cell)
	}
	// The range keeps the exponent, and so the work, small.
	x, exact := c.floats.At(i, 0), new(big.Rat)
	if x == math.Trunc(x) && math.Abs(x) <= 1<<63 {
		digits, isSpelt := c.exactDigits(i)
		mantissa, _, _ := strings.Cut(strings.ToLower(digits), "e")
		switch {
		case !isSpelt:
			exact.SetFloat64(x)
		case x == 0 && !strings.ContainsAny(mantissa, "123456789"):
		case x == 0 || len(digits) > mostIntDigits:
			exact = nil
		default:
			exact, _ = exact.SetString(digits)
		}
		if exact != nil && exact.IsInt() && exact.Num().IsInt64() {
			return exact.Num().Int64(), nil
		}
	}
	return 0, c.cellError(i, mat.ErrRange, "int64 cannot hold %.60s", cell)
}

// mostIntDigits is far more than any writer pads an integer to.
const mostIntDigits = 1000
