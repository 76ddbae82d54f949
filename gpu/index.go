package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// IndexSelect returns the rows, columns or slabs of a that the list indices
// names on axis, in that order and with repeats. The result has a's rank. An
// index that is negative or past the axis is [mat.ErrIndex]; that check reads
// one number back.
func IndexSelect[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, indices *Dense[I]) (*Dense[T], error) {
	return takeChecked(&op.IndexSelect, dst, a, axis, indices)
}

// TakeAlong picks from each lane of a along axis the elements that the same
// lane of indices names, as [mat.TakeAlong] does. An index that is negative or
// past the axis is [mat.ErrIndex]; that check reads one number back.
func TakeAlong[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, indices *Dense[I]) (*Dense[T], error) {
	return takeChecked(&op.TakeAlong, dst, a, axis, indices)
}

func takeChecked[T mat.Element](d *op.Take, dst, a *Dense[T], axis int, indices resident) (*Dense[T], error) {
	c := begin(d.Name)
	x, given := c.operand("a", a), c.operand("indices", indices)
	picks := d.Check(&c.Check, x.Kind, x.Shape, given.Layout, axis)
	c.checkIndices(given, picks.Limit)
	return take(c, dst, x, given, picks)
}

// take ends an operation that picks from a by indices that are in range.
func take[T mat.Element](c *call, dst *Dense[T], a, indices view, picks op.Picks) (*Dense[T], error) {
	indices.Layout = picks.Indices
	dst, out := output(c, dst, picks.Shape)
	a, indices = c.detach(a, out), c.detach(indices, out)
	if c.Err == nil {
		a.Shape = layout.WithLength(a.Shape, picks.Axis, 1)
		s := inStorageOrder(packWidth(out.Kind), term{view: out}, term{view: a}, term{view: indices})
		s.arguments[0] = uint64(a.Strides[picks.Axis])
		c.run(kernel{"move", "take"}.of(indices.Kind).moving(out.Kind), s)
	}
	return finish(c, dst)
}

// OneHot returns an array with indices' shape and one more axis, of length
// classes, which is 1 at each index and 0 elsewhere. An index that is not a
// class is [mat.ErrIndex]; that check reads one number back.
func OneHot[T mat.Element, I mat.Int](dst *Dense[T], indices *Dense[I], classes int) (*Dense[T], error) {
	c := begin(op.OneHot.Name)
	picks := c.operand("indices", indices)
	shape := op.OneHot.Check(&c.Check, dst.kind(), picks.Shape, classes)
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
