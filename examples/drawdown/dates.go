package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cumulus/cumulus/table"
)

var errBackwards = errors.New("the dates run backwards")

// datesOf returns column j as dates, or nil if its first cell is not one. A
// drawdown depends on the order, so they must run forward.
func datesOf(t *table.Table, j int) ([]time.Time, error) {
	labels := cellsOf(t, j)
	if name := t.Columns()[j]; isDate(name) {
		return nil, fmt.Errorf("the header is missing: the first row has the date %q", name)
	}
	if !isDate(labels[0]) {
		return nil, nil
	}
	dates, gaps, err := t.Dates(table.ByPlace(j))
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(dates); i++ {
		switch isGap := gaps.At(i, 0); {
		case isGap && hasPrices(t, i):
			return nil, fmt.Errorf("line %d: the date is missing", t.Line(i))
		case isGap:
			dates[i], labels[i] = dates[i-1], labels[i-1]
		case dates[i].Before(dates[i-1]):
			return nil, fmt.Errorf("line %d: %w, from %s to %s; put the oldest first", t.Line(i), errBackwards, labels[i-1], labels[i])
		}
	}
	return dates, nil
}

func isDate(label string) bool {
	cell, err := table.ReadCSV(strings.NewReader(strconv.Quote(label)), table.Header(false), table.DayFirst())
	if err == nil {
		_, err = cell.Times(table.ByPlace(0), time.Second)
	}
	return err == nil
}
