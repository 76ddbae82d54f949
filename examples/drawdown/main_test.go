package main

import (
	"image/png"
	"os"
	"path/filepath"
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
	} {
		if got, err := reportOn(t, text); got != sampleReport {
			t.Errorf("%s: got error %v and\n%s", name, err, got)
		}
	}
}

func TestLabelsNeedNotBeDates(t *testing.T) {
	got, err := reportOn(t, "week,A\nw9,2\nw10,1\n")
	if want := "A -50.00% from w9 to w10, 1 day under water\n"; got != want {
		t.Errorf("got error %v and\n%s", err, got)
	}
}

func TestBadFilesGetALineAndACause(t *testing.T) {
	for want, text := range map[string]string{
		"line 1: the file is empty":                      "\n",
		"line 1: there are no rows":                      "Date,A\n",
		"line 1: the first row must be the header":       "Prices,,\n" + sample,
		"line 1: the header is missing":                  changed("Date,A,B\n", ""),
		"line 1: column 2 has no name":                   changed("A", ""),
		`line 1: column "C" has no prices`:               changed("B\n", "B,C\n", "\n", ",\n"),
		"line 4: the row has 2 cells":                    changed("10,3", "10"),
		`line 4: B is "n/a"`:                             changed(",3", ",n/a"),
		`line 4: B is "NaN"`:                             changed(",3", ",NaN"),
		`line 4: B is "1e999"`:                           changed(",3", ",1e999"),
		`line 4: B is "3,000"`:                           changed(",3", `,"3,000"`),
		`line 4: B is "3.000", which may have thousands`: changed(",3", ";3.000", ",", ";"),
		`line 6: A is "11,5" here and "12.5" on line 3`:  changed(",11", ";11,5", ",", ";"),
		"line 3: B starts at 0":                          changed(",4", ",0"),
		"line 5: the dates run backwards":                changed("01-04", "01-01"),
		"line 3: the dates run backwards":                "Date,A\n01/13/2024,1\n01/12/2024,2\n",
		`line 8: "Total" is not a date`:                  sample + "Total,69,8\n",
		"line 4, column":                                 changed("10,3", `10,3"`),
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
