package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gonum.org/v1/gonum/mat"

	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

// A history has a row of prices for each label and a column for each series. A gap is NaN.
type history struct {
	series, labels []string
	dates          []time.Time // if the labels are dates
	prices         *mat.Dense
}

func readFile(name string) (*history, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	h, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return h, nil
}

// parse takes dates such as 1/2/2024 in whichever order makes them run forward,
// since the report only repeats them.
func parse(data []byte) (*history, error) {
	// Labels are only printed, so a letter that is not UTF-8 need not stop the report.
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	h, err := parseWith(text, table.DayFirst())
	if errors.Is(err, errBackwards) {
		if h, err := parseWith(text, table.MonthFirst()); err == nil {
			return h, nil
		}
	}
	return h, err
}

// parseWith labels the rows by the first column, unless only another has dates.
func parseWith(text []byte, order table.Option) (*history, error) {
	t, err := readTable(text, order, table.AsText(table.ByPlace(0)))
	if err != nil {
		return nil, err
	}
	labels := 0
	dates, err := datesOf(t, labels)
	if other := slices.Index(kindsOf(t), table.Date); dates == nil && err == nil && other >= 0 {
		labels = other
		if t, err = readTable(text, order); err == nil {
			dates, err = datesOf(t, labels)
		}
	}
	if err != nil {
		return nil, err
	}
	h := &history{dates: dates, labels: cellsOf(t, labels)}
	h.series, h.prices, err = pricesOf(t, labels)
	return h, err
}

func readTable(text []byte, opts ...table.Option) (*table.Table, error) {
	read := func(mark table.Option) (*table.Table, error) {
		return table.ReadCSV(bytes.NewReader(text), append(opts, mark, table.Header(true), table.AllowRepeats(), table.Totals(true))...)
	}
	t, err := read(table.Option{})
	if err != nil {
		// Whether 1.234 has thousands or decimals may make no difference to a ratio.
		points, pointsErr := read(table.DecimalMark('.'))
		commas, commasErr := read(table.DecimalMark(','))
		if pointsErr != nil || commasErr != nil || !haveSameRatios(points.Values, commas.Values) {
			return nil, err
		}
		t = points
	}
	if t.Len() == 0 {
		return nil, errors.New("there are no rows of prices under the header")
	}
	return t, nil
}

func kindsOf(t *table.Table) []table.Kind {
	kinds := make([]table.Kind, len(t.Columns()))
	for j := range kinds {
		kinds[j] = xmat.Must(t.Kind(table.ByPlace(j)))
	}
	return kinds
}

func cellsOf(t *table.Table, j int) []string {
	cells := xmat.Must(t.Text(table.ByPlace(j)))
	for i, cell := range cells {
		cells[i] = oneLine(cell)
	}
	return cells
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
