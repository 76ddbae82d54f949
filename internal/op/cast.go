package op

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations that copy elements.
var (
	Copy      = Copying{Info{"Copy", elem.Numbers}}
	Cast      = Info{"Cast", elem.Numbers}
	CastExact = ExactCast{Info{"CastExact", elem.Numbers}}
)

// Copying broadcasts an array to the shape of its output.
type Copying struct{ Info }

// Check returns the shape of the result. That of dst is nil if there is none.
func (d *Copying) Check(c *layout.Check, k elem.Kind, a, dst []int) []int {
	d.Info.Check(c, k)
	if dst == nil {
		return a
	}
	c.BroadcastTo("a", a, dst)
	return dst
}

// An ExactCast refuses to change a value.
type ExactCast struct{ Info }

// Inexact records that kind to cannot hold v, which is element n, in row-major order, of shape.
func (*ExactCast) Inexact(c *layout.Check, to elem.Kind, v elem.Number, n int, shape []int) {
	InexactAt(c, to, v, layout.Unravel(n, shape))
}

// InexactAt records that kind to cannot hold the value at index.
func InexactAt(c *layout.Check, to elem.Kind, value any, index []int) {
	c.Fail(errs.ErrRange, "%v cannot hold %v, the element at %v", to, value, index)
}
