package table

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cumulus/cumulus/mat"
)

type dateOrder uint8

const (
	unordered dateOrder = iota // the layout leaves no doubt
	dayFirst
	monthFirst
)

// A notation is the layouts that one column may mix.
type notation struct {
	layouts []string
	order   dateOrder
}

var clocks = []string{
	"", " 15:04:05", " 15:04", " 15:04:05Z07:00", " 15:04:05Z0700", " 15:04:05Z07", " 15:04:05 Z07:00", " 15:04:05 Z0700", " 15:04:05 UTC",
	" 3:04:05 PM", " 3:04 PM", "T15:04:05", "T15:04", "T15:04:05Z07:00", "T15:04:05Z0700", "T15:04Z07:00",
}

func withClocks(order dateOrder, dates ...string) notation {
	n := notation{order: order}
	for _, clock := range clocks {
		for _, date := range dates {
			n.layouts = append(n.layouts, date+clock)
		}
	}
	return n
}

var knownNotations = []notation{
	withClocks(unordered, "2006-1-2", "2006/1/2"),
	withClocks(dayFirst, "2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06"),
	withClocks(monthFirst, "1/2/2006", "1-2-2006", "1/2/06"),
	withClocks(unordered, "Jan 2, 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06"),
	{layouts: []string{"2006-01"}},
	{layouts: []string{"20060102"}}, // a number too, so a date only when one is asked for
}

// mayBeDate spares most words a trial of every known layout.
var mayBeDate = regexp.MustCompile(`^(\d{8}$|\d{1,4}[-/. ][0-9A-Za-z]|[A-Za-z]{3,9} +\d)`)

// parse tries first the layout that served last, whose number it keeps in *last.
func (n notation) parse(cell string, last *int) (time.Time, bool) {
	for tried := range n.layouts {
		i := (*last + tried) % len(n.layouts)
		if date, err := time.ParseInLocation(n.layouts[i], cell, time.UTC); err == nil && !hasUnknownZone(date) {
			*last = i
			return date, true
		}
	}
	return time.Time{}, false
}

// hasUnknownZone finds an abbreviation such as EST, to which package time gives the offset 0.
func hasUnknownZone(date time.Time) bool {
	name, offset := date.Zone()
	return offset == 0 && name != "UTC" && name != "GMT" && name != ""
}

// givenNotation returns the first DateLayout that fits cell, or nil.
func (s *settings) givenNotation(cell string) []notation {
	for i := range s.layouts {
		n := notation{layouts: s.layouts[i : i+1]}
		if _, fits := n.parse(strings.TrimSpace(cell), new(int)); fits {
			return []notation{n}
		}
	}
	return nil
}

// notationsOf returns the ways in which cell is a date.
func (s *settings) notationsOf(cell string) []notation {
	cell = strings.TrimSpace(cell)
	if given := s.givenNotation(cell); given != nil || !mayBeDate.MatchString(cell) {
		return given
	}
	return slices.DeleteFunc(slices.Clone(knownNotations), func(n notation) bool {
		_, fits := n.parse(cell, new(int))
		return !fits
	})
}

func (s *settings) isDate(cell string) bool { return len(s.notationsOf(cell)) > 0 }

// A dateReading is a column's dates under one notation, as far as that goes.
type dateReading struct {
	notation
	dates []time.Time
}

// parseDates reads c's spelling as dates. It starts from the notations that earlier
// pieces left open, if any, and returns those that are open still.
func (s *settings) parseDates(c *Column, open []notation) (dates []time.Time, gaps []bool, stillOpen []notation, err error) {
	gaps = make([]bool, c.rows)
	for i := range gaps {
		gaps[i] = isGap(c.spelling(i))
	}
	first := slices.Index(gaps, false)
	if first < 0 {
		return make([]time.Time, c.rows), gaps, open, nil
	}
	if open == nil {
		open = s.notationsOf(c.spelling(first))
	}
	var whole []dateReading
	furthest := first
	for _, n := range open {
		r := dateReading{n, n.read(c, gaps)}
		furthest = max(furthest, len(r.dates))
		if len(r.dates) == c.rows {
			whole = append(whole, r)
		}
	}
	if whole == nil {
		return nil, nil, nil, c.cellError(furthest, mat.ErrArgument,
			"%.60q is not a date%s; correct it, or give DateLayout or AsText(%q)", c.spelling(furthest), likeThoseAbove(furthest > first), c.name)
	}
	whole, err = s.settleOrder(c, whole)
	if err != nil {
		return nil, nil, nil, err
	}
	for _, r := range whole {
		stillOpen = append(stillOpen, r.notation)
	}
	return whole[0].dates, gaps, stillOpen, nil
}

func likeThoseAbove(areSome bool) string {
	if areSome {
		return " like those above it"
	}
	return ""
}

// read stops at the first cell that is neither a gap nor a date.
func (n notation) read(c *Column, gaps []bool) []time.Time {
	dates, last := make([]time.Time, c.rows), 0
	for i := range dates {
		if gaps[i] {
			continue
		}
		var fits bool
		if dates[i], fits = n.parse(strings.TrimSpace(c.spelling(i)), &last); !fits {
			return dates[:i]
		}
	}
	return dates
}

// settleOrder returns readings that agree. Of the known notations only two can both
// fit: the day first and the month first.
func (s *settings) settleOrder(c *Column, readings []dateReading) ([]dateReading, error) {
	a, b := readings[0].dates, readings[len(readings)-1].dates
	for i := range a {
		switch {
		case a[i].Equal(b[i]):
		case s.dateOrder == unordered:
			return nil, c.cellError(i, mat.ErrArgument, "%q could have its day or its month first; give DayFirst(), MonthFirst() or a DateLayout", c.spelling(i))
		default:
			return slices.DeleteFunc(readings, func(r dateReading) bool { return r.order != s.dateOrder }), nil
		}
	}
	return readings, nil
}
