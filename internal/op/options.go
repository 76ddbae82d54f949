package op

import (
	"math/bits"
	"strings"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// Options is a set of a scan's options.
type Options uint32

// The options.
const (
	Skip Options = 1 << iota
	Restart
	From
	Resume
	Times
	MinCount
	Limit
	Blank
	Reverse
	Exclusive
	SkipNaN
	Reassociate
	Center
	KeepGaps
	Population
	Recursive
	IgnoreGaps

	// WithArguments are the options that take an argument.
	WithArguments = Skip | Restart | From | Resume | Times | MinCount | Limit | Blank
	argumentCount = 8
)

var optionNames = [...]string{
	"Skip", "Restart", "From", "Resume", "Times", "MinCount", "Limit", "Blank",
	"Reverse", "Exclusive", "SkipNaN", "Reassociate", "Center", "KeepGaps", "Population", "Recursive", "IgnoreGaps",
}

// Has reports whether o has any of the others.
func (o Options) Has(others Options) bool { return o&others != 0 }

// first returns the number of the first option in o.
func (o Options) first() int { return bits.TrailingZeros32(uint32(o)) }

func (o Options) String() string {
	var names []string
	for ; o != 0; o &= o - 1 {
		names = append(names, optionNames[o.first()])
	}
	if names == nil {
		return "no options"
	}
	return strings.Join(names, " and ")
}

// An Argument is a back end's own array or mask, an elem.Number or a *Carry.
type Argument struct {
	Value any
	Kind  elem.Kind // of an array
}

// An Option is what scan.Option is defined as.
type Option struct {
	which    Options
	argument *Argument
}

// AnyOption is any type defined as an Option.
type AnyOption interface {
	~struct {
		which    Options
		argument *Argument
	}
}

// Flag returns an option that takes no argument.
func Flag(which Options) Option { return Option{which: which} }

// With returns an option with its argument.
func With(which Options, a Argument) Option { return Option{which, &a} }

// A ScanCall is the axis and the options of one call.
type ScanCall struct {
	Options
	Axis      int
	Parameter elem.Number // an alpha, a lag or a window
	Fraction  float64     // of a quantile
	arguments [argumentCount]*Argument
}

// AddOptions puts opts into call.
func AddOptions[O AnyOption](c *layout.Check, call *ScanCall, opts []O) {
	for _, o := range opts {
		call.add(c, Option(o))
	}
}

func (call *ScanCall) add(c *layout.Check, o Option) {
	if o.argument != nil {
		if call.Has(o.which) {
			c.Fail(errs.ErrArgument, "%v is given twice", o.which)
		}
		call.arguments[o.which.first()] = o.argument
	}
	call.Options |= o.which
}

// Argument returns the value that was given with an option of the call.
func (call *ScanCall) Argument(which Options) any { return call.arguments[which.first()].Value }

// Steps returns the length of a lane of the given shape.
func (call *ScanCall) Steps(shape []int) int {
	if len(shape) == 0 {
		return 1
	}
	return shape[call.Axis]
}

// Place returns l, the layout of an option's array, as it broadcasts in a scan of shape.
func (call *ScanCall) Place(c *layout.Check, which Options, l layout.Layout, shape []int) layout.Layout {
	switch axis := call.Axis; {
	case which == From:
		shape = layout.WithLength(shape, axis, 1)
		if len(l.Shape) == 1 && len(shape) == 2 && axis == 1 && l.Shape[0] == shape[0] {
			l = l.Along(0, 2) // a value for each row
		}
	case which == Times:
		l = c.List("Times", l)
		if c.Err == nil && l.Shape[0] != call.Steps(shape) {
			c.Fail(errs.ErrShape, "Times has length %d, but axis %d of %v has another", l.Shape[0], axis, shape)
		}
		return l
	case len(l.Shape) == 1 && len(shape) > 1:
		if l.Shape[0] != 1 && l.Shape[0] != shape[axis] {
			c.Fail(errs.ErrShape, "%v has shape %v, which does not run along axis %d of %v", which, l.Shape, axis, shape)
		}
		l = l.Along(axis, len(shape))
	}
	c.BroadcastTo(optionNames[which.first()], l.Shape, shape)
	return l
}
