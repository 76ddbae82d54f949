package arrowconv

import (
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

// ToRecord returns a copy of t's columns, in which a gap is a null.
//
// Each has the type of its [table.Kind]: float64, int64, or a string for Digits and Text.
// Dates are date32 if all are midnight UTC, and else timestamps: in their zone if they
// share one, and otherwise in UTC. Columns must have different names.
func ToRecord(t *table.Table) (r arrow.RecordBatch, err error) {
	defer nameError("ToRecord", &err)
	return toRecord(t)
}

func toRecord(t *table.Table) (arrow.RecordBatch, error) {
	names := t.Columns()
	if len(names) == 0 {
		return nil, fail(mat.ErrArgument, "the table is nil, has no columns, or has Names and Values that do not fit")
	}
	fields, arrays := make([]arrow.Field, len(names)), make([]arrow.Array, len(names))
	for j, name := range names {
		a, err := columnArray(t, name)
		if err != nil {
			return nil, err
		}
		defer a.Release()
		fields[j], arrays[j] = arrow.Field{Name: name, Type: a.DataType(), Nullable: true}, a
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(t.Len())), nil
}

// columnArray may ignore the errors of the table's methods, once Kind has found the column.
func columnArray(t *table.Table, name string) (arrow.Array, error) {
	kind, err := t.Kind(name)
	if err != nil {
		return nil, err
	}
	switch kind {
	case table.Float:
		values := mat.Must(t.Column(name)).Clone()
		return arrayOf(arrow.PrimitiveTypes.Float64, values.Data(), mat.Must(mask.IsNaN(nil, values))), nil
	case table.Int:
		values, gaps, _ := t.IntsWithGaps(name)
		return arrayOf(arrow.PrimitiveTypes.Int64, values.Data(), gaps), nil
	case table.Digits:
		isPresent := mat.Must(mask.IsFinite(nil, mat.Must(t.Column(name))))
		return textArray(name, mat.Must(t.Text(name)), isPresent.Bools())
	case table.Date:
		dates, gaps, _ := t.Dates(name)
		return dateArray(name, dates, gaps)
	}
	return textArray(name, mat.Must(t.Text(name)), nil)
}

func textArray(name string, cells []string, isValid []bool) (arrow.Array, error) {
	var bytes int64
	for i, cell := range cells {
		if !utf8.ValidString(cell) {
			return nil, fail(mat.ErrArgument, "column %q has %.60q in row %d, and Arrow's text is UTF-8", name, cell, i)
		}
		bytes += int64(len(cell))
	}
	var b interface {
		array.Builder
		AppendValues([]string, []bool)
	} = array.NewStringBuilder(memory.DefaultAllocator)
	if bytes > math.MaxInt32 {
		b = array.NewLargeStringBuilder(memory.DefaultAllocator)
	}
	defer b.Release()
	b.AppendValues(cells, isValid)
	return b.NewArray(), nil
}

func dateArray(name string, dates []time.Time, gaps *mask.Dense) (arrow.Array, error) {
	var present []time.Time
	for i, date := range dates {
		if !gaps.At(i, 0) {
			present = append(present, date)
		}
	}
	all := func(holds func(time.Time) bool) bool {
		return !slices.ContainsFunc(present, func(date time.Time) bool { return !holds(date) })
	}
	timestamps := func(unit arrow.TimeUnit, count func(time.Time) int64) (arrow.Array, error) {
		return arrayOf(&arrow.TimestampType{Unit: unit, TimeZone: sharedZone(present)}, countsOf(dates, count), gaps), nil
	}
	switch {
	case all(func(d time.Time) bool { return offsetOf(d) == 0 && arrow.Date32FromTime(d).ToTime().Equal(d) }):
		return arrayOf(arrow.FixedWidthTypes.Date32, countsOf(dates, arrow.Date32FromTime), gaps), nil
	case all(func(d time.Time) bool { return time.UnixMicro(d.UnixMicro()).Equal(d) }):
		return timestamps(arrow.Microsecond, time.Time.UnixMicro)
	case all(func(d time.Time) bool { return time.Unix(0, d.UnixNano()).Equal(d) }):
		return timestamps(arrow.Nanosecond, time.Time.UnixNano)
	}
	return nil, fail(mat.ErrRange, "column %q has times too fine and too far from 1970 for an int64 of one unit", name)
}

func countsOf[N number](dates []time.Time, count func(time.Time) N) []N {
	counts := make([]N, len(dates))
	for i, date := range dates {
		counts[i] = count(date)
	}
	return counts
}

func offsetOf(date time.Time) int {
	_, offset := date.Zone()
	return offset
}

// sharedZone returns Arrow's name for a zone in which all the dates, of which there are some, read as they do now.
func sharedZone(dates []time.Time) string {
	for _, name := range []string{"UTC", dates[0].Location().String(), dates[0].Format("-07:00")} {
		zone, err := (&arrow.TimestampType{TimeZone: name}).GetZone()
		if err == nil && name != "" && name != "Local" && !slices.ContainsFunc(dates, func(d time.Time) bool { return offsetOf(d.In(zone)) != offsetOf(d) }) {
			return name
		}
	}
	return "UTC"
}
