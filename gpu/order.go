package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
)

// Sort returns a with each lane along axis in order, as [order.Sort] does.
func Sort[T mat.Element](dst, a *Dense[T], axis int, d order.Direction) (*Dense[T], error) {
	return sorting(&op.Sort, dst, a, axis, int(d), func(c *call, out, src view) {
		sorted := c.sortLanes(src, d == order.Descending, false)
		c.inRowMajor(out, func(flat view) { c.code("decode", flat, sorted, d == order.Descending) })
	})
}

// ArgSort returns the positions that put each lane in order. It is stable, as [order.ArgSort] is.
func ArgSort[T mat.Element](dst *Dense[int64], a *Dense[T], axis int, d order.Direction) (*Dense[int64], error) {
	return sorting(&op.ArgSort, dst, a, axis, int(d), func(c *call, out, src view) {
		c.copy(out, c.sortLanes(src, d == order.Descending, true).positions)
	})
}

// RankData returns each element's rank in its lane, as [order.RankData] does.
func RankData[T mat.Element](dst *Dense[float64], a *Dense[T], axis int, ties order.Ties) (*Dense[float64], error) {
	return sorting(&op.RankData, dst, a, axis, int(ties), func(c *call, out, src view) {
		p, _ := c.runs(c.sortLanes(src, false, true), ties == order.Consecutive)
		nanKey := -1 // all ones, read with a sign
		if src.Kind.IsHalf() {
			nanKey = 1<<16 - 1
		}
		c.inRowMajor(out, func(flat view) {
			p.words(flat.Address, uint64(ties))
			p.flags(!src.Kind.IsInt())
			p.ints(nanKey)
			c.each(kernel{"order", "rank"}, flat.Len(), p)
		})
	})
}

// sorting checks a call, and gives queue its arrays with the lanes last, if they have elements.
func sorting[R mat.Element](d *op.Sorting, dst *Dense[R], a resident, axis, constant int, queue func(c *call, out, src view)) (*Dense[R], error) {
	c := begin(d.Name)
	x := c.source(a)
	axis = d.Check(&c.Check, x.Kind, x.Shape, axis, constant)
	dst, out := output(c, dst, x.Shape)
	if c.Err == nil && out.Len() > 0 {
		queue(c, lanesLast(out, axis), lanesLast(x, axis))
	}
	return finish(c, dst)
}

// TopK returns the k largest elements of each lane and their positions, as [order.TopK] does. It sorts the whole lane.
func TopK[T mat.Element](dst *Dense[T], index *Dense[int64], a *Dense[T], axis, k int) (*Dense[T], *Dense[int64], error) {
	return best(&op.TopK, dst, index, a, axis, k)
}

// BottomK is [TopK] for the smallest.
func BottomK[T mat.Element](dst *Dense[T], index *Dense[int64], a *Dense[T], axis, k int) (*Dense[T], *Dense[int64], error) {
	return best(&op.BottomK, dst, index, a, axis, k)
}

func best[T mat.Element](d *op.Best, dst *Dense[T], index *Dense[int64], a *Dense[T], axis, k int) (*Dense[T], *Dense[int64], error) {
	c := begin(d.Name)
	x := c.source(a)
	shape, axis := d.Check(&c.Check, x.Kind, x.Shape, axis, k)
	dst, values := output(c, dst, shape)
	index, positions := outputNamed(c, "index", index, shape)
	if c.Err == nil && values.overlaps(positions) {
		d.OutputsOverlap(&c.Check)
	}
	if c.Err == nil && values.Len() > 0 {
		x, last := lanesLast(x, axis), len(shape)-1
		first := c.sortLanes(x, d.Descends, true).positions
		first = first.with(c.Slice(first.Layout, last, 0, k))
		c.pick(lanesLast(values, axis), x, first, last)
		c.copy(lanesLast(positions, axis), first)
	}
	if err := c.end(); err != nil {
		return nil, nil, err
	}
	return dst, index, nil
}

// SearchSorted returns where each of the values would go in an ascending list, as [order.SearchSorted] does.
func SearchSorted[T mat.Element](dst *Dense[int64], sorted, values *Dense[T], side order.Side) (*Dense[int64], error) {
	c := begin(op.SearchSorted.Name)
	lists, x := c.operand("sorted", sorted), c.operand("values", values)
	lists.Layout = op.SearchSorted.Check(&c.Check, x.Kind, lists.Layout, x.Shape, int(side))
	dst, out := output(c, dst, x.Shape)
	if c.Err != nil || out.Len() == 0 {
		return finish(c, dst)
	}
	if lists.Len() == 0 {
		c.fill(out, scalar(out.Kind, elem.Int(0)))
		return finish(c, dst)
	}
	last, eachList := len(lists.Shape)-1, x.Len()
	if last > 0 {
		eachList = x.Shape[last]
	}
	lists, x = c.detach(c.contiguous(lists), out), c.detach(c.contiguous(x), out)
	c.inRowMajor(out, func(flat view) {
		p := newParams()
		p.words(flat.Address, lists.Address, x.Address)
		p.ints(x.Len(), lists.Shape[last], int(side))
		p.divisor(eachList)
		const valuesOfAThread = 4 // more threads would find nothing to do
		c.each(kernel{"order", "search"}.of(x.Kind), ceilDiv(x.Len(), valuesOfAThread), p)
	})
	return finish(c, dst)
}

// Unique returns the distinct elements of a, each element's position among them, and their
// counts, as [order.Unique] does. It reads one number back.
func Unique[T mat.Element](a *Dense[T]) (values *Dense[T], inverse, counts *Dense[int64], err error) {
	c := begin(op.Unique.Name)
	x := c.source(a)
	op.Unique.Check(&c.Check, x.Kind)
	inverse, numbered := output(c, inverse, x.Shape)
	row, distinct := c.asRow(x), 0
	var p params
	if c.Err == nil && row.Len() > 0 {
		var numbers view
		p, numbers = c.runs(c.sortLanes(row, false, true), true)
		distinct = c.readInt(numbers.with(numbers.Layout, row.Len()-1))
	}
	values, elements := output(c, values, []int{distinct})
	counts, counted := output(c, counts, []int{distinct})
	if firsts := c.temporary(elem.Int64, []int{distinct}); distinct > 0 {
		p.words(numbered.Address, firsts.Address, counted.Address)
		c.each(kernel{"order", "unique"}, row.Len(), p)
		c.pick(elements, row, firsts, 0)
	}
	if err := c.end(); err != nil {
		return nil, nil, nil, err
	}
	return values, inverse, counts, nil
}

// asRow returns the elements of v in row-major order, with rank 1.
func (c *call) asRow(v view) view {
	v = c.contiguous(v)
	v.Layout, _ = v.As([]int{v.Len()})
	return v
}
