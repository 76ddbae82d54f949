package table_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
	"github.com/cumulus/cumulus/table"
)

func Example() {
	file := strings.NewReader(`Rainfall in mm
day;coast;hills
30.01.2024;1,5;4
31.01.2024;n/a;0,5
01.02.2024;2;3
`)
	rain, err := table.ReadCSV(file)
	if err != nil {
		log.Fatal(err)
	}
	months, starts, err := rain.Periods("day", table.Month)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rain.Names, months, starts[1].Format(time.DateOnly))
	fmt.Println(mat.Must(scan.CumSum(nil, rain.Values, 0, scan.SkipNaN())))
	// Output:
	// [coast hills] [0 0 1] 2024-02-01
	// [[1.5   4]
	//  [1.5 4.5]
	//  [3.5 7.5]]
}

func ExampleReadCSV_doubt() {
	const file = "day,sales\n01/02/2024,5\n"
	_, err := table.ReadCSV(strings.NewReader(file))
	fmt.Println(err)
	sales := mat.Must(table.ReadCSV(strings.NewReader(file), table.DayFirst()))
	fmt.Println(sales.Times("day", 24*time.Hour))
	// Output:
	// table.ReadCSV: line 2, column 1 ("day"): "01/02/2024" could have its day or its month first; give DayFirst(), MonthFirst() or a DateLayout
	// [19754] <nil>
}

func ExamplePieces() {
	var carry scan.Carry
	for piece, err := range table.Pieces(strings.NewReader("x\n1\n2\n3\n"), 2) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(mat.Must(scan.CumSum(nil, piece.Values, 0, scan.Resume(&carry))).Data())
	}
	// Output:
	// [1 3]
	// [6]
}

func ExampleNew() {
	results, err := table.New(
		table.TextColumn("site", []string{"coast", "=hills"}),
		table.FloatColumn("mean", mat.Vector([]float64{1.75, 2.5})),
	)
	if err == nil {
		err = results.WriteCSV(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// site,mean
	// coast,1.75
	// '=hills,2.5
}
