package intmat

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mat"
)

// FloorDiv returns a / b rounded toward -Inf, as Python's // does and Go's /
// does not. The lowest integer over -1 wraps to itself. A zero divisor is
// [mat.ErrDivideByZero].
func FloorDiv[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return divide("intmat.FloorDiv", arith.FloorDiv, dst, a, b)
}

// Remainder returns a - b*FloorDiv(a, b), which has the sign of b. A zero
// divisor is [mat.ErrDivideByZero].
func Remainder[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return divide("intmat.Remainder", arith.Remainder, dst, a, b)
}

func divide[T mat.Int](op string, t *kernel.Table, dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	c := layout.Check{Op: op}
	x, y := strided.Input[Dense[T]](&c, "a", a), strided.Input[Dense[T]](&c, "b", b)
	shape := c.Broadcast(x.Shape, y.Shape)
	if dst != nil {
		c.Dst("dst", dst.Shape(), shape)
	}
	if n := c.Size(shape, x.Kind); c.Err == nil && n > 0 {
		checkDivisors(&c, &y)
	}
	return apply.Map(&c, t[x.Kind], dst, &x, &y)
}

// checkDivisors looks for the place only if there is a zero, since a reduction
// reads memory faster than a search does.
func checkDivisors(c *layout.Check, b *strided.View) {
	zero, anyZero := strided.Scalar(b.Kind, elem.Int(0)), strided.New(b.Kind, c.Reduce(b.Shape, nil))
	strided.Reduce(lanes.AnyZero.For(b.Kind, false), &anyZero, b)
	if anyZero.Number(0) != elem.Int(0) {
		k, _ := strided.Find(logic.AgainstScalar[elem.Equal][b.Kind], b, &zero)
		c.ZeroDivisor(layout.Unravel(k, b.Shape))
	}
}
