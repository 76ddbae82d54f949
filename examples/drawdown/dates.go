package main

import (
	"slices"
	"time"
)

// A notation is the layouts that one file may mix.
type notation []string

func withTimes(dates ...string) (n notation) {
	for _, date := range dates {
		for _, clock := range []string{"", " 15:04:05", " 15:04", "T15:04:05", "T15:04", "T15:04:05Z07:00", " 15:04:05Z07:00"} {
			n = append(n, date+clock)
		}
	}
	return n
}

var notations = []notation{
	withTimes("2006-1-2", "2006/1/2"), {"20060102"}, {"2006-01"},
	withTimes("2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06"),
	withTimes("1/2/2006", "1-2-2006", "1/2/06"),
	{"Jan 2, 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06"},
}

func (n notation) parse(label string) (time.Time, bool) {
	for _, layout := range n {
		if date, err := time.Parse(layout, label); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}

func notationsOf(label string) []notation {
	return slices.DeleteFunc(slices.Clone(notations), func(n notation) bool {
		_, ok := n.parse(label)
		return !ok
	})
}

// datesOf returns the labels as dates, or nil if the first is not one. A
// drawdown depends on the order, so some notation must make them run forward.
func datesOf(rows []row) (dates []time.Time, err error) {
	furthest := -1
	for _, n := range notationsOf(rows[0].cells[0]) {
		dates, failure := n.dates(rows)
		if failure == nil {
			return dates, nil
		}
		if len(dates) > furthest {
			furthest, err = len(dates), failure
		}
	}
	return nil, err
}

// dates returns as many as it can.
func (n notation) dates(rows []row) (dates []time.Time, err error) {
	for i, r := range rows {
		date, ok := n.parse(r.cells[0])
		switch {
		case !ok:
			return dates, r.errorf("%q is not a date like those above it", r.cells[0])
		case i > 0 && date.Before(dates[i-1]):
			return dates, r.errorf("the dates run backwards, from %s to %s; put the oldest first", rows[i-1].cells[0], r.cells[0])
		}
		dates = append(dates, date)
	}
	return dates, nil
}
