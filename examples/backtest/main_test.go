package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cumulus/cumulus/arrowconv"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

func TestMain(m *testing.M) { cudatest.Main(m) }

// runOn runs the command on a file with the given name and bytes, and returns the folder of results.
func runOn(t *testing.T, name, contents string, flags ...string) (string, error) {
	path, out := filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), "results")
	defaults := []string{"-out", out, "-window=2", "-layout", time.DateOnly, "-gpu=false", "-stream=false"}
	if err := cmp.Or(os.WriteFile(path, []byte(contents), 0o600), flag.CommandLine.Parse(append(defaults, flags...))); err != nil {
		t.Fatal(err)
	}
	return out, run(t.Context(), path)
}

func text(folder, name string) string {
	return string(mat.Must(os.ReadFile(filepath.Join(folder, name))))
}

func values(folder, name string) []float64 {
	return mat.Must(table.ReadCSV(strings.NewReader(text(folder, name)))).Values.Data()
}

func areClose(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= 1e-11*max(1, math.Abs(x)) || x != x && y != y })
}

const sample = `A,note,day
4,,2024-01-29
8,up,2024-01-30
16,,2024-01-31
-1,,2024-02-01
32,,2024-02-02
8,,2024-02-05
,,2024-04-01
`

func TestTheFigures(t *testing.T) {
	out := mat.Must(runOn(t, "prices.csv", sample))
	nan, perYear := math.NaN(), math.Sqrt(252.0/2) // two returns 1 apart have a variance of 1/2
	daily := []float64{
		nan, nan, 0, 1, 0,
		1, nan, 0, 1, 0, // above the average, but not held until tomorrow
		1, 0, 1, 2, 0,
		0, perYear, 1, 2, 0,
		1, perYear, 0, 2, 0,
		-0.75, 1.75 * perYear, 1, 0.5, -0.75,
		0, 0.75 * perYear, 0, 0.5, -0.75,
	}
	if !areClose(values(out, "daily.csv"), daily) || !strings.HasPrefix(text(out, "daily.csv"), "date,A return,A volatility,A signal,A equity,A drawdown\n2024-01-29,") {
		t.Errorf("daily.csv is\n%s", text(out, "daily.csv"))
	}
	if !areClose(values(out, "monthly.csv"), []float64{1, -0.75, 0, 0}) || !strings.Contains(text(out, "monthly.csv"), "\n2024-03-01,0\n") {
		t.Errorf("monthly.csv is\n%s", text(out, "monthly.csv"))
	}
	if _, err := png.Decode(strings.NewReader(text(out, "equity.png"))); err != nil {
		t.Error(err)
	}
}

// waves returns two series of so many days.
func waves(days int) string {
	var csv strings.Builder
	csv.WriteString("day,A,B\n")
	for i := range days {
		fmt.Fprintf(&csv, "%s,%.2f,%d\n", time.Date(1990, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), 50+9*math.Sin(float64(i*i%97)), 100+i*7%11)
	}
	return csv.String()
}

func TestAStreamOrParquetChangesNothingAndNoRowUsesALaterOne(t *testing.T) {
	prices := waves(10_100)
	var parquet bytes.Buffer
	if err := arrowconv.WriteParquet(&parquet, mat.Must(table.ReadCSV(strings.NewReader(prices)))); err != nil {
		t.Fatal(err)
	}
	whole := mat.Must(runOn(t, "prices.csv", prices, "-window=20"))
	for name, contents := range map[string]string{"prices.csv": prices, "prices.parquet": parquet.String()} {
		out := mat.Must(runOn(t, name, contents, "-window=20", "-stream"))
		if text(out, "daily.csv") != text(whole, "daily.csv") || !areClose(values(out, "monthly.csv"), values(whole, "monthly.csv")) {
			t.Errorf("a stream of %s gives other results", name)
		}
	}
	if start := mat.Must(runOn(t, "prices.csv", waves(100), "-window=20")); !strings.HasPrefix(text(whole, "daily.csv"), text(start, "daily.csv")) {
		t.Error("later prices change the first rows")
	}
}

func TestTheGPUGivesTheSameFigures(t *testing.T) {
	cudatest.Need(t)
	host, device := mat.Must(runOn(t, "prices.csv", waves(100))), mat.Must(runOn(t, "prices.csv", waves(100), "-gpu"))
	for _, name := range []string{"daily.csv", "monthly.csv"} {
		if !areClose(values(host, name), values(device, name)) {
			t.Errorf("%s is\n%s", name, text(device, name))
		}
	}
}

func TestABadFileLeavesNoResults(t *testing.T) {
	for want, contents := range map[string]string{
		"no rows of prices":                      "day,A\n",
		"needs a column of dates":                "A,B\n1,2\n",
		"after 2024-04-01 is missing or earlier": sample + "5,,2024-03-01\n",
		`line 9, column 1 ("A")`:                 sample + "five,,2024-05-01\n",
		"DateLayout":                             "day,A\n01/02/2024,1\n",
	} {
		out, err := runOn(t, "prices.csv", contents)
		if _, statErr := os.Stat(out); statErr == nil || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q and no folder, got the errors %v and %v", want, err, statErr)
		}
	}
	out := mat.Must(runOn(t, "prices.csv", "day,A\n01/02/2024,1\n", "-layout=02/01/2006"))
	if _, err := runOn(t, "prices.csv", sample, "-out", out); err == nil || text(out, "monthly.csv") != "date,A return\n2024-02-01,0\n" {
		t.Errorf("a second run into one folder gives the error %v", err)
	}
}
