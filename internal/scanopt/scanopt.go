// Package scanopt holds the options of scans, and the rules for them that
// every back end shares.
package scanopt

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// Flags are the options that take no argument.
type Flags struct{ Reverse, Exclusive, SkipNaN, Reassociate bool }

// A Role is what an option's argument is for.
type Role uint8

// The roles, and how many there are.
const (
	Skip Role = iota
	Restart
	From
	Roles
)

func (r Role) String() string { return [...]string{"Skip", "Restart", "From"}[r] }

// An Argument is a back end's own array or mask, or an elem.Number.
type Argument struct {
	Value any
	Kind  elem.Kind // of an array
}

// An Option is what scan.Option is defined as.
type Option struct {
	flags    Flags
	role     Role
	argument *Argument
}

// WithFlags returns the option that sets the given flags.
func WithFlags(f Flags) Option { return Option{flags: f} }

// With returns the option that gives an argument its role.
func With(r Role, a Argument) Option { return Option{role: r, argument: &a} }

// A Set is the options of one call.
type Set struct {
	Flags
	Arguments [Roles]*Argument
}

// Add puts o into the set of a scan whose result has kind k.
func (s *Set) Add(c *layout.Check, o Option, k elem.Kind) {
	s.Flags = Flags{
		s.Reverse || o.flags.Reverse, s.Exclusive || o.flags.Exclusive,
		s.SkipNaN || o.flags.SkipNaN, s.Reassociate || o.flags.Reassociate,
	}
	if o.argument == nil {
		return
	}
	if s.Arguments[o.role] != nil {
		c.Fail(errs.ErrArgument, "%v is given twice", o.role)
	}
	s.Arguments[o.role] = o.argument
	if n, isNumber := o.argument.Value.(elem.Number); isNumber {
		c.Fits(n, k)
	} else if o.role == From && o.argument.Kind != k {
		c.Fail(errs.ErrArgument, "From holds %v, but the result holds %v", o.argument.Kind, k)
	}
}

// Place returns l, the layout of the argument with role r, as it broadcasts in
// a scan of shape along axis.
func (r Role) Place(c *layout.Check, l layout.Layout, shape []int, axis int) layout.Layout {
	switch {
	case r == From:
		shape = layout.WithLength(shape, axis, 1)
	case len(l.Shape) == 1 && len(shape) > 1:
		if l.Shape[0] != 1 && l.Shape[0] != shape[axis] {
			c.Fail(errs.ErrShape, "%v has shape %v, which does not run along axis %d of %v", r, l.Shape, axis, shape)
		}
		l = l.Along(axis, len(shape))
	}
	c.BroadcastTo(r.String(), l.Shape, shape)
	return l
}
