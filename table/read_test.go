package table_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

const clean = `shop,day,code,sales
east,2023-12-31,00420,1234.5
west,2024-01-01,9007199254740995,
NA,2024-01-15,7,-0.75
`

func changed(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func read(text string, opts ...table.Option) (*table.Table, error) {
	return table.ReadCSV(strings.NewReader(text), opts...)
}

func written(t *table.Table, err error) string {
	var out strings.Builder
	if err == nil {
		err = t.WriteCSV(&out)
	}
	if err != nil {
		return err.Error()
	}
	return out.String()
}

// inPieces is written for a file that is read so many rows at a time.
func inPieces(r io.Reader, rows int, opts ...table.Option) (string, error) {
	var out strings.Builder
	write := (*table.Table).WriteCSV
	for piece, err := range table.Pieces(r, rows, opts...) {
		if err == nil {
			err, write = write(piece, &out), (*table.Table).AppendCSV
		}
		if err != nil {
			return out.String(), err
		}
	}
	return out.String(), nil
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":               clean,
		"Windows":             "\ufeff" + changed("\n", "\r\n"),
		"old Mac":             changed("\n", "\r"),
		"no last line end":    strings.TrimSpace(clean),
		"UTF-16 with tabs":    mat.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(changed(",", "\t"))),
		"semicolons":          changed(",", ";"),
		"decimal commas":      changed(",", ";", ".", ","),
		"quoted decimals":     changed("1234.5", `"1234,5"`, "-0.75", `"-0,75"`),
		"thousands":           changed("1234.5", `"1,234.5"`),
		"German thousands":    changed("1234.5", "1.234,5", ",", ";", ".", ","),
		"French thousands":    changed("1234.5", "1\u202f234,5", "-0.", "\u22120,", ",", ";"),
		"exponents":           changed("1234.5", "1.2345E+03"),
		"a sep= line":         "sep=|\n" + changed(",", "|"),
		"a title":             "Sales\n\n" + clean,
		"a padded title":      "Sales,,,\n,,,\n" + clean,
		"a title with commas": "Sales, by shop\n" + changed(",", ";", ".", ","),
		"a long title":        "The 12\" line\n2024-02-01\nSource,the tills\n" + clean,
		"comments":            "# Exported: 2024-02-01\n# Units: a, b, c, 4\n" + clean,
		"blank rows":          "\n,,,\n" + changed("\n", "\n;;\n \n"),
		"spaces":              " " + changed(",", " , ", "\n", " \n"),
		"quotes":              `"` + strings.TrimSuffix(changed(",", `","`, "\n", "\"\n\""), `"`),
		"trailing separators": changed("\n", ",\n"),
		"on some lines only":  changed("sales", "sales,", "75", "75,,"),
		"n/a":                 changed("5,\n", "5,N/A\n"),
		"null":                changed("5,\n", "5,NULL\n"),
		"day first":           changed("2023-12-31", "31/12/2023", "2024-01-01", "1/1/2024", "2024-01-15", "15/01/2024"),
		"month first":         changed("2023-12-31", "12/31/23", "2024-01-01", "1/1/24", "2024-01-15", "1/15/24"),
		"month names":         changed("2023-12-31", "31 Dec 2023", "2024-01-01", "1 January 2024", "2024-01-15", "15-Jan-24"),
		"midnights":           changed("31,", "31T00:00:00Z,", "01,", "01 00:00,"),
	} {
		if got := written(table.ReadCSV(iotest.OneByteReader(strings.NewReader(text)))); got != clean {
			t.Errorf("%s: got\n%s", name, got)
		}
		if got, err := inPieces(strings.NewReader(text), 1); got != clean {
			t.Errorf("%s, in pieces: got error %v and\n%s", name, err, got)
		}
	}
}

