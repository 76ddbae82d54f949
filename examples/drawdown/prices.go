package main

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

var (
	decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	// grouped could be thousands or three decimals.
	grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

func pricesOf(header row, rows []row, separator rune) (series []string, prices *mat.Dense, err error) {
	var data []float64
	for j := 1; j < len(header.cells); j++ {
		name := header.cells[j]
		first := slices.IndexFunc(rows, func(r row) bool { return r.cells[j] != "" })
		switch {
		case name == "" && first < 0:
			continue // a separator at the end of each line
		case name == "":
			return nil, nil, header.errorf("column %d has no name", j+1)
		case first < 0:
			return nil, nil, header.errorf("column %q has no prices", name)
		}
		column, err := columnOf(rows, j, name, separator)
		if err != nil {
			return nil, nil, err
		}
		if column[first] <= 0 {
			return nil, nil, rows[first].errorf("%s starts at %v, and a drawdown needs a peak above 0", name, column[first])
		}
		series, data = append(series, name), append(data, column...)
	}
	return series, mat.DenseCopyOf(mat.NewDense(len(series), len(rows), data).T()), nil
}

func columnOf(rows []row, j int, name string, separator rune) ([]float64, error) {
	mark, err := decimalMark(rows, j, name, separator)
	if err != nil {
		return nil, err
	}
	column := make([]float64, len(rows))
	for i, r := range rows {
		text := strings.Replace(r.cells[j], mark, ".", 1)
		if column[i], err = strconv.ParseFloat(text, 64); text == "" {
			column[i] = math.NaN()
		} else if err != nil || !decimal.MatchString(text) {
			return nil, r.errorf("%s is %q, but every column after the first holds plain numbers, with an empty cell for a gap", name, r.cells[j])
		}
	}
	return column, nil
}

// decimalMark returns the mark that column j uses. Outside comma-separated
// files that may be a comma, and then either mark could also group thousands.
func decimalMark(rows []row, j int, name string, separator rune) (string, error) {
	var marked []row
	mark, settled, someWhole := ".", false, false
	for _, r := range rows {
		at := strings.IndexAny(r.cells[j], ".,")
		switch {
		case separator == ',' || r.cells[j] == "":
		case at < 0:
			someWhole = true
		case len(marked) > 0 && r.cells[j][at] != mark[0]:
			return "", r.errorf("%s is %q here and %q on line %d; use one decimal mark and no thousands separators",
				name, r.cells[j], marked[0].cells[j], marked[0].line)
		default:
			marked, mark, settled = append(marked, r), r.cells[j][at:at+1], settled || !grouped.MatchString(r.cells[j])
		}
	}
	// Without whole numbers beside them, both readings give the same ratios.
	if len(marked) > 0 && !settled && someWhole {
		return "", marked[0].errorf("%s is %q, which may have thousands or decimals; write no thousands separators, or give every price its decimals",
			name, marked[0].cells[j])
	}
	return mark, nil
}
