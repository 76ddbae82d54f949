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
	c.pick(out, a, indices, picks.Axis)
	return finish(c, dst)
}

// pick queues that. The indices, and a beside axis, broadcast to out.
func (c *call) pick(out, a, indices view, axis int) {
	a, indices = c.detach(a, out), c.detach(indices, out)
	if c.Err == nil {
		a.Shape = layout.WithLength(a.Shape, axis, 1)
		s := inStorageOrder(packWidth(out.Kind), term{view: out}, term{view: a}, term{view: indices})
		s.arguments[0] = uint64(a.Strides[axis])
		c.run(kernel{"move", "take"}.of(indices.Kind).moving(out.Kind), s)
	}
}

// Take picks along axis by indices of any shape, whose axes take its place, as
// NumPy's take does. An index that is negative or past the axis is
// [mat.ErrIndex]; that check reads one number back.
func Take[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, indices *Dense[I]) (*Dense[T], error) {
	c := begin(op.TakeShaped.Name)
	x, given := c.operand("a", a), c.operand("indices", indices)
	picks := op.TakeShaped.Check(&c.Check, x.Kind, x.Shape, given.Layout, axis)
	c.checkIndices(given, picks.Limit)
	dst, out := output(c, dst, picks.Shape)
	if c.Err == nil {
		out.Layout, x.Layout = op.TakeShaped.Align(out.Layout, x.Layout, picks.Axis)
		c.pick(out, x, given.with(picks.Indices, 0), picks.Axis)
	}
	return finish(c, dst)
}

// PutAlong returns a with values in the places that [TakeAlong] would pick by
// indices, to whose shape they broadcast. Of equal indices the last wins. It
// takes 8 bytes of scratch for each element of a. An index that is negative or
// past the axis is [mat.ErrIndex]; that check reads one number back.
func PutAlong[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, indices *Dense[I], values *Dense[T]) (*Dense[T], error) {
	c := begin(op.PutAlong.Name)
	x, given, y := c.operand("a", a), c.operand("indices", indices), c.operand("values", values)
	picks := op.PutAlong.Check(&c.Check, x.Kind, x.Shape, given.Layout, y.Shape, axis)
	c.checkIndices(given, picks.Limit)
	dst, out := output(c, dst, x.Shape)
	given, y = c.detach(given, out), c.detach(y, out)
	if out.IsContiguous() {
		c.copy(out, x)
		c.put(out, given, y, picks)
	} else {
		packed := c.clone(x)
		c.put(packed, given, y, picks)
		c.copy(out, packed)
	}
	return finish(c, dst)
}

// put queues the writing of values into out, which is contiguous; see rearrange.cu.
func (c *call) put(out, indices, values view, picks op.Picks) {
	if c.Err != nil || layout.Len(picks.Shape) == 0 {
		return
	}
	bids := c.temporary(elem.Int64, out.Shape)
	c.setBytes(bids.Address, 0xff, bids.bytes())
	if c.Err != nil {
		return
	}
	stride := bids.Strides[picks.Axis]
	bids.Shape = layout.WithLength(bids.Shape, picks.Axis, 1)
	terms := []term{{view: bids}, {view: indices}, numbering(picks.Shape), {view: values}}
	s := newMapLoop(1, terms, layout.NestOf(nil, picks.Shape, 0, &bids.Layout, &indices.Layout, &terms[2].Layout, &values.Layout))
	s.arguments = [2]uint64{uint64(stride), out.Address}
	c.run(kernel{"rearrange", "contest"}.of(indices.Kind), s)
	c.run(kernel{"rearrange", "put"}.of(indices.Kind).moving(out.Kind), s)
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
