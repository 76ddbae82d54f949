package mat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
)

// IndexSelect returns the rows, columns or slabs of a that the list indices
// names on axis, in that order and with repeats. The result has a's rank. An
// index that is negative or past the axis is [ErrIndex].
func IndexSelect[T Element, I Int](dst *Dense[T], a Matrix[T], axis int, indices Matrix[I]) (*Dense[T], error) {
	return host.Take[Dense[I]]("mat", &op.IndexSelect, dst, a, axis, indices)
}

// TakeAlong picks from each lane of a along axis the elements that the same
// lane of indices names, as NumPy's take_along_axis does. The two have one
// rank and broadcast beside that axis. An index that is negative or past the
// axis is [ErrIndex], so the -1 of a lane with nothing to find never picks the
// last element.
func TakeAlong[T Element, I Int](dst *Dense[T], a Matrix[T], axis int, indices Matrix[I]) (*Dense[T], error) {
	return host.Take[Dense[I]]("mat", &op.TakeAlong, dst, a, axis, indices)
}

// Take picks along axis by indices of any shape, whose axes take its place, as
// NumPy's take does. An index that is negative or past the axis is [ErrIndex].
func Take[T Element, I Int](dst *Dense[T], a Matrix[T], axis int, indices Matrix[I]) (*Dense[T], error) {
	return host.Gather[Dense[I]]("mat", &op.TakeShaped, dst, a, axis, indices)
}

// PutAlong returns a with values in the places that [TakeAlong] would pick by
// indices, to whose shape they broadcast. Of equal indices the last wins. If dst
// is a, only those places are written. An index that is negative or past the
// axis is [ErrIndex].
func PutAlong[T Element, I Int](dst *Dense[T], a Matrix[T], axis int, indices Matrix[I], values Matrix[T]) (*Dense[T], error) {
	return host.Scatter[Dense[I]]("mat", &op.PutAlong, dst, a, axis, indices, values)
}

// OneHot returns an array with indices' shape and one more axis, of length
// classes, which is 1 at each index and 0 elsewhere. An index that is not a
// class is [ErrIndex].
func OneHot[T Element, I Int](dst *Dense[T], indices Matrix[I], classes int) (*Dense[T], error) {
	return host.OneHot[Dense[I]]("mat", &op.OneHot, dst, indices, classes)
}
