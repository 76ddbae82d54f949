package arrowconv_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/cumulus/cumulus/arrowconv"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
	"github.com/cumulus/cumulus/table"
)

func ExampleFromArray() {
	builder := array.NewInt64Builder(memory.DefaultAllocator)
	defer builder.Release()
	builder.AppendValues([]int64{1, 99, 3}, []bool{true, false, true})
	sales := builder.NewArray()
	defer sales.Release() // after the last use of values

	values, nulls, err := arrowconv.FromArray[int64](sales)
	if err != nil {
		log.Fatal(err)
	}
	totals := mat.Must(scan.CumSum(nil, values, 0, scan.Skip(nulls)))
	result := mat.Must(arrowconv.ToArray(totals, nulls))
	defer result.Release()
	fmt.Println(result)
	// Output: [1 (null) 4]
}

func ExampleReadParquet() {
	var file bytes.Buffer
	rain := mat.Must(table.ReadCSV(strings.NewReader("day,mm\n2024-01-30,1.5\n2024-01-31,\n2024-02-01,2\n")))
	if err := arrowconv.WriteParquet(&file, rain); err != nil {
		log.Fatal(err)
	}
	for piece, err := range arrowconv.ReadParquet(context.Background(), bytes.NewReader(file.Bytes()), 2) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(mat.Must(piece.Text("day")), piece.Values.Data())
	}
	// Output:
	// [2024-01-30 2024-01-31] [1.5 NaN]
	// [2024-02-01] [2]
}
