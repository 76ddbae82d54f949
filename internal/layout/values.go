package layout

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
)

// A back end searches the elements itself, and reports what it finds here.

// BadIndex records that the index v, at the given place, is not below n.
func (c *Check) BadIndex(v elem.Number, place []int, n int) {
	c.Fail(errs.ErrIndex, "index %v at %v is outside [0, %d)", v, place, n)
}

// ZeroDivisor records that the divisor is zero at the given place.
func (c *Check) ZeroDivisor(place []int) {
	c.Fail(errs.ErrDivideByZero, "the divisor at %v is 0", place)
}

// Inexact records that kind k cannot hold v, the element at the given place.
func (c *Check) Inexact(v elem.Number, place []int, k elem.Kind) {
	c.Fail(errs.ErrRange, "%v cannot hold %v, the element at %v", k, v, place)
}
