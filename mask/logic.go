package mask

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
)

// Not marks what m does not.
func Not(dst, m *Dense) (*Dense, error) {
	c := layout.Check{Op: "mask.Not"}
	x := strided.Operand(&c, "m", m)
	return apply.Map(&c, logic.Not, dst, &x)
}

// And marks what both a and b mark.
func And(dst, a, b *Dense) (*Dense, error) { return combine("mask.And", logic.And, dst, a, b) }

// Or marks what a or b marks.
func Or(dst, a, b *Dense) (*Dense, error) { return combine("mask.Or", logic.Or, dst, a, b) }

// Xor marks what exactly one of a and b marks.
func Xor(dst, a, b *Dense) (*Dense, error) { return combine("mask.Xor", logic.Xor, dst, a, b) }

// AndNot marks what a marks and b does not.
func AndNot(dst, a, b *Dense) (*Dense, error) { return combine("mask.AndNot", logic.AndNot, dst, a, b) }

func combine(op string, k *kernel.Map, dst, a, b *Dense) (*Dense, error) {
	c := layout.Check{Op: op}
	x, y := strided.Operand(&c, "a", a), strided.Operand(&c, "b", b)
	return apply.Map(&c, k, dst, &x, &y)
}
