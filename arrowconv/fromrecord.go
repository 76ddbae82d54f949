package arrowconv

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/x448/float16"

	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

// FromRecord returns a copy of r as a table, in which a null is a gap.
//
// Integers and decimals stay exact for the table's Ints and Text. Booleans are 0 and 1,
// durations their counts, and times of day text. A timestamp is in its zone, or in UTC
// without one. A dictionary is its values. A nested or binary column is [mat.ErrArgument].
func FromRecord(r arrow.RecordBatch) (t *table.Table, err error) {
	defer nameError("FromRecord", &err)
	if isNil(r) {
		return nil, fail(mat.ErrArgument, "r is nil")
	}
	b, err := newTableBuilder(r.Schema().Fields())
	if err == nil {
		err = b.add(r, 0, int(r.NumRows()))
	}
	if err != nil {
		return nil, err
	}
	return b.take()
}

// A tableBuilder gathers rows of records.
type tableBuilder struct {
	columns []columnBuilder
	rows    int
}

// A columnBuilder gathers the cells of one column, in whichever slice its kind needs.
type columnBuilder struct {
	name string
	kind table.Kind // Digits for any number that needs its spelling
	zone *time.Location
	cells
}

type cells struct {
	floats []float64
	ints   []int64
	texts  []string
	dates  []time.Time
	gaps   []bool
}

func newTableBuilder(fields []arrow.Field) (b *tableBuilder, err error) {
	b = &tableBuilder{columns: make([]columnBuilder, len(fields))}
	for j, f := range fields {
		b.columns[j].name = f.Name
		if err := b.columns[j].setType(f.Type); err != nil {
			return nil, fail(mat.ErrArgument, "column %q: %v", f.Name, err)
		}
	}
	return b, nil
}

func (c *columnBuilder) setType(dataType arrow.DataType) (err error) {
	switch id := dataType.ID(); {
	case id == arrow.DICTIONARY:
		return c.setType(dataType.(*arrow.DictionaryType).ValueType)
	case arrow.IsFloating(id) || id == arrow.NULL:
		c.kind = table.Float
	case arrow.IsDecimal(id) || id == arrow.UINT64:
		c.kind = table.Digits
	case arrow.IsInteger(id) || id == arrow.BOOL || id == arrow.DURATION:
		c.kind = table.Int
	case id == arrow.DATE32 || id == arrow.DATE64:
		c.kind = table.Date
	case id == arrow.TIMESTAMP:
		c.kind = table.Date
		c.zone, err = dataType.(*arrow.TimestampType).GetZone()
	case id == arrow.STRING || id == arrow.LARGE_STRING || id == arrow.STRING_VIEW || id == arrow.TIME32 || id == arrow.TIME64:
		c.kind = table.Text
	default:
		err = fail(mat.ErrArgument, "a table holds numbers, dates and text, and not %v", dataType)
	}
	return err
}

// add appends the rows of r from start to end-1.
func (b *tableBuilder) add(r arrow.RecordBatch, start, end int) error {
	for j, a := range r.Columns() {
		if a.Len() < end {
			return fail(mat.ErrArgument, "column %q has fewer rows than the others", b.columns[j].name)
		}
		for i := start; i < end; i++ {
			b.columns[j].add(a, i)
		}
	}
	b.rows += end - start
	return nil
}

func (c *columnBuilder) add(a arrow.Array, i int) {
	if d, isDictionary := a.(*array.Dictionary); isDictionary && d.IsValid(i) {
		a, i = d.Dictionary(), d.GetValueIndex(i)
	}
	isGap := a.IsNull(i) || a.DataType().ID() == arrow.NULL
	switch c.kind {
	case table.Float:
		c.floats = appendCell(c.floats, isGap, math.NaN(), floatAt, a, i)
	case table.Int:
		c.ints, c.gaps = appendCell(c.ints, isGap, 0, intAt, a, i), append(c.gaps, isGap)
	case table.Date:
		c.dates, c.gaps = appendCell(c.dates, isGap, time.Time{}, c.dateAt, a, i), append(c.gaps, isGap)
	default:
		c.texts = appendCell(c.texts, isGap, "", textAt, a, i)
	}
}

func appendCell[V any](cells []V, isGap bool, gap V, at func(arrow.Array, int) V, a arrow.Array, i int) []V {
	if isGap {
		return append(cells, gap)
	}
	return append(cells, at(a, i))
}

func floatAt(a arrow.Array, i int) float64 {
	switch a := a.(type) {
	case *array.Float16:
		return float64(float16.Frombits(a.Value(i).Uint16()).Float32())
	case *array.Float32:
		return float64(a.Value(i))
	}
	return a.(*array.Float64).Value(i)
}

func intAt(a arrow.Array, i int) int64 {
	switch a := a.(type) {
	case *array.Boolean:
		if a.Value(i) {
			return 1
		}
		return 0
	case *array.Int8:
		return int64(a.Value(i))
	case *array.Int16:
		return int64(a.Value(i))
	case *array.Int32:
		return int64(a.Value(i))
	case *array.Uint8:
		return int64(a.Value(i))
	case *array.Uint16:
		return int64(a.Value(i))
	case *array.Uint32:
		return int64(a.Value(i))
	case *array.Duration:
		return int64(a.Value(i))
	}
	return a.(*array.Int64).Value(i)
}

func (c *columnBuilder) dateAt(a arrow.Array, i int) time.Time {
	switch a := a.(type) {
	case *array.Date32:
		return a.Value(i).ToTime()
	case *array.Date64:
		return a.Value(i).ToTime()
	}
	return a.(*array.Timestamp).Value(i).ToTime(a.DataType().(*arrow.TimestampType).Unit).In(c.zone)
}

func textAt(a arrow.Array, i int) string {
	var unscaled *big.Int
	switch a := a.(type) {
	case *array.Decimal32:
		unscaled = big.NewInt(int64(a.Value(i)))
	case *array.Decimal64:
		unscaled = big.NewInt(int64(a.Value(i)))
	case *array.Decimal128:
		unscaled = a.Value(i).BigInt()
	case *array.Decimal256:
		unscaled = a.Value(i).BigInt()
	default:
		return strings.Clone(a.ValueStr(i)) // a string lies in a's memory
	}
	return decimalText(unscaled, int(a.DataType().(arrow.DecimalType).GetScale()))
}

// decimalText returns unscaled / 10^scale exactly, where Arrow's own text goes through a float.
func decimalText(unscaled *big.Int, scale int) string {
	const mostPlaces = 76 // a Decimal256's digits
	if scale < 0 || scale > mostPlaces {
		return unscaled.String() + "e" + strconv.Itoa(-scale)
	}
	return new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}

// take returns the rows so far, and starts again.
func (b *tableBuilder) take() (*table.Table, error) {
	columns := make([]table.Column, len(b.columns))
	for j := range b.columns {
		c := &b.columns[j]
		switch gaps := mat.Must(mask.New(c.gaps, len(c.gaps))); c.kind {
		case table.Float:
			columns[j] = table.FloatColumn(c.name, mat.Vector(c.floats))
		case table.Int:
			columns[j] = table.IntColumn(c.name, mat.Vector(c.ints), gaps)
		case table.Digits:
			columns[j] = table.DecimalColumn(c.name, c.texts)
		case table.Date:
			columns[j] = table.DateColumn(c.name, c.dates, gaps)
		default:
			columns[j] = table.TextColumn(c.name, c.texts)
		}
		c.cells = cells{}
	}
	b.rows = 0
	return table.New(columns...)
}
