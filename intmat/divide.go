package intmat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// FloorDiv returns a / b rounded toward -Inf, as Python's // does and Go's /
// does not. The lowest integer over -1 wraps to itself. A zero divisor is
// [mat.ErrDivideByZero].
func FloorDiv[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Divide("intmat", &op.FloorDiv, &arith.FloorDiv, dst, a, b)
}

// Remainder returns a - b*FloorDiv(a, b), which has the sign of b. A zero
// divisor is [mat.ErrDivideByZero].
func Remainder[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Divide("intmat", &op.Remainder, &arith.Remainder, dst, a, b)
}
