package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/op"
)

// A keptPart is one that cannot be seen again cheaply, or had to be copied.
type keptPart struct {
	number int
	array.View
}

// Join lays the parts one after another along axis.
func Join[D array.Dense[T], T, P any](pkg string, d *op.Join, dst *D, axis int, parts []P) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	joining, given := d.Begin(&c, elem.KindOf[T](), axis), array.ViewOf(dst)
	var kept []keptPart
	for i, part := range parts {
		var v array.View
		array.InputTo[D](&v, &c, "a part", part)
		joining.Take(&c, v.Shape)
		if _, isOwn := any(part).(*D); !isOwn || v.Overlaps(&given) {
			kept = append(kept, keptPart{i, v})
		}
	}
	shape, axis := joining.Result(&c)
	dst, out := array.Output(&c, dst, shape)
	if c.Err != nil || out.Len() == 0 {
		return dst, c.Err
	}
	for i := range kept {
		elementwise.Detach(&kept[i].View, &out)
	}
	j := newJoiner(&out, axis, d.AddsAxis)
	for i, part := range parts {
		if len(kept) > 0 && kept[0].number == i {
			j.append(&kept[0].View)
			kept = kept[1:]
			continue
		}
		var v array.View
		array.InputTo[D](&v, &c, "a part", part)
		j.append(&v)
	}
	return dst, nil
}

// A joiner fills a result with parts. If that is contiguous it is a matrix, with
// rows for the axes before the joined one, in which a part has some columns.
type joiner struct {
	out                    *array.View
	axis, start            int
	rows, cols, width      int // width is the columns for each position on the axis
	addsAxis, isContiguous bool
}

func newJoiner(out *array.View, axis int, addsAxis bool) joiner {
	return joiner{
		out: out, axis: axis, addsAxis: addsAxis, isContiguous: out.IsContiguous(),
		rows: layout.Len(out.Shape[:axis]), cols: layout.Len(out.Shape[axis:]), width: layout.Len(out.Shape[axis+1:]),
	}
}

// smallPart is the size in bytes up to which planning a copy gains nothing.
const smallPart = 1 << 16

func (j *joiner) append(part *array.View) {
	start, length, size := j.start, 1, part.Kind.Size()
	if !j.addsAxis {
		length = part.Shape[j.axis]
	}
	j.start += length
	cols := length * j.width
	switch bytes := j.rows * cols * size; {
	case bytes == 0:
	case bytes > smallPart || !j.isContiguous || !part.IsFlat():
		whole := *part
		if j.addsAxis {
			whole.Layout = new(layout.Check).Unsqueeze(part.Layout, j.axis)
		}
		place(j.out, &whole, j.axis, start)
	case j.rows == 1:
		copy(j.out.Data[start*j.width*size:], part.Data[:bytes])
	default:
		move.Rect(part.Kind, kernel.Plane{Data: j.out.Data, At: start * j.width, Row: j.cols, Col: 1},
			kernel.Plane{Data: part.Data, Row: cols, Col: 1}, j.rows, cols)
	}
}

// place copies part into out from start on axis.
func place(out, part *array.View, axis, start int) {
	if part.Len() > 0 {
		room := out.With(layout.Layout{Shape: part.Shape, Strides: out.Strides}, start*out.Strides[axis])
		elementwise.Copy(&room, part)
	}
}

// Assign returns a with src in place from start on axis.
func Assign[D array.Dense[T], T any](pkg string, d *op.Assignment, dst *D, a, src any, axis, start int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, part := array.Input[D](&c, "a", a), array.Input[D](&c, "src", src)
	axis = d.Check(&c, x.Kind, x.Shape, part.Shape, axis, start)
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err != nil {
		return nil, c.Err
	}
	if !x.Is(&out) {
		elementwise.Detach(&part, &out)
		elementwise.Copy(&out, &x)
	}
	place(&out, &part, axis, start)
	return dst, nil
}
