package main

import (
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// B starts late, has a gap under water, and goes below zero.
const (
	sample = `Date,A,B
2024-01-01,10,
2024-01-02,12.5,4
2024-01-03,10,3
2024-01-04,12.5,
2024-01-05,11,-1
2024-01-13,13,2
`
	sampleReport = `A -20.00% from 2024-01-02 to 2024-01-03, 1 day under water
B -125.00% from 2024-01-02 to 2024-01-05, 3 days under water
`
)

func reportOn(t *testing.T, text string) (string, error) {
	file := filepath.Join(t.TempDir(), "prices.csv")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := run(&out, []string{file}, "", false)
	return out.String(), err
}

func changed(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sample) }

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(changed(",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":               sample,
		"Windows":             "\ufeff" + changed("\n", "\r\n"),
		"UTF-16 with tabs":    utf16,
		"old Mac":             changed("\n", "\r"),
		"semicolons":          changed(",", ";"),
		"decimal commas":      changed(",", ";", ".", ","),
		"blank rows":          "\n,,\n" + changed("\n", "\n,,\n \n"),
		"spaces and quotes":   changed(",", ", ", "12.5", `"12.5"`),
		"trailing separators": changed("\n", ",\n"),
		"no label heading":    changed("Date", ""),
		"quoted blank rows":   changed("2024-01-03", `"","",""`+"\n2024-01-03"),
		"a title":             "Prices,,\n,,\n" + sample,
		"a sep= line":         "sep=;\n" + changed(",", ";"),
		"words for gaps":      changed("10,\n", "10,NaN\n", "5,\n", "5,n/a\n"),
		"remarks":             changed("B\n", "B,Remarks\n", "-1\n", "-1,a fall of 4\n", "\n", ",\n"),
		"dates last":          regexp.MustCompile(`(?m)^(.*?),(.*)$`).ReplaceAllString(sample, "$2,$1"),
		"row numbers first":   changed("Date", ",Date", "2024-01-0", "0,2024-01-0", "2024", "1,2024"),
	} {
		if got, err := reportOn(t, text); got != sampleReport {
			t.Errorf("%s: got error %v and\n%s", name, err, got)
		}
	}
}

func TestDoubtsThatCannotChangeTheReportAreNoError(t *testing.T) {
	const fall = "A -50.00% from "
	for text, want := range map[string]string{
		"week,A\nw9,2\nw10,1\n":                fall + "w9 to w10",
		"week,A\n1,2\nlast,1\n":                fall + "1 to last",
		"A,A\n007,2\n008,1\n":                  fall + "007 to 008",
		"week,A\ncaf\xe9,2\n\"w\n2\",1\n":      fall + "caf\ufffd to w 2",
		"Date,A\n01/02/2024,2\n02/02/2024,1\n": fall + "01/02/2024 to 02/02/2024",
		"Date,A\n01/05/2024,2\n02/01/2024,1\n": fall + "01/05/2024 to 02/01/2024",
		"Date,A\n20240131,2\n20240201,1\n":     fall + "20240131 to 20240201",
		"week;A\n1;2.468\n2;1.234\n":           fall + "1 to 2",
		"0,1\n2024-01-01,2\n2024-01-02,1\n":    "1 -50.00% from 2024-01-01 to 2024-01-02",
		"week,A,A\n1,2,4\n2,1,2\n":             fall + "1 to 2, 1 day under water\n" + fall + "1 to 2",
	} {
		if got, err := reportOn(t, text); got != want+", 1 day under water\n" {
			t.Errorf("%q: got error %v and\n%s", text, err, got)
		}
	}
}

func TestBadFilesGetALineAndACause(t *testing.T) {
	for want, text := range map[string]string{
		"line 1: the file is empty":                          "\n",
		"there are no rows":                                  "Date,A\n",
		"no column has prices":                               "Date\n2024-01-01\n",
		"the header is missing":                              changed("Date,A,B\n", ""),
		`column "C" has no prices`:                           changed("B\n", "B,C\n", "\n", ",\n"),
		"line 4: the row has 2 cells":                        changed("10,3", "10"),
		`line 4, column 3 ("B"): "three" is not a number`:    changed(",3", ",three"),
		`line 4, column 3 ("B"): "1e999" is beyond`:          changed(",3", ",1e999"),
		"line 4: B is infinite":                              changed(",3", ",inf"),
		`line 2: A is "$10"`:                                 changed(",1", ",$1"),
		`line 4, column 3 ("B"): "3,000" may have thousands`: changed(",3", `,"3,000"`),
		`line 4, column 3 ("B"): "3.000" may have thousands`: changed(",3", ";3.000", ",", ";", ".", ","),
		`line 6, column 2 ("A"): "11,5" does not have '.'`:   changed(",11", ";11,5", ",", ";"),
		"line 3: B starts at 0":                              changed(",4", ",0"),
		"line 5: the dates run backwards":                    changed("01-04", "01-01"),
		"line 3: the dates run backwards":                    "Date,A\n01/13/2024,1\n01/12/2024,2\n",
		"line 4: the date is missing":                        changed("2024-01-03", ""),
		`line 8, column 1 ("Date"): "Total" is not a date`:   sample + "Total,69,8\n",
		"line 4, column 3: bare":                             changed("10,3", `10,3"`),
	} {
		if got, err := reportOn(t, text); got != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got error %v and report %q", want, err, got)
		}
	}
}

func TestSimulatedPricesAreNamedAsSuchAndPlotted(t *testing.T) {
	var out strings.Builder
	file := filepath.Join(t.TempDir(), "curves.png")
	if err := run(&out, nil, file, false); err != nil || !strings.Contains(out.String(), "simulated") || strings.Count(out.String(), "under water") != 3 {
		t.Fatalf("got error %v and\n%s", err, &out)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := png.Decode(strings.NewReader(string(data))); err != nil {
		t.Error(err)
	}
}
