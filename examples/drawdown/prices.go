package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/mat"

	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

// amount matches a price with a currency, a unit or spaces in it.
var amount = regexp.MustCompile(`^([^\pL\pN]*|[A-Z]{3} )\pN[\pN.,\s]*[^\pL\pN]*\pL{0,3}$`)

// pricesOf returns the columns of numbers. It leaves out remarks, the labels, and
// the unnamed row numbers that pandas writes before them.
func pricesOf(t *table.Table, labels int) (series []string, prices *mat.Dense, err error) {
	var data []float64
	names := t.Columns()
	for j, kind := range kindsOf(t) {
		name := oneLine(names[j])
		switch {
		case j == labels || kind == table.Date || j == 0 && name == "1":
		case kind == table.Text:
			err = checkRemarks(t, j, name)
		default:
			values := xmat.Must(t.Column(table.ByPlace(j))).Data()
			series, data, err = append(series, name), append(data, values...), checkPrices(t, values, name)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if series == nil {
		return nil, nil, errors.New("no column has prices: the file needs labels, and beside them numbers under each series' name")
	}
	return series, mat.DenseCopyOf(mat.NewDense(len(series), t.Len(), data).T()), nil
}

// checkRemarks keeps a series from being left out for the way its prices are written.
func checkRemarks(t *table.Table, j int, name string) error {
	cells := cellsOf(t, j)
	if i := slices.IndexFunc(cells, func(cell string) bool { return cell != "" }); i >= 0 && amount.MatchString(cells[i]) {
		return fmt.Errorf("line %d: %s is %q; write prices as plain numbers", t.Line(i), name, cells[i])
	}
	return nil
}

func checkPrices(t *table.Table, prices []float64, name string) error {
	first := slices.IndexFunc(prices, isPrice)
	infinite := slices.IndexFunc(prices, func(x float64) bool { return math.IsInf(x, 0) })
	switch {
	case first < 0:
		return fmt.Errorf("column %q has no prices", name)
	case infinite >= 0:
		return fmt.Errorf("line %d: %s is infinite", t.Line(infinite), name)
	case prices[first] <= 0:
		return fmt.Errorf("line %d: %s starts at %v, and a drawdown needs a peak above 0", t.Line(first), name, prices[first])
	}
	return nil
}

func isPrice(x float64) bool { return !math.IsNaN(x) }

func hasPrices(t *table.Table, row int) bool {
	return slices.ContainsFunc(mat.Row(nil, row, t.Values), isPrice)
}

// haveSameRatios reports whether, in each column, all prices differ between two readings or none does.
func haveSameRatios(a, b *xmat.Dense[float64]) bool {
	rows, cols := a.Dims()
	for j := range cols {
		differs := map[bool]bool{}
		for i := range rows {
			if isPrice(a.At(i, j)) {
				differs[a.At(i, j) != b.At(i, j)] = true
			}
		}
		if len(differs) > 1 {
			return false
		}
	}
	return true
}
