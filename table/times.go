package table

import (
	"math/big"
	"slices"
	"time"

	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

const secondsInDay = 24 * 60 * 60

// Dates returns a column's dates, in UTC unless a cell has a zone, and marks its gaps.
// As in Times and Periods, a column of text or of numbers such as 20240131 is read as
// dates now.
func (t *Table) Dates(name string) (values []time.Time, gaps *mask.Dense, err error) {
	c, err := t.dateColumn(name)
	if err != nil {
		return nil, nil, named("Dates", err)
	}
	return slices.Clone(c.dates), maskOf(c.gaps), nil
}

func (t *Table) dateColumn(name string) (*Column, error) {
	c, err := t.column(name)
	if err != nil || c.content == dates {
		return c, err
	}
	c.texts, c.content = c.allText(), text
	c.dates, c.gaps, _, err = t.settings.parseDates(c, nil)
	return c, err
}

// fullDateColumn refuses a gap.
func (t *Table) fullDateColumn(name string) (*Column, error) {
	c, err := t.dateColumn(name)
	if err != nil {
		return nil, err
	}
	if row := slices.Index(c.gaps, true); row >= 0 {
		return nil, c.cellError(row, errGap, "there is a gap where a date is needed; Dates allows those")
	}
	return c, nil
}

// Times returns a column's dates as whole units since 1970, rounded down, for scan.Times.
// A cell without a zone is in UTC. A gap, or a count past int64, is [mat.ErrRange].
func (t *Table) Times(name string, unit time.Duration) (*mat.Dense[int64], error) {
	c, err := t.fullDateColumn(name)
	if unit <= 0 {
		err = problem(mat.ErrArgument, "the unit is %v, and must be positive", unit)
	}
	if err != nil {
		return nil, named("Times", err)
	}
	counts := make([]int64, c.rows)
	for i, date := range c.dates {
		var fits bool
		if counts[i], fits = unitsSince1970(date, int64(unit)); !fits {
			return nil, named("Times", c.cellError(i, mat.ErrRange, "int64 cannot hold %v in units of %v", date, unit))
		}
	}
	return mat.Vector(counts), nil
}

func unitsSince1970(date time.Time, nanoseconds int64) (count int64, fits bool) {
	const second, mostNanoSeconds = int64(time.Second), 9e9 // seconds whose nanoseconds fit int64
	switch seconds := date.Unix(); {
	case nanoseconds%second == 0:
		return floorDiv(seconds, nanoseconds/second), true
	case -mostNanoSeconds < seconds && seconds < mostNanoSeconds:
		return floorDiv(date.UnixNano(), nanoseconds), true
	}
	n := big.NewInt(date.Unix())
	n.Mul(n, big.NewInt(second)).Add(n, big.NewInt(int64(date.Nanosecond()))).Div(n, big.NewInt(nanoseconds))
	return n.Int64(), n.IsInt64()
}

// floorDiv is for a positive divisor.
func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// A Period is a stretch of the calendar.
type Period int

// The periods. A week begins on Monday.
const (
	Day Period = iota
	Week
	Month
	Quarter
	Year
)

// mostPeriods is more than the days of the years 0 to 9999.
const mostPeriods = 1 << 22

// Periods numbers each row's period from 0, for package group. The date counts as it
// is written, whatever its zone. Starts has each period's first day, at midnight UTC,
// from the earliest to the latest with none left out. A gap is [mat.ErrRange].
func (t *Table) Periods(name string, p Period) (keys *mat.Dense[int64], starts []time.Time, err error) {
	c, err := t.fullDateColumn(name)
	if p < Day || p > Year {
		err = problem(mat.ErrArgument, "%d is not a Period", p)
	}
	if err != nil {
		return nil, nil, named("Periods", err)
	}
	numbers := make([]int64, c.rows)
	for i, date := range c.dates {
		numbers[i] = p.number(date)
	}
	if c.rows == 0 {
		return mat.Vector(numbers), nil, nil
	}
	first, last := slices.Min(numbers), slices.Max(numbers)
	if last-first >= mostPeriods {
		return nil, nil, named("Periods", problem(mat.ErrTooLarge, "the dates span %d periods, above the limit of %d", last-first+1, mostPeriods))
	}
	for i := range numbers {
		numbers[i] -= first
	}
	starts = make([]time.Time, last-first+1)
	for k := range starts {
		starts[k] = p.start(first + int64(k))
	}
	return mat.Vector(numbers), starts, nil
}

// A period is so many days or so many months.
var (
	daysIn   = [Year + 1]int64{Day: 1, Week: 7}
	monthsIn = [Year + 1]int64{Month: 1, Quarter: 3, Year: 12}
)

// firstMonday is 5 January 1970, in days since the first.
const firstMonday = 4

// number counts the periods from a fixed one to that of date.
func (p Period) number(date time.Time) int64 {
	if p >= Month {
		return floorDiv(12*int64(date.Year())+int64(date.Month()-1), monthsIn[p])
	}
	_, offset := date.Zone()
	return floorDiv(floorDiv(date.Unix()+int64(offset), secondsInDay)-firstMonday, daysIn[p])
}

func (p Period) start(number int64) time.Time {
	if p >= Month {
		year := floorDiv(number*monthsIn[p], 12)
		return time.Date(int(year), time.Month(number*monthsIn[p]-12*year+1), 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Unix((number*daysIn[p]+firstMonday)*secondsInDay, 0).UTC()
}
