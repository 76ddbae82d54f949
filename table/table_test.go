package table_test

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

// x reads a file of one column.
func x(cells ...string) *table.Table {
	return mat.Must(read("x\n"+strings.Join(cells, "\n"), table.Separator(';')))
}

func show(results ...any) string { return strings.Join(strings.Fields(fmt.Sprintln(results...)), " ") }

func TestColumnsInOtherTypes(t *testing.T) {
	shops := mat.Must(read(clean))
	for _, c := range [][2]string{
		{show(shops.Text("shop")), "[east west NA] <nil>"},
		{show(shops.Text("code")), "[00420 9007199254740995 7] <nil>"},
		{show(x(`" a "`, " b ").Keys("x")), "[0 1] [ a b] <nil>"},
		{show(x("00420", "420", "00420").Keys("x")), "[0 1 0] [00420 420] <nil>"},
		{show(shops.Ints("code")), "[ 420 9007199254740995 7] <nil>"},
		{show(x("9007199254740993.0", "-9.223372036854775808e18", "0e99999999").Ints("x")), "[ 9007199254740993 -9223372036854775808 0] <nil>"},
		{show(x("1", "NA").IntsWithGaps("x")), "[1 0] [false true] <nil>"},
		{show(shops.Column("sales")), "[1234.5 NaN -0.75] <nil>"},
		{show(shops.Times("day", 24*time.Hour)), "[19722 19723 19737] <nil>"},
		{show(x("1969-12-31 23:59:59.5", "1970-01-01T02:00:01+02:00").Times("x", time.Second)), "[-1 1] <nil>"},
		{show(x("1969-12-31 23:59:59.9995").Times("x", time.Millisecond)), "[-1] <nil>"},
		{show(x("0001-01-01").Times("x", time.Millisecond)), "[-62135596800000] <nil>"},
		{show(x("19700102").Times("x", time.Hour)), "[24] <nil>"},
		{show(mat.Must(read("d,n\n19700102,5\n", table.DateLayout("20060102"))).Names), "[n]"},
		{show(x("1", "NA", "-3").Kind("x")), show(table.Int, nil)},
		{show(x("1", "2.0").Kind("x")), show(table.Float, nil)},
		{show(x("1", "02").Kind("x")), show(table.Digits, nil)},
		{show(x("99999999999999999999").Kind("x")), show(table.Digits, nil)},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	_, _, gapErr := x("2024-01-01", "", "2024-01-02").Periods("x", table.Day)
	_, _, periodErr := shops.Periods("day", 9)
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(shops.Column("shop")), mat.ErrArgument, `table.Column: line 2, column 1 ("shop"): the column is text`),
		kit.Refused(kit.Failure(shops.Column("Sales")), mat.ErrArgument, `no column is named "Sales"; the names begin ["shop"`),
		kit.Refused(kit.Failure(mat.Must(read("a,a\n", table.AllowRepeats())).Column("a")), mat.ErrArgument, "several columns"),
		kit.Refused(kit.Failure(shops.Ints("sales")), mat.ErrRange, "line 2, column 4"),
		kit.Refused(kit.Failure(shops.Ints("shop")), mat.ErrArgument, "not an integer"),
		kit.Refused(kit.Failure(x("1", "NA").Ints("x")), mat.ErrRange, "line 3, column 1"),
		kit.Refused(kit.Failure(x("9223372036854775808").Ints("x")), mat.ErrRange, "cannot hold"),
		kit.Refused(kit.Failure(x("1.00000000000000000001").Ints("x")), mat.ErrRange, "cannot hold"),
		kit.Refused(kit.Failure(x("1e-99999999").Ints("x")), mat.ErrRange, "cannot hold"),
		kit.Refused(kit.Failure(x("2300-01-01").Times("x", time.Nanosecond)), mat.ErrRange, "cannot hold"),
		kit.Refused(kit.Failure(shops.Times("day", 0)), mat.ErrArgument, "unit"),
		kit.Refused(kit.Failure(shops.Times("shop", time.Second)), mat.ErrArgument, `"east" is not a date`),
		kit.Refused(kit.Failure(mat.Must(read("d\n2024 EST\n", table.DateLayout("2006 MST"))).Times("d", time.Hour)), mat.ErrArgument, "not a date"),
		kit.Refused(gapErr, mat.ErrRange, "line 3"),
		kit.Refused(periodErr, mat.ErrArgument, "not a Period"),
		kit.Refused(kit.Failure((*table.Table)(nil).Column("a")), mat.ErrArgument, "nil"),
	)
}

