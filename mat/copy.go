package mat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
)

// Copy copies a to dst. Unlike any other operation, it broadcasts to dst's shape.
func Copy[T Element](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Copy("mat", &op.Copy, dst, a)
}

// Concat joins the parts along axis. There must be at least one, and their
// shapes may differ only on that axis.
func Concat[T Element](dst *Dense[T], axis int, parts ...Matrix[T]) (*Dense[T], error) {
	return host.Join("mat", &op.Concat, dst, axis, parts)
}

// Stack joins the parts, which have one shape, along a new axis of the result.
func Stack[T Element](dst *Dense[T], axis int, parts ...Matrix[T]) (*Dense[T], error) {
	return host.Join("mat", &op.Stack, dst, axis, parts)
}

// Matrices returns parts as the slice that [Concat] and [Stack] take:
//
//	whole, err := mat.Concat(nil, 0, mat.Matrices(chunks)...)
func Matrices[T Element, M Matrix[T]](parts []M) []Matrix[T] {
	matrices := make([]Matrix[T], len(parts))
	for i, part := range parts {
		matrices[i] = part
	}
	return matrices
}

// SliceAssign returns a with src in place from start on axis. Beside that
// axis src has a's shape. If dst is a, only those elements are written.
func SliceAssign[T Element](dst *Dense[T], a, src Matrix[T], axis, start int) (*Dense[T], error) {
	return host.Assign("mat", &op.SliceAssign, dst, a, src, axis, start)
}
