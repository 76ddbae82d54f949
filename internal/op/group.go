package op

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations on groups.
var (
	SumBy      = Grouping{Scan{Info: Info{"SumBy", elem.Numbers}, Options: skipping}, Total}
	CountBy    = Grouping{Scan{Info: Info{"CountBy", elem.Bits}}, Total}
	MaxBy      = Grouping{Scan{Info: Info{"MaxBy", elem.Numbers}, Options: skipping}, Largest}
	MinBy      = Grouping{Scan{Info: Info{"MinBy", elem.Numbers}, Options: skipping}, Smallest}
	FirstBy    = Grouping{Scan{Info: Info{"FirstBy", elem.Numbers}, Options: skipping | Blank}, Earliest}
	LastBy     = Grouping{Scan{Info: Info{"LastBy", elem.Numbers}, Options: skipping | Blank}, Latest}
	MeanBy     = Grouping{Scan{Info: Info{"MeanBy", elem.Floats}, Options: skipping}, Average}
	VarBy      = Grouping{Scan{Info: Info{"VarBy", elem.Floats}, Options: skipping | Population}, Variance}
	StdBy      = Grouping{Scan{Info: Info{"StdBy", elem.Floats}, Options: skipping | Population}, Deviation}
	MedianBy   = Grouping{Scan{Info: Info{"MedianBy", elem.Floats}, Options: skipping}, Quantile}
	QuantileBy = Grouping{Scan{Info: Info{"QuantileBy", elem.Floats}, Options: skipping}, Quantile}

	BinCount  = Counting{Info{"BinCount", elem.Ints}}
	Histogram = Binning{Info{"Histogram", elem.Numbers}}

	Starts = Boundary{Info{"Starts", elem.Numbers}, -1}
	Ends   = Boundary{Info{"Ends", elem.Numbers}, +1}
)

const skipping = Skip | SkipNaN

// A Grouping is a statistic of the elements of a lane that have the same key. It reads its options as a Scan does.
type Grouping struct {
	Scan
	Statistic Statistic
}

// Groups checks what Check leaves of a call, whose Fraction is a quantile's. It returns the shape of
// the result, and the keys as a list.
func (*Grouping) Groups(c *layout.Check, shape []int, keys layout.Layout, groups int, call *ScanCall) ([]int, layout.Layout) {
	c.Axis(call.Axis, len(shape))
	checkFraction(c, call.Fraction)
	keys = c.List("keys", keys)
	if c.Err == nil && keys.Shape[0] != shape[call.Axis] {
		c.Fail(errs.ErrShape, "there are %d keys, but axis %d of shape %v has %d elements", keys.Shape[0], call.Axis, shape, shape[call.Axis])
	}
	return resized(c, shape, call.Axis, groups), keys
}

// Nothing returns the result, of kind k, for a group in which nothing is present.
func (d *Grouping) Nothing(k elem.Kind, call *ScanCall) elem.Number {
	if d.Statistic == Total || k.IsInt() && !d.Options.Has(Blank) {
		return elem.Int(d.Statistic.OfNoIntegers(k))
	}
	return call.Blank(k)
}

// A Counting counts each key.
type Counting struct{ Info }

// Check returns the shape of the result.
func (d *Counting) Check(c *layout.Check, k elem.Kind, groups int) []int {
	d.Info.Check(c, k)
	c.Size([]int{groups}, elem.Int64)
	return []int{groups}
}

// A Binning counts the elements between edges.
type Binning struct{ Info }

// Check returns the shape of the result, and the edges as a list.
func (d *Binning) Check(c *layout.Check, k elem.Kind, edges layout.Layout) ([]int, layout.Layout) {
	d.Info.Check(c, k)
	edges = c.List("edges", edges)
	if edges.Shape[0] < 2 {
		c.Fail(errs.ErrArgument, "there are %d edges, but a bin needs two", edges.Shape[0])
	}
	return []int{edges.Shape[0] - 1}, edges
}

// BadEdge records that an edge is not at least the one before it.
func (*Binning) BadEdge(c *layout.Check, i int) {
	c.Fail(errs.ErrArgument, "edges %d and %d decrease, or one of them is NaN", i-1, i)
}

// A Boundary marks the elements that differ from a neighbour on the axis, or have none.
type Boundary struct {
	Info
	Neighbour int // the step to it
}

// Check returns the axis.
func (d *Boundary) Check(c *layout.Check, k elem.Kind, shape []int, axis int) int {
	d.Info.Check(c, k)
	return c.Axis(axis, len(shape))
}
