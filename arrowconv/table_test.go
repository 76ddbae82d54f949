package arrowconv_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet"

	"github.com/cumulus/cumulus/arrowconv"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

const sample = `shop,day,at,code,count,sales
east,2023-12-31,2024-04-01T00:30:00+02:00,00420,9007199254740995,1234.5
"é,w",,,,,
NA,1969-01-15,2024-04-02T00:00:00.000000001+02:00,7,-3,inf
`

func csvOf(t *table.Table) string {
	var out strings.Builder
	if err := t.WriteCSV(&out); err != nil {
		return err.Error()
	}
	return out.String()
}

func parquetOf(t testing.TB, csv string) []byte {
	var file bytes.Buffer
	if err := arrowconv.WriteParquet(&file, mat.Must(table.ReadCSV(strings.NewReader(csv)))); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func readAll(ctx context.Context, r parquet.ReaderAtSeeker, rows int) (pieces []*table.Table, err error) {
	for piece, err := range arrowconv.ReadParquet(ctx, r, rows) {
		if err != nil {
			return pieces, err
		}
		pieces = append(pieces, piece)
	}
	return pieces, nil
}

func TestATableSurvivesArrowAndParquet(t *testing.T) {
	record := mat.Must(arrowconv.ToRecord(mat.Must(table.ReadCSV(strings.NewReader(sample)))))
	defer record.Release()
	var types []string
	for _, a := range record.Columns() {
		types = append(types, fmt.Sprint(a.DataType(), a.NullN()))
	}
	if want := []string{"utf8 0", "date32 1", "timestamp[ns, tz=+02:00] 1", "utf8 1", "int64 1", "float64 1"}; !slices.Equal(types, want) {
		t.Errorf("the types and their nulls are %q", types)
	}
	if got := csvOf(mat.Must(arrowconv.FromRecord(record))); got != sample {
		t.Errorf("from a record:\n%s", got)
	}
	if pieces, err := readAll(t.Context(), bytes.NewReader(parquetOf(t, sample)), math.MaxInt); err != nil || len(pieces) != 1 || csvOf(pieces[0]) != sample {
		t.Errorf("from Parquet: %d pieces and error %v", len(pieces), err)
	}
	if pieces, err := readAll(t.Context(), bytes.NewReader(parquetOf(t, "a,b\n")), 5); err != nil || pieces != nil {
		t.Errorf("of no rows: %d pieces and error %v", len(pieces), err)
	}
}

func TestFromRecordCopiesEveryFlatType(t *testing.T) {
	const bigAmount = "12345678901234567890123456789.01"
	for _, c := range []struct {
		dataType   arrow.DataType
		json, want string
	}{
		{arrow.FixedWidthTypes.Boolean, "true", "1"},
		{arrow.PrimitiveTypes.Int8, "-8", "-8"},
		{arrow.PrimitiveTypes.Uint32, "4294967295", "4294967295"},
		{arrow.PrimitiveTypes.Uint64, "18446744073709551615", "18446744073709551615"},
		{arrow.FixedWidthTypes.Float16, "0.5", "0.5"},
		{arrow.PrimitiveTypes.Float32, "0.25", "0.25"},
		{arrow.Null, "null", ""},
		{&arrow.Decimal128Type{Precision: 38, Scale: 2}, `"` + bigAmount + `"`, bigAmount},
		{arrow.FixedWidthTypes.Date64, `"2024-02-29"`, "2024-02-29"},
		{&arrow.TimestampType{Unit: arrow.Second, TimeZone: "-05:00"}, "0", "1969-12-31T19:00:00-05:00"},
		{arrow.FixedWidthTypes.Time32s, `"09:30:00"`, "09:30:00"},
		{arrow.BinaryTypes.LargeString, `"text"`, "text"},
		{&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, `"word"`, "word"},
	} {
		a := fromJSON(t, c.dataType, "[null, "+c.json+"]")
		record := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "x", Type: c.dataType}}, nil), []arrow.Array{a}, 2)
		got, err := arrowconv.FromRecord(record)
		record.Release()
		for _, buffer := range a.Data().Buffers() {
			if buffer != nil {
				clear(buffer.Bytes()) // as if its memory were used again
			}
		}
		if cells, _ := got.Text("x"); !slices.Equal(cells, []string{"", c.want}) {
			t.Errorf("%v: got %q and error %v", c.dataType, cells, err)
		}
	}
	lists := fromJSON(t, arrow.ListOf(arrow.PrimitiveTypes.Int8), "[[1]]")
	record := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "x", Type: lists.DataType()}}, nil), []arrow.Array{lists}, 1)
	defer record.Release()
	_, err := arrowconv.FromRecord(record)
	wantError(t, err, mat.ErrArgument, `arrowconv.FromRecord: column "x": a table holds numbers, dates and text, and not list`)
}

