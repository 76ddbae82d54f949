package host

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// Join lays the parts one after another along axis.
func Join[D array.Dense[T], T, P any](pkg string, d *op.Join, dst *D, axis int, parts []P) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	joining, given, j := d.Begin(&c, elem.KindOf[T](), axis), array.ViewOf(dst), joiners.Get()
	defer j.close()
	j.packed = slices.Grow(j.packed, len(parts))[:len(parts)]
	array.FindPacked[D](j.packed, parts)
	for i := 0; i < len(parts); {
		n := countAlike(j.packed[i:], given.Data)
		if n > 0 {
			joining.Take(&c, j.packed[i].Shape, n)
		} else {
			j.others = append(j.others, array.Input[D](&c, "a part", parts[i]))
			joining.Take(&c, j.others[len(j.others)-1].Shape, 1)
		}
		j.runs, i = append(j.runs, n), i+max(1, n)
	}
	shape, axis := joining.Result(&c)
	dst, j.out = array.Output(&c, dst, shape)
	if c.Err == nil && j.out.Len() > 0 {
		j.run(axis, d.AddsAxis)
	}
	return dst, c.Err
}

// countAlike returns how many of the first parts are packed, have one shape, and lie apart from dst.
func countAlike(parts []array.Packed, dst []byte) int {
	shape := parts[0].Shape
	for i := range parts {
		if part := &parts[i]; part.Shape == nil || !slices.Equal(part.Shape, shape) || array.Meet(part.Data, dst) {
			return i
		}
	}
	return len(parts)
}

// A joiner fills a result with parts. If that is contiguous it is a matrix, with
// rows for the axes before the joined one, in which a part has some columns.
type joiner struct {
	packed []array.Packed // for each part
	runs   []int          // the numbers of those that are alike, in turn; a 0 stands for one of the others
	others []array.View

	out                    array.View
	axis, start, size      int // size is an element's
	rows, cols, width      int // width is the columns for each position on the axis
	addsAxis, isContiguous bool
	// waiting has the last parts, if each is one column, to be turned together.
	waiting []byte
}

var joiners mem.Pool[joiner]

func (j *joiner) close() {
	clear(j.packed)
	clear(j.others)
	j.packed, j.runs, j.others, j.out = j.packed[:0], j.runs[:0], j.others[:0], array.View{}
	joiners.Put(j)
}

func (j *joiner) run(axis int, addsAxis bool) {
	shape, packed, others := j.out.Shape, j.packed, j.others
	j.axis, j.start, j.size, j.addsAxis, j.isContiguous = axis, 0, j.out.Kind.Size(), addsAxis, j.out.IsContiguous()
	j.rows, j.cols, j.width = layout.Len(shape[:axis]), layout.Len(shape[axis:]), layout.Len(shape[axis+1:])
	for i := range others {
		elementwise.Detach(&others[i], &j.out)
	}
	for _, n := range j.runs {
		if n == 0 {
			j.append(&others[0])
			others = others[1:]
		} else if !j.appendSmall(packed[:n]) {
			for _, part := range packed[:n] {
				j.append(&array.View{Layout: layout.RowMajor(part.Shape), Data: part.Data, Kind: j.out.Kind})
			}
		}
		packed = packed[max(1, n):]
	}
	j.flush()
}

// smallPart is the size in bytes up to which planning a copy gains nothing.
const smallPart = 1 << 16

func (j *joiner) lengthOf(shape []int) int {
	if j.addsAxis {
		return 1
	}
	return shape[j.axis]
}

func (j *joiner) append(part *array.View) {
	if part.IsFlat() && j.appendSmall([]array.Packed{{Data: part.Data[:part.Kind.Bytes(part.Len())], Shape: part.Shape}}) {
		return
	}
	j.flush()
	whole := *part
	if j.addsAxis {
		whole.Layout = new(layout.Check).Unsqueeze(part.Layout, j.axis)
	}
	place(&j.out, &whole, j.axis, j.start)
	j.start += j.lengthOf(part.Shape)
}

// appendSmall is append for parts that are alike. It reports whether that suited them.
func (j *joiner) appendSmall(parts []array.Packed) bool {
	length, bytes := j.lengthOf(parts[0].Shape), len(parts[0].Data)
	switch cols := length * j.width; {
	case bytes > smallPart || !j.isContiguous:
		return false
	case j.rows == 1:
		layEndToEnd(j.out.Data[j.start*j.width*j.size:], parts)
		j.start += length * len(parts)
	case cols == 1:
		for len(parts) > 0 {
			if len(j.waiting)+bytes > smallPart {
				j.flush()
			}
			held, n := len(j.waiting), min(len(parts), (smallPart-len(j.waiting))/bytes)
			j.waiting = slices.Grow(j.waiting, n*bytes)[:held+n*bytes]
			layEndToEnd(j.waiting[held:], parts[:n])
			j.start, parts = j.start+n, parts[n:]
		}
	case cols > 1:
		j.flush()
		for _, part := range parts {
			move.Rect(j.out.Kind, j.from(j.start), kernel.Plane{Data: part.Data, Row: cols, Col: 1}, j.rows, cols)
			j.start += length
		}
	}
	return true
}

func layEndToEnd(dst []byte, parts []array.Packed) {
	for i, at := 0, 0; i < len(parts); i++ {
		at += copy(dst[at:], parts[i].Data)
	}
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
