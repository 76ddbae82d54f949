package op

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations on the order of a lane.
var (
	Sort     = Sorting{Info{"Sort", elem.Numbers}, "direction", 2}
	ArgSort  = Sorting{Info{"ArgSort", elem.Numbers}, "direction", 2}
	RankData = Sorting{Info{"RankData", elem.Numbers}, "rule for ties", 5}

	TopK    = Best{Info{"TopK", elem.Numbers}, true}
	BottomK = Best{Info{"BottomK", elem.Numbers}, false}

	Quantiles    = Quantiling{Info{"Quantile", elem.Floats}, false}
	NaNQuantiles = Quantiling{Info{"NaNQuantile", elem.Floats}, true}
	Median       = Quantiling{Info{"Median", elem.Floats}, false}
	NaNMedian    = Quantiling{Info{"NaNMedian", elem.Floats}, true}

	SearchSorted = Searching{Info{"SearchSorted", elem.Numbers}}
	Unique       = Info{"Unique", elem.Numbers}
)

// Ties is how equal elements are ranked, as in package order.
type Ties int

// The rules for ties.
const (
	MeanRank Ties = iota
	LowestRank
	HighestRank
	OrdinalRank
	ConsecutiveRank
)

// A Sorting has a result of its input's shape, and takes one of a few constants.
type Sorting struct {
	Info
	Constant string
	Choices  int
}

// Check returns the axis.
func (d *Sorting) Check(c *layout.Check, k elem.Kind, shape []int, axis, constant int) int {
	d.Info.Check(c, k)
	checkConstant(c, d.Constant, constant, d.Choices)
	return c.Axis(axis, len(shape))
}

func checkConstant(c *layout.Check, name string, constant, choices int) {
	if constant < 0 || constant >= choices {
		c.Fail(errs.ErrArgument, "%d is not a %s", constant, name)
	}
}

// A Best is the start of a lane's order.
type Best struct {
	Info
	Descends bool
}

// Check returns the shape of the first n, and the axis.
func (d *Best) Check(c *layout.Check, k elem.Kind, shape []int, axis, n int) ([]int, int) {
	d.Info.Check(c, k)
	axis = c.Axis(axis, len(shape))
	if c.Err == nil && (n < 0 || n > shape[axis]) {
		c.Fail(errs.ErrIndex, "k is %d, but axis %d of shape %v has %d elements", n, axis, shape, shape[axis])
	}
	return resized(c, shape, axis, n), axis
}

// OutputsOverlap records that the values and their positions share storage.
func (*Best) OutputsOverlap(c *layout.Check) { new(Scan).OutputsOverlap(c) }

// resized is shape with another length on the axis, unless a check has failed.
func resized(c *layout.Check, shape []int, axis, n int) []int {
	if c.Err != nil {
		return shape
	}
	return layout.WithLength(shape, axis, n)
}

// A Quantiling replaces a lane by its quantiles.
type Quantiling struct {
	Info
	SkipsNaN bool
}

// Check returns the shape of the result, and the axis.
func (d *Quantiling) Check(c *layout.Check, k elem.Kind, shape []int, axis int, fractions []float64) ([]int, int) {
	d.Info.Check(c, k)
	axis = c.Axis(axis, len(shape))
	if len(fractions) == 0 {
		c.Fail(errs.ErrArgument, "no q is given")
	}
	for _, q := range fractions {
		checkFraction(c, q)
	}
	return resized(c, shape, axis, len(fractions)), axis
}

func checkFraction(c *layout.Check, q float64) {
	if !(q >= 0 && q <= 1) {
		c.Fail(errs.ErrArgument, "q is %v, but must be from 0 to 1", q)
	}
}

// A Searching places values in sorted lists.
type Searching struct{ Info }

// Check returns the layout of the lists, which has rank 1 if one serves all the values.
func (d *Searching) Check(c *layout.Check, k elem.Kind, lists layout.Layout, values []int, side int) layout.Layout {
	d.Info.Check(c, k)
	checkConstant(c, "side", side, 2)
	var asList layout.Check
	if list := asList.List("sorted", lists); asList.Err == nil {
		return list
	}
	if last := len(lists.Shape) - 1; last != len(values)-1 || !slices.Equal(lists.Shape[:last], values[:last]) {
		c.Fail(errs.ErrShape, "sorted has shape %v, which is neither one list nor one for each row of shape %v", lists.Shape, values)
	}
	return lists
}
