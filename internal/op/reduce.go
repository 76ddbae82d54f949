package op

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The reductions.
var (
	Sum       = Reduction{Info: Info{"Sum", elem.Numbers}}
	Prod      = Reduction{Info: Info{"Prod", elem.Numbers}, Empty: One}
	Mean      = Reduction{Info: Info{"Mean", elem.Floats}, Empty: NaN}
	LogSumExp = Reduction{Info: Info{"LogSumExp", elem.Floats}, Empty: MinusInfinity}
	NaNSum    = Reduction{Info: Info{"NaNSum", elem.Floats}, SkipsNaN: true}
	NaNMean   = Reduction{Info: Info{"NaNMean", elem.Floats}, SkipsNaN: true, Empty: NaN}

	Var       = Reduction{Info: Info{"Var", elem.Floats}, Empty: NaN}
	Std       = Reduction{Info: Info{"Std", elem.Floats}, Empty: NaN}
	PopVar    = Reduction{Info: Info{"PopVar", elem.Floats}, Empty: NaN}
	PopStd    = Reduction{Info: Info{"PopStd", elem.Floats}, Empty: NaN}
	NaNVar    = Reduction{Info: Info{"NaNVar", elem.Floats}, SkipsNaN: true, Empty: NaN}
	NaNStd    = Reduction{Info: Info{"NaNStd", elem.Floats}, SkipsNaN: true, Empty: NaN}
	NaNPopVar = Reduction{Info: Info{"NaNPopVar", elem.Floats}, SkipsNaN: true, Empty: NaN}
	NaNPopStd = Reduction{Info: Info{"NaNPopStd", elem.Floats}, SkipsNaN: true, Empty: NaN}

	Max       = Reduction{Info: Info{"Max", elem.Numbers}, Empty: Refused}
	Min       = Reduction{Info: Info{"Min", elem.Numbers}, Empty: Refused}
	ArgMax    = Reduction{Info: Info{"ArgMax", elem.Numbers}, Empty: Refused}
	ArgMin    = Reduction{Info: Info{"ArgMin", elem.Numbers}, Empty: Refused}
	NaNMax    = Reduction{Info: Info{"NaNMax", elem.Floats}, SkipsNaN: true, Empty: Refused}
	NaNMin    = Reduction{Info: Info{"NaNMin", elem.Floats}, SkipsNaN: true, Empty: Refused}
	NaNArgMax = Reduction{Info: Info{"NaNArgMax", elem.Numbers}, SkipsNaN: true, Empty: Refused}
	NaNArgMin = Reduction{Info: Info{"NaNArgMin", elem.Numbers}, SkipsNaN: true, Empty: Refused}

	Count = Reduction{Info: Info{"Count", elem.Bits}}
	Any   = Reduction{Info: Info{"Any", elem.Bits}}
	All   = Reduction{Info: Info{"All", elem.Bits}, Empty: One}
)

// A Reduction gives one value for each lane, and keeps its axes with length 1.
type Reduction struct {
	Info
	SkipsNaN bool
	Empty    EmptyResult
}

// An EmptyResult is what a lane without elements gives.
type EmptyResult uint8

// The results of an empty lane. Refused is for a reduction that picks an element.
const (
	Zero EmptyResult = iota
	One
	NaN
	MinusInfinity
	Refused
)

// Number returns the value of a result that is not Refused.
func (e EmptyResult) Number() elem.Number {
	return elem.Float([...]float64{Zero: 0, One: 1, NaN: math.NaN(), MinusInfinity: math.Inf(-1), Refused: 0}[e])
}

// Check returns the shape of the result, in room if it fits. No axes means all.
func (d *Reduction) Check(c *layout.Check, k elem.Kind, shape, axes, room []int) []int {
	d.Info.Check(c, k)
	reduced := c.ReduceIn(room, shape, axes)
	for axis, n := range shape {
		if n == 0 && reduced[axis] == 1 && d.Empty == Refused {
			c.Fail(errs.ErrEmpty, "axis %d of shape %v has no elements", axis, shape)
		}
	}
	return reduced
}