func TestHeadersAndGaps(t *testing.T) {
	for text, want := range map[string]string{
		"1,2\n3,4\n":                     "[1 2] [1 2] [1 2 3 4]",
		"1,5;2,5\n3,5;4,5\n":             "[1 2] [1 2] [1.5 2.5 3.5 4.5]",
		",1\n2,3\n":                      "[1 2] [1 2] [NaN 1 2 3]",
		"# by hand\n1,2\n":               "[1 2] [1 2] [1 2]",
		"2024-01-01,5\n2024-01-02,6\n":   "[1 2] [2] [5 6]",
		"7\n8\n":                         "[1] [1] [7 8]",
		",0,1\n0,5,6\n":                  "[#1 0 1] [#1 0 1] [0 5 6]",
		",2020,2021\nx,5,6\n":            "[1 2020 2021] [2020 2021] [5 6]",
		"Title\nx,2020,2021\ny,5,6\n":    "[x 2020 2021] [2020 2021] [5 6]",
		"\"7\",\"8\"\n5,6\n":             "[7 8] [7 8] [5 6]",
		"# of items,b\n5,6\n":            "[# of items b] [# of items b] [5 6]",
		"a, x;b, y\n1,5;2\n":             "[a, x b, y] [a, x b, y] [1.5 2]",
		"x\n\n1\n \n2\n\n\n":             "[x] [x] [NaN 1 NaN 2]",
		"x\n1\n\"\"\n":                   "[x] [x] [1 NaN]",
		"a,b\n":                          "[a b] [a b] []",
		"a,b\n,NA\n":                     "[a b] [a b] [NaN NaN]",
		"a,b\nx,inf\n7,-Infinity\ny,1\n": "[a b] [b] [+Inf -Inf 1]",
		"a;b\n1,5;1,234\n":               "[a b] [a b] [1.5 1.234]",
		"a,b\nShell,1\nEni,2\nTotal,4\n": "[a b] [b] [1 2 4]",
		"# week,a,b\nw1,1991,2028\n":     "[# week a b] [a b] [1991 2028]",
		"\"7\"\n\"\"\n5\n":               "[7] [7] [NaN 5]",
		"a,b\n0x10,1_0\n":                "[a b] [] []",
		"a\n2.2250738585072011e-308\n":   "[a] [a] [2.225073858507201e-308]",
	} {
		got, err := read(text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := fmt.Sprint(got.Columns(), got.Names, got.Values.Data()); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestADoubtGetsItsPlaceAndTheOptionThatSettlesIt(t *testing.T) {
	for _, c := range []struct {
		text, message string
		option        table.Option
		want          string
	}{
		{"a,b\n1,2\n\n3,x\n", `line 4, column 2 ("b"): "x" is not a number; correct it, or give AsText("b")`, table.AsText("b"), "a,b\n1,2\n3,x\n"},
		{"a\n?\n?\n?\n4\n", `line 2, column 1 ("a"): "?" is not a number`, table.AsText(table.ByPlace(0)), "a\n?\n?\n?\n4\n"},
		{"a\n$1\n$2\n3\n", `"$1" is not a number`, table.AsText("a"), "a\n$1\n$2\n3\n"},
		{"a\n1e999\n", "beyond the range", table.AsText("a"), "a\n1e999\n"},
		{"d\n2024-01-01\n2024-02-30\n", `line 3, column 1 ("d"): "2024-02-30" is not a date like those above`, table.AsText("d"), "d\n2024-01-01\n2024-02-30\n"},
		{"d\n1/1/2024\n1/2/2024\n", `line 3, column 1 ("d"): "1/2/2024" could have its day or its month first`, table.DayFirst(), "d\n2024-01-01\n2024-02-01\n"},
		{"d\n1/2/2024\n", "MonthFirst()", table.MonthFirst(), "d\n2024-01-02\n"},
		{"d,e\n01/02/03,2024-01-02\n", "DateLayout", table.DateLayout("06/01/02"), "d,e\n2001-02-03,2024-01-02\n"},
		{"a;b\n1.234;1\n", `line 2, column 1 ("a"): "1.234" may have thousands or decimals; give DecimalMark`, table.DecimalMark(','), "a,b\n1234,1\n"},
		{"a,b\n\"1,234\",1\n", "DecimalMark", table.DecimalMark(','), "a,b\n1.234,1\n"},
		{"a,b,a\n1,2,3\n", `line 1, column 3 ("a"): column 1 has the same name; rename one, or give AllowRepeats()`, table.AllowRepeats(), "a,b,a\n1,2,3\n"},
		{"a\n1,5\n2,5\n", "line 2: the row has 2 cells, but line 1 has 1; give Separator(';')", table.Separator(';'), "a\n1.5\n2.5\n"},
		{"Year,2023\na,b\n1,2\n", "SkipLines", table.SkipLines(1), "a,b\n1,2\n"},
		{"a,b\n1,2,3\n4,5,6\n", "line 2: the row has 3 cells, but line 1 has 2", table.SkipLines(1), "\"1\",\"2\",\"3\"\n1,2,3\n4,5,6\n"},
		{"a,b\nx,1\ny,2\nTotal,3\n", `line 4, column 1 ("a"): "Total" is the sum of the rows above`, table.Totals(false), "a,b\nx,1\ny,2\n"},
		{"a,b\nx,1\ny,2\ntotal,3\n", "Totals(true)", table.Totals(true), "a,b\nx,1\ny,2\ntotal,3\n"},
		{"0,1\nx,2\n", `"x" is not a number`, table.Header(true), "\"0\",\"1\"\nx,2\n"},
	} {
		kit.CheckRefusals(t, kit.Refused(kit.Failure(read(c.text)), mat.ErrArgument, c.message))
		if got := written(read(c.text, c.option)); got != c.want {
			t.Errorf("%q with its option: got %q, want %q", c.text, got, c.want)
		}
	}
}

// endless repeats its text.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestBadFilesAreRefusedByCause(t *testing.T) {
	failure := func(text string, opts ...table.Option) error { return kit.Failure(read(text, opts...)) }
	after := func(text string, r io.Reader) error {
		return kit.Failure(table.ReadCSV(io.MultiReader(strings.NewReader(text), r)))
	}
	broken := errors.New("the disk broke")
	kit.CheckRefusals(t,
		kit.Refused(failure(" \n"), io.ErrUnexpectedEOF, "table.ReadCSV: line 1: the file is empty"),
		kit.Refused(failure("a,b\n1,2\n3"), io.ErrUnexpectedEOF, "line 3: the row has 1 cells"),
		kit.Refused(failure("a,b\n1,\"x\n2,3\n"), io.ErrUnexpectedEOF, "line 2, column 2: the file ends within a quoted cell"),
		kit.Refused(failure("a,b\n\"x\ny\",1\nz,2\"\n"), mat.ErrArgument, "line 4, column 2: bare"),
		kit.Refused(failure("a;b\n1.5;1\n2,5;1\n"), mat.ErrArgument, `line 3, column 1 ("a"): "2,5" does not have '.'`),
		kit.Refused(failure("d\n13/1/2024\n1/13/2024\n"), mat.ErrArgument, "line 3, column 1"),
		kit.Refused(failure("a\ncaf\xe9\n"), mat.ErrArgument, "line 2: this is not UTF-8"),
		kit.Refused(failure("a\x00,\x00b\x00"), mat.ErrArgument, "line 1: this is not UTF-8"),
		kit.Refused(failure(clean, table.AsText("Shop")), mat.ErrArgument, `no column is named "Shop"`),
		kit.Refused(failure(clean, table.Separator('"')), mat.ErrArgument, "cannot be the Separator"),
		kit.Refused(failure(clean, table.DecimalMark(';')), mat.ErrArgument, "DecimalMark"),
		kit.Refused(failure(strings.Repeat(",a", table.MaxColumns)), mat.ErrTooLarge, "columns"),
		kit.Refused(after(clean, endless("x")), mat.ErrTooLarge, "line 5: the line is longer than the limit"),
		kit.Refused(after(clean+`"`, endless(strings.Repeat("x", 99)+"\n")), mat.ErrTooLarge, "line 5: the record is longer than the limit"),
		kit.Refused(after("a,b\n1", iotest.ErrReader(broken)), broken, "table.ReadCSV: the disk broke"),
		kit.Refused(kit.Failure(table.ReadCSV(nil)), mat.ErrArgument, "r is nil"),
	)
	var place *table.Error
	if err := failure("a,b\n1,2\n3,x\n"); !errors.As(err, &place) || place.Line != 3 || place.Column != 2 {
		t.Errorf("%v has the place %+v", err, place)
	}
}

func TestTheFirstPieceSettlesEachColumn(t *testing.T) {
	for _, c := range []struct{ text, want, message string }{
		{"a,b\nx,1\n007,2.5\n", "a,b\nx,1\n007,2.5\n", ""},
		{"a,b\n1,\n2,x\n", "a,b\n1,\n", `table.Pieces: line 3, column 2 ("b"): "x" is not a number`},
		{"d\n13/1/2024\n1/2/2024\n", "d\n2024-01-13\n2024-02-01\n", ""},
		{"d\n1/1/2024\n1/2/2024\n", "d\n2024-01-01\n", "day or its month"},
		{"a;b\n1,5;1\n1,234;2\n", "a,b\n1.5,1\n1.234,2\n", ""},
		{"a,\n1,\n2,3\n", "a\n1\n", "had no name"},
		{"a\n1\n\n\n2\n", "a\n1\n\"\"\n\"\"\n2\n", ""},
		{"a,b\n", "", ""},
	} {
		if got, err := inPieces(strings.NewReader(c.text), 1); got != c.want || (err == nil) != (c.message == "") || !strings.Contains(fmt.Sprint(err), c.message) {
			t.Errorf("%q: got %q and error %v", c.text, got, err)
		}
	}
	_, err := inPieces(strings.NewReader(clean), 0)
	kit.CheckRefusals(t, kit.Refused(err, mat.ErrArgument, "rows is 0"))
}

func TestAPieceWaitsForNoLaterRow(t *testing.T) {
	for _, text := range []string{"a,b\n1,2\n", "a\n1\n", "Title\na;b\r1;2\r"} {
		feed := new(watched)
		for piece, err := range table.Pieces(io.MultiReader(strings.NewReader(text), feed), 1) {
			if err != nil || piece.Values.At(0, 0) != 1 || feed.wasRead {
				t.Errorf("%q: got error %v, and more was read: %v", text, err, feed.wasRead)
			}
			break
		}
	}
}

type watched struct{ wasRead bool }

func (w *watched) Read([]byte) (int, error) {
	w.wasRead = true
	return 0, io.EOF
}

func TestALongFileKeepsItsRowsAndLines(t *testing.T) {
	var text strings.Builder
	text.WriteString("n,note\n")
	for i := range 2000 {
		fmt.Fprintf(&text, "%d,\"a\n%s\"\n", i, strings.Repeat("b", i%9*700))
	}
	got, err := read(text.String())
	if written(got, err) != text.String() || got.Line(1999) != 4000 {
		t.Errorf("got error %v, or other rows", err)
	}
}

func FuzzReadCSV(f *testing.F) {
	for _, text := range []string{clean, "sep=;\nTitle;\na;b\r1.234,5;13/1/24 10:00\n", "# c\n,0,1\n\"a\"\"\n\",1e3,NA\n", "x\n\n1\n\"\"", "\vsep=$", "\xff\xfea\x00\t\x00b\x00"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows := 0
		var pieceErr error
		for piece, err := range table.Pieces(strings.NewReader(text), 2) {
			rows, pieceErr = rows+piece.Len(), err
		}
		got, err := read(text)
		if err != nil {
			if !errors.Is(err, mat.ErrArgument) {
				t.Fatalf("%v is not ErrArgument", err)
			}
			return
		}
		if pieceErr == nil && rows != got.Len() {
			t.Fatalf("the pieces have %d rows, and the whole %d", rows, got.Len())
		}
		var texts []string
		for j, name := range got.Columns() {
			if mat.Must(got.Kind(name)) == table.Text {
				texts = append(texts, table.ByPlace(j))
			}
			_, _ = got.Ints(name)
			_, _ = got.Times(name, time.Millisecond)
		}
		if strings.Contains(text, "\x00") {
			return // which may not be in the first line
		}
		opts := []table.Option{table.Totals(true), table.AllowRepeats()}
		if texts != nil { // which may look like anything
			opts = append(opts, table.AsText(texts...), table.Header(true), table.SkipLines(0))
		}
		back, err := read(written(got, nil), opts...)
		if err != nil || back.Len() != got.Len() || !slices.EqualFunc(back.Values.Data(), got.Values.Data(), kit.Same) {
			t.Fatalf("%q reads back as %q", written(got, nil), written(back, err))
		}
	})
}
