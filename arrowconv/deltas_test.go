package arrowconv_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/cumulus/cumulus/arrowconv"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

func squares(prefix string, rows int) (cells []string) {
	for i := range rows {
		cells = append(cells, fmt.Sprint(prefix, i*i))
	}
	return cells
}

// deltaFiles returns an uncompressed column x of squares in each delta encoding and version of a page, by their prefix and a name.
func deltaFiles(t testing.TB, rows int) map[[2]string][]byte {
	files := map[[2]string][]byte{}
	for encoding, prefix := range map[parquet.Encoding]string{
		parquet.Encodings.DeltaBinaryPacked: "", parquet.Encodings.DeltaLengthByteArray: "site", parquet.Encodings.DeltaByteArray: "site",
	} {
		record := mat.Must(arrowconv.ToRecord(mat.Must(table.ReadCSV(strings.NewReader("x\n" + strings.Join(squares(prefix, rows), "\n"))))))
		for _, version := range []parquet.DataPageVersion{parquet.DataPageV1, parquet.DataPageV2} {
			var file bytes.Buffer
			properties := parquet.NewWriterProperties(parquet.WithDictionaryDefault(false), parquet.WithEncoding(encoding), parquet.WithDataPageVersion(version))
			w := mat.Must(pqarrow.NewFileWriter(record.Schema(), &file, properties, pqarrow.DefaultWriterProps()))
			if w.Write(record) != nil || w.Close() != nil {
				t.Fatal("cannot write", encoding)
			}
			files[[2]string{prefix, fmt.Sprint(encoding, " in pages of version ", version+1)}] = file.Bytes()
		}
		record.Release()
	}
	return files
}

func TestDeltasAreReadButNoHugeBlockOfThem(t *testing.T) {
	const rows = 300
	for key, file := range deltaFiles(t, rows) {
		t.Run(key[1], func(t *testing.T) {
			pieces, err := readAll(t.Context(), bytes.NewReader(file), math.MaxInt)
			if err != nil || !slices.Equal(mat.Must(pieces[0].Text("x")), squares(key[0], rows)) {
				t.Fatalf("got other cells, or the error %v", err)
			}
			// A run begins with its block's size, its 4 miniblocks and its count. The last one's becomes 2^31.
			at := bytes.LastIndex(file, []byte("\x04\xac\x02")) - 2
			copy(file[at:], "\x80\x80\x80\x80\x08\x04\xac\x02\x00")
			_, err = readAll(t.Context(), bytes.NewReader(file), math.MaxInt)
			wantError(t, err, mat.ErrTooLarge, "a block of deltas has 2147483648 values")
		})
	}
}
