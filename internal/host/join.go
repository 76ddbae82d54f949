package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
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
	var own array.View
	for i, part := range parts {
		v := &own
		if !array.LoadOwn[D](v, part) || v.Overlaps(&given) {
			kept = append(kept, keptPart{i, array.Input[D](&c, "a part", part)})
			v = &kept[len(kept)-1].View
		}
		joining.Take(&c, v.Shape)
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
	defer joinRooms.Put(j.room)
	for i, part := range parts {
		v := &own
		if len(kept) > 0 && kept[0].number == i {
			v, kept = &kept[0].View, kept[1:]
		} else {
			array.LoadOwn[D](v, part)
		}
		j.append(v)
	}
	j.flush()
	return dst, nil
}

// A joiner fills a result with parts. If that is contiguous it is a matrix, with
// rows for the axes before the joined one, in which a part has some columns.
type joiner struct {
	out                    *array.View
	axis, start            int
	rows, cols, width      int // width is the columns for each position on the axis
	addsAxis, isContiguous bool
	// waiting has the last parts, if each is one column, to be turned together.
	waiting []byte
	room    *mem.Buffer
}

func newJoiner(out *array.View, axis int, addsAxis bool) joiner {
	return joiner{
		out: out, axis: axis, addsAxis: addsAxis, isContiguous: out.IsContiguous(), room: joinRooms.Get(),
		rows: layout.Len(out.Shape[:axis]), cols: layout.Len(out.Shape[axis:]), width: layout.Len(out.Shape[axis+1:]),
	}
}

// smallPart is the size in bytes up to which planning a copy gains nothing.
const smallPart = 1 << 16

func (j *joiner) append(part *array.View) {
	length, size := 1, part.Kind.Size()
	if !j.addsAxis {
		length = part.Shape[j.axis]
	}
	cols := length * j.width
	bytes := j.rows * cols * size
	isQuick := bytes <= smallPart && j.isContiguous && part.Bands == nil && part.ContiguousLen() >= 0
	if isColumn := isQuick && cols == 1; len(j.waiting) > 0 && (!isColumn || len(j.waiting)+bytes > smallPart) {
		j.flush()
	}
	switch {
	case bytes == 0:
	case !isQuick:
		whole := *part
		if j.addsAxis {
			whole.Layout = new(layout.Check).Unsqueeze(part.Layout, j.axis)
		}
		place(j.out, &whole, j.axis, j.start)
	case j.rows == 1:
		copy(j.out.Data[j.start*j.width*size:], part.Data[:bytes])
	case cols == 1:
		j.waiting = append(j.room.Take(smallPart)[:len(j.waiting)], part.Data[:bytes]...)
	default:
		move.Rect(part.Kind, j.from(j.start), kernel.Plane{Data: part.Data, Row: cols, Col: 1}, j.rows, cols)
	}
	j.start += length
}

// from returns the matrix from a position on the axis on.
func (j *joiner) from(start int) kernel.Plane {
	return kernel.Plane{Data: j.out.Data, At: start * j.width, Row: j.cols, Col: 1}
}

func (j *joiner) flush() {
	if len(j.waiting) > 0 {
		parts := len(j.waiting) / j.out.Kind.Bytes(j.rows)
		move.Rect(j.out.Kind, j.from(j.start-parts), kernel.Plane{Data: j.waiting, Row: 1, Col: j.rows}, j.rows, parts)
		j.waiting = j.waiting[:0]
	}
}

var joinRooms mem.Pool[mem.Buffer]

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