func TestPeriodsFollowTheDateAsWritten(t *testing.T) {
	// In UTC the first is already in April, and on a Monday.
	days := x("2024-03-31T23:00:00-05:00", "2024-04-01", "2023-12-31")
	for p, want := range map[table.Period]string{
		table.Day: "[91 92 0] 93 2023-12-31 2024-04-01", table.Week: "[13 14 0] 15 2023-12-25 2024-04-01", table.Month: "[3 4 0] 5 2023-12-01 2024-04-01",
		table.Quarter: "[1 2 0] 3 2023-10-01 2024-04-01", table.Year: "[1 1 0] 2 2023-01-01 2024-01-01",
	} {
		keys, starts, err := days.Periods("x", p)
		if err != nil {
			t.Fatal(err)
		}
		if got := show(keys.Data(), len(starts), starts[0].Format(time.DateOnly), starts[len(starts)-1].Format(time.DateOnly)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, starts, err := x("1969-12-28").Periods("x", table.Week); show(starts, err) != "[1969-12-22 00:00:00 +0000 UTC] <nil>" {
		t.Errorf("before 1970: got %v and error %v", starts, err)
	}
}

func TestChangesToNamesAndValuesAreSeen(t *testing.T) {
	shops := mat.Must(read(clean))
	mat.Must(shops.Column("code")).Set(1, 0, 8)
	shops.Names[1] = "takings"
	if got, want := written(shops, nil), changed("9007199254740995", "8", "sales", "takings"); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := written(&table.Table{Names: []string{"a", "b"}, Values: mat.Must(mat.New([]float64{1, 0.5}, 1, 2))}, nil); got != "a,b\n1,0.5\n" {
		t.Errorf("a literal gives\n%s", got)
	}
	shops.Values = mat.Must(shops.Values.Slice(0, 0, 1))
	kit.CheckRefusals(t,
		kit.Refused(shops.WriteCSV(io.Discard), mat.ErrShape, `Values has 1 rows, but column "shop" has 3`),
		kit.Refused((&table.Table{Names: []string{"a"}}).WriteCSV(io.Discard), mat.ErrShape, "1 Names"),
	)
}

func TestNewAndWrite(t *testing.T) {
	second := mat.Must(mask.New([]bool{false, true}, 2))
	noon := time.Date(2024, 1, 2, 12, 0, 0, 5e8, time.FixedZone("", 3600))
	got := written(table.New(
		table.DateColumn("at", []time.Time{noon, noon}, second),
		table.IntColumn("id", mat.Vector([]int64{math.MinInt64 + 1, 5}), second),
		table.DecimalColumn("amount", []string{"0.1234567890123456789", ""}),
		table.FloatColumn("=f", mat.Vector([]float64{1e21, math.NaN()})),
	))
	if want := "at,id,amount,'=f\n2024-01-02T12:00:00.5+01:00,-9223372036854775807,0.1234567890123456789,1e+21\n\"\",,,\n"; got != want {
		t.Errorf("got\n%s", got)
	}
	got = written(table.New(table.TextColumn("a", []string{"=1+1", "+x", "-x", "@x", " =x", "\tx", "a;=b", "a-b"})))
	if want := "a\n'=1+1\n'+x\n'-x\n'@x\n' =x\n\"'\tx\"\n\"a;=b\"\na-b\n"; got != want {
		t.Errorf("got\n%s", got)
	}

	one := table.TextColumn("a", []string{"x"})
	r, closed := io.Pipe()
	_ = r.Close()
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(table.New(one, one)), mat.ErrArgument, "a name of its own"),
		kit.Refused(kit.Failure(table.New(one, table.TextColumn("b", nil))), mat.ErrShape, `"b" has 0 rows, but "a" has 1`),
		kit.Refused(kit.Failure(table.New(table.FloatColumn("a", nil))), mat.ErrArgument, `table.New: column "a" is nil`),
		kit.Refused(kit.Failure(table.New(table.FloatColumn("a", mat.Must(mat.Zeros[float64](2, 2))))), mat.ErrShape, "not a list"),
		kit.Refused(kit.Failure(table.New(table.DateColumn("a", nil, second))), mat.ErrShape, "mask of gaps"),
		kit.Refused(kit.Failure(table.New(table.DecimalColumn("a", []string{"=1"}))), mat.ErrArgument, "not a number"),
		kit.Refused(mat.Must(table.New(table.DateColumn("a", []time.Time{noon.AddDate(9000, 0, 0)}, nil))).WriteCSV(io.Discard), mat.ErrRange, "year"),
		kit.Refused(mat.Must(table.New(one)).WriteCSV(closed), io.ErrClosedPipe, "table.WriteCSV"),
	)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(0, 5).Draw(t, "rows")
		floats := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.Map(rapid.Uint64(), math.Float64frombits),
			rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 1.234})), rows, rows).Draw(t, "floats")
		ints := rapid.SliceOfN(rapid.Int64(), rows, rows).Draw(t, "ints")
		texts := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a1é ,;\"\n#"))), rows, rows).Draw(t, "texts")
		columns := []table.Column{table.FloatColumn("f", mat.Vector(floats)), table.IntColumn("7", mat.Vector(ints), nil), table.TextColumn("t;", texts)}
		for _, some := range [][]table.Column{columns, columns[:1], columns[1:2], columns[2:]} {
			original := mat.Must(table.New(some...))
			var opts []table.Option
			if slices.Contains(original.Columns(), "t;") {
				opts = append(opts, table.AsText("t;"))
			}
			back, err := read(written(original, nil), opts...)
			if err != nil || !slices.Equal(back.Columns(), original.Columns()) || !slices.EqualFunc(back.Values.Data(), original.Values.Data(), kit.Same) {
				t.Fatalf("%q reads back as %q", written(original, nil), written(back, err))
			}
			for _, name := range original.Columns() {
				if got := mat.Must(back.Text(name)); !slices.Equal(got, mat.Must(original.Text(name))) {
					t.Fatalf("column %s reads back as %q", name, got)
				}
			}
		}
	})
}