func TestPiecesHaveTheRowsAskedFor(t *testing.T) {
	const n = 150_000
	var file bytes.Buffer
	if err := arrowconv.WriteParquet(&file, mat.Must(table.New(table.IntColumn("n", mat.Must(mat.Arange[int64](n)), nil)))); err != nil {
		t.Fatal(err)
	}
	for _, rows := range []int{40_000, 70_001} {
		done := 0
		for _, piece := range mat.Must(readAll(t.Context(), bytes.NewReader(file.Bytes()), rows)) {
			if want := min(rows, n-done); piece.Len() != want || piece.Values.At(0, 0) != float64(done) || piece.Values.At(want-1, 0) != float64(done+want-1) {
				t.Fatalf("after %d rows comes %v", done, piece.Values)
			}
			done += piece.Len()
		}
		if done != n {
			t.Errorf("got %d rows", done)
		}
	}
}

var errBroken = errors.New("the disk broke")

// broken fails where the pages are.
type broken struct{ *bytes.Reader }

func (b broken) ReadAt(p []byte, offset int64) (int, error) {
	if offset == 4 {
		return 0, errBroken
	}
	return b.Reader.ReadAt(p, offset)
}

func (broken) Write([]byte) (int, error) { return 0, errBroken }
func (broken) Close() error              { panic("the user's file was closed") }

// withFooter returns file with part of its footer replaced.
func withFooter(file []byte, old, replacement string) []byte {
	end := len(file) - 8
	start := end - int(binary.LittleEndian.Uint32(file[end:]))
	footer := bytes.ReplaceAll(file[start:end], []byte(old), []byte(replacement))
	return slices.Concat(file[:start], footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte("PAR1"))
}

func TestBadFilesAreRefusedInLittleMemory(t *testing.T) {
	failure := func(file []byte) error {
		_, err := readAll(t.Context(), bytes.NewReader(file), math.MaxInt)
		return err
	}
	good := parquetOf(t, "x\n1.5\n2\n3\n")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantError(t, failure([]byte(sample)), mat.ErrArgument, "arrowconv.ReadParquet: this is no Parquet file")
	wantError(t, failure(nil), io.ErrUnexpectedEOF, "without a footer")
	wantError(t, failure(good[:len(good)-1]), io.ErrUnexpectedEOF, "without a footer")
	wantError(t, failure([]byte("PAR1\xff\xff\xff\xffPAR1")), io.ErrUnexpectedEOF, "the footer is to have")
	// In Thrift's compact form these are: every count of 3 rows as 2^40, a list of 2 as one of 2^26, a group of 1 as one of 2^30.
	wantError(t, failure(withFooter(good, "\x16\x06", "\x16\x80\x80\x80\x80\x80\x40")), io.ErrUnexpectedEOF, "promises 1099511627773 more rows")
	wantError(t, failure(withFooter(good, "\x19\x2c", "\x19\xfc\x80\x80\x80\x20")), mat.ErrArgument, "ReadParquet")
	wantError(t, failure(withFooter(good, "schema\x15\x02", "schema\x15\x80\x80\x80\x80\x08")), mat.ErrArgument, "a group of 1073741824 fields")
	// Snappy's data begins with the 24 bytes of the three numbers, and then has them as they are.
	wantError(t, failure(bytes.Replace(good, []byte("\x18\x5c\x00\x00\x00"), []byte("\xfe\xff\xff\xff\x07"), 1)), mat.ErrArgument, "a page of 24 bytes claims more")
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 16<<20 {
		t.Errorf("they took %d bytes", taken)
	}

	_, err := readAll(t.Context(), broken{bytes.NewReader(good)}, 1)
	wantError(t, err, errBroken, "ReadParquet: the disk broke")
	_, err = readAll(t.Context(), bytes.NewReader(good), 0)
	wantError(t, err, mat.ErrArgument, "rows is 0")
	wantError(t, arrowconv.WriteParquet(broken{}, mat.Must(table.ReadCSV(strings.NewReader(sample)))), errBroken, "WriteParquet")
	wantError(t, arrowconv.WriteParquet(io.Discard, nil), mat.ErrArgument, "nil")
}

func TestACancelledContextEndsThePieces(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var got []error
	for _, err := range arrowconv.ReadParquet(ctx, bytes.NewReader(parquetOf(t, sample)), 1) {
		got = append(got, err)
		cancel()
	}
	if len(got) != 2 || got[0] != nil || !errors.Is(got[1], context.Canceled) {
		t.Errorf("got the errors %v", got)
	}
}

func FuzzReadParquet(f *testing.F) {
	f.Add(parquetOf(f, sample))
	f.Add(parquetOf(f, "x\n1\n"))
	for _, file := range deltaFiles(f, 5) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		pieces := 0
		for piece, err := range arrowconv.ReadParquet(t.Context(), bytes.NewReader(file), 2) {
			if err != nil && !errors.Is(err, mat.ErrArgument) || err == nil && (piece.Len() < 1 || piece.Len() > 2) {
				t.Fatalf("got %d rows and the error %v", piece.Len(), err)
			}
			if pieces++; pieces == 100 {
				break
			}
		}
	})
}
