package mat

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
)

// IndexSelect returns the rows, columns or slabs of a that the list indices
// names on axis, in that order and with repeats. The result has a's rank. An
// index that is negative or past the axis is [ErrIndex].
func IndexSelect[T Element, I Int](dst *Dense[T], a Matrix[T], axis int, indices Matrix[I]) (*Dense[T], error) {
	c := layout.Check{Op: "mat.IndexSelect"}
	x, picks := input(&c, "a", a), input(&c, "indices", indices)
	axis, list := c.Axis(axis, len(x.Shape)), picks.With(c.List("indices", picks.Layout), 0)
	if c.Err != nil {
		return nil, c.Err
	}
	checkIndices(&c, &picks, x.Shape[axis])
	list.Layout = list.Along(axis, len(x.Shape))
	return take(&c, dst, layout.WithLength(x.Shape, axis, list.Len()), x, list, axis)
}

// TakeAlong picks from each lane of a along axis the elements that the same
// lane of indices names, as NumPy's take_along_axis does. The two have one
// rank and broadcast beside that axis. An index that is negative or past the
// axis is [ErrIndex], so the -1 of a lane with nothing to find never picks the
// last element.
func TakeAlong[T Element, I Int](dst *Dense[T], a Matrix[T], axis int, indices Matrix[I]) (*Dense[T], error) {
	c := layout.Check{Op: "mat.TakeAlong"}
	x, picks := input(&c, "a", a), input(&c, "indices", indices)
	shape, axis := c.Take(x.Shape, picks.Shape, axis)
	if c.Err != nil {
		return nil, c.Err
	}
	checkIndices(&c, &picks, x.Shape[axis])
	return take(&c, dst, shape, x, picks, axis)
}

func take[T Element](c *layout.Check, dst *Dense[T], shape []int, a, indices strided.View, axis int) (*Dense[T], error) {
	dst, out := strided.Output(c, dst, shape)
	if c.Err == nil {
		strided.Take(out, a, indices, axis)
	}
	return dst, c.Err
}

// OneHot returns an array with indices' shape and one more axis, of length
// classes, which is 1 at each index and 0 elsewhere. An index that is not a
// class is [ErrIndex].
func OneHot[T Element, I Int](dst *Dense[T], indices Matrix[I], classes int) (*Dense[T], error) {
	c := layout.Check{Op: "mat.OneHot"}
	picks := input(&c, "indices", indices)
	shape := append(slices.Clip(picks.Shape), classes)
	c.Size(shape, elem.KindOf[T]())
	checkIndices(&c, &picks, classes)
	isNew := dst == nil
	dst, out := strided.Output(&c, dst, shape)
	if c.Err != nil {
		return nil, c.Err
	}
	if !isNew {
		zero := strided.Scalar(out.Kind, elem.Int(0))
		picks.Detach(&out)
		strided.Copy(&out, &zero)
	}
	strided.Mark(out, picks, strided.Scalar(out.Kind, elem.Int(1)).Data)
	return dst, nil
}

func checkIndices(c *layout.Check, indices *strided.View, n int) {
	last := elem.Int(int64(n) - 1)
	if c.Err != nil {
		return
	}
	if !last.Fits(indices.Kind) {
		_, last = elem.Limits(indices.Kind)
	}
	bound := strided.Scalar(indices.Kind, last)
	if k, found := strided.Find(logic.Outside[indices.Kind], indices, &bound); found {
		c.BadIndex(indices.Number(k), layout.Unravel(k, indices.Shape), n)
	}
}
