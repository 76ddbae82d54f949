package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gonum.org/v1/gonum/mat"
)

// A table has a row of prices for each label and a column for each series. A gap is NaN.
type table struct {
	series, labels []string
	dates          []time.Time // if the labels are dates
	prices         *mat.Dense
}

// A row is a line of the file that is not blank.
type row struct {
	line  int
	cells []string
}

func (r row) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", r.line, fmt.Sprintf(format, args...))
}

func readFile(name string) (*table, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	t, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func parse(data []byte) (*table, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	separator := separatorOf(text)
	rows, err := split(text, separator, math.MaxInt)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("line 1: the file is empty")
	}
	header, rows := rows[0], rows[1:]
	if err := checkShape(header, rows); err != nil {
		return nil, err
	}
	t := new(table)
	if t.dates, err = datesOf(rows); err != nil {
		return nil, err
	}
	for _, r := range rows {
		t.labels = append(t.labels, r.cells[0])
	}
	t.series, t.prices, err = pricesOf(header, rows, separator)
	return t, err
}

// separatorOf returns the separator that gives the header the most cells.
func separatorOf(text string) rune {
	best, most := ',', 1
	for _, separator := range "\t;," {
		if rows, _ := split(text, separator, 1); len(rows) == 1 && len(rows[0].cells) > most {
			best, most = separator, len(rows[0].cells)
		}
	}
	return best
}

func split(text string, separator rune, limit int) (rows []row, err error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	for len(rows) < limit {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			cells[i] = strings.Join(strings.Fields(cell), " ")
		}
		if line, _ := r.FieldPos(0); strings.Trim(strings.Join(cells, ""), ",; ") != "" {
			rows = append(rows, row{line, cells})
		}
	}
	return rows, nil
}

func checkShape(header row, rows []row) error {
	switch {
	case !slices.ContainsFunc(header.cells[1:], func(name string) bool { return name != "" }):
		return header.errorf("the first row must be the header: a label and a name for each series, apart by commas, semicolons or tabs")
	case len(notationsOf(header.cells[0])) > 0:
		return header.errorf("the header is missing: the first row starts with the date %q", header.cells[0])
	case len(rows) == 0:
		return header.errorf("there are no rows of prices under the header")
	}
	for _, r := range rows {
		if len(r.cells) != len(header.cells) {
			return r.errorf("the row has %d cells, but the header on line %d has %d", len(r.cells), header.line, len(header.cells))
		}
	}
	return nil
}
