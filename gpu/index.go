package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// IndexSelect returns the rows, columns or slabs of a that the list indices
// names on axis, in that order and with repeats. The result has a's rank. An
// index that is negative or past the axis is [mat.ErrIndex]; that check reads
// one number back.
func IndexSelect[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, indices *Dense[I]) (*Dense[T], error) {
	c := begin("gpu.IndexSelect")
	x, picks := c.operand("a", a), c.operand("indices", indices)
	axis = c.Axis(axis, len(x.Shape))
	list := picks.with(c.List("indices", picks.Layout), 0)
	if c.Err == nil {
		c.checkIndices(picks, x.Shape[axis])
	}
	return takeList(c, dst, x, list, axis)
}

// TakeAlong picks from each lane of a along axis the elements that the same
// lane of indices names, as [mat.TakeAlong] does. An index that is negative or
// past the axis is [mat.ErrIndex]; that check reads one number back.
func TakeAlong[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, indices *Dense[I]) (*Dense[T], error) {
	c := begin("gpu.TakeAlong")
	x, picks := c.operand("a", a), c.operand("indices", indices)
	shape, axis := c.Take(x.Shape, picks.Shape, axis)
	if c.Err == nil {
		c.checkIndices(picks, x.Shape[axis])
	}
	return take(c, dst, shape, x, picks, axis)
}

// takeList is take for indices of rank 1.
func takeList[T mat.Element](c *call, dst *Dense[T], a, list view, axis int) (*Dense[T], error) {
	if c.Err != nil {
		return nil, c.end()
	}
	list.Layout = list.Along(axis, len(a.Shape))
	return take(c, dst, layout.WithLength(a.Shape, axis, list.Len()), a, list, axis)
}

// take ends an operation that picks from a by indices that are in range.
func take[T mat.Element](c *call, dst *Dense[T], shape []int, a, indices view, axis int) (*Dense[T], error) {
	dst, out := output(c, dst, shape)
	a, indices = c.detach(a, out), c.detach(indices, out)
	if c.Err == nil {
		a.Shape = layout.WithLength(a.Shape, axis, 1)
		s := inStorageOrder(packWidth(out.Kind), term{view: out}, term{view: a}, term{view: indices})
		s.arguments[0] = uint64(a.Strides[axis])
		c.run(kernel{"move", "take"}.of(indices.Kind).moving(out.Kind), s)
	}
	return finish(c, dst)
}

// OneHot returns an array with indices' shape and one more axis, of length
// classes, which is 1 at each index and 0 elsewhere. An index that is not a
// class is [mat.ErrIndex]; that check reads one number back.
func OneHot[T mat.Element, I mat.Int](dst *Dense[T], indices *Dense[I], classes int) (*Dense[T], error) {
	c := begin("gpu.OneHot")
	picks := c.operand("indices", indices)
	shape := append(slices.Clip(picks.Shape), classes)
	c.Size(shape, dst.kind())
	c.checkIndices(picks, classes)
	dst, out := output(c, dst, shape)
	picks = c.detach(picks, out)
	if c.Err == nil {
		picks.Layout = c.Unsqueeze(picks.Layout, -1)
		c.run(kernel{"move", "one_hot"}.of(picks.Kind).moving(out.Kind), inStorageOrder(packWidth(out.Kind),
			term{view: out}, term{view: picks}, numbering([]int{classes}), scalar(out.Kind, elem.Int(1))))
	}
	return finish(c, dst)
}
