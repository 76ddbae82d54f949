package array

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// An Array is what mat.Dense and, with words for elements, mask.Dense are
// defined as. Converting to it gives the packages of this module, and no
// others, their storage.
type Array[T any] struct {
	data     []T
	layout   layout.Layout
	kind     elem.Kind    // T's, which is quicker read than found; not set in the zero Array
	isPacked bool         // data is the elements in row-major order
	matrix   layout.Plane // layout's, so that At takes few instructions
}

// Dense is any type defined as an Array.
type Dense[T any] interface {
	~struct {
		data     []T
		layout   layout.Layout
		kind     elem.Kind
		isPacked bool
		matrix   layout.Plane
	}
}

// Make returns the array with the given storage.
func Make[D Dense[T], T any](data []T, l layout.Layout) *D {
	return &D{data: data, layout: l, kind: elem.KindOf[T](), isPacked: l.ContiguousLen() == len(data), matrix: l.Plane()}
}

// Wrap returns the array that shares v's storage.
func Wrap[D Dense[T], T any](v View) *D { return Make[D](mem.Cast[T](v.Data), v.Layout) }

// Data returns the storage, from the first element to the last.
func (a *Array[T]) Data() []T {
	if a == nil {
		return nil
	}
	return a.data
}

// Layout returns the layout, which is 0×0 for a nil or zero Array.
func (a *Array[T]) Layout() *layout.Layout {
	if a == nil || a.layout.Shape == nil {
		return &layout.Empty
	}
	return &a.layout
}

// At returns element (i, j) of the matrix that Dims describes, and panics as
// layout.Layout.At does. It is just small enough for the compiler to inline.
func (a *Array[T]) At(i, j int) T { return a.at(i, j, offsetIn) }

// at takes its rare way as a function value, since a direct call would cost most of what may be inlined.
func (a *Array[T]) at(i, j int, offset func(a laidOut, i, j int) int) T {
	if a != nil && uint(i) < a.matrix.Rows && uint(j) < a.matrix.Cols {
		i = i*a.matrix.Row + j*a.matrix.Col
	} else {
		i = offset(a, i, j)
	}
	return a.data[i]
}

type laidOut interface{ Layout() *layout.Layout }

func offsetIn(a laidOut, i, j int) int { return a.Layout().At(i, j) }

// Number returns the row-major number of element (i, j) of a contiguous Array, or panics as At does.
func (a *Array[T]) Number(i, j int) uint {
	if a == nil || uint(i) >= a.matrix.Rows || uint(j) >= a.matrix.Cols {
		panic(errs.ErrIndex)
	}
	return uint(i)*a.matrix.Cols + uint(j)
}

// ViewOf returns the elements of d. A nil array has none.
func ViewOf[D Dense[T], T any](d *D) (v View) {
	load(&v, d)
	return v
}

// load fills v field by field. A small call would otherwise spend most of its
// time copying Views.
func load[D Dense[T], T any](v *View, d *D) {
	if d == nil || Array[T](*d).layout.Shape == nil {
		v.Layout, v.Kind = layout.Empty, elem.KindOf[T]()
		return
	}
	v.Shape, v.Strides, v.Kind = Array[T](*d).layout.Shape, Array[T](*d).layout.Strides, Array[T](*d).kind
	v.Data = mem.Cast[byte](Array[T](*d).data)
}

// Operand returns the elements of d, the argument with the given name.
func Operand[D Dense[T], T any](c *layout.Check, name string, d *D) View {
	if d == nil {
		return missing[T](c, name)
	}
	return ViewOf(d)
}

func missing[T any](c *layout.Check, name string) View {
	c.Fail(errs.ErrArgument, "%s is nil", name)
	return View{Layout: layout.Empty, Kind: elem.KindOf[T]()}
}
