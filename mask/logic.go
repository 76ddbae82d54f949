package mask

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/op"
)

// Not marks what m does not.
func Not(dst, m *Dense) (*Dense, error) {
	return host.Invert("mask", &op.Not, &logic.Not, dst, m)
}

// And marks what both a and b mark.
func And(dst, a, b *Dense) (*Dense, error) {
	return host.Combine("mask", &op.And, &logic.And, dst, a, b)
}

// Or marks what a or b marks.
func Or(dst, a, b *Dense) (*Dense, error) {
	return host.Combine("mask", &op.Or, &logic.Or, dst, a, b)
}

// Xor marks what exactly one of a and b marks.
func Xor(dst, a, b *Dense) (*Dense, error) {
	return host.Combine("mask", &op.Xor, &logic.Xor, dst, a, b)
}

// AndNot marks what a marks and b does not.
func AndNot(dst, a, b *Dense) (*Dense, error) {
	return host.Combine("mask", &op.AndNot, &logic.AndNot, dst, a, b)
}
