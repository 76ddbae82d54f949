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
	data   []T
	layout layout.Layout
}

// Dense is any type defined as an Array.
type Dense[T any] interface {
	~struct {
		data   []T
		layout layout.Layout
	}
}

// Make returns the array with the given storage.
func Make[D Dense[T], T any](data []T, l layout.Layout) *D { return &D{data: data, layout: l} }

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

// ViewOf returns the elements of d. A nil array has none.
func ViewOf[D Dense[T], T any](d *D) (v View) {
	load(&v, d)
	return v
}

// load fills v field by field. A small call would otherwise spend most of its
// time copying Views.
func load[D Dense[T], T any](v *View, d *D) {
	v.Kind = KindOf[T]()
	if d != nil {
		v.Shape, v.Strides = Array[T](*d).layout.Shape, Array[T](*d).layout.Strides
		v.Data = mem.Cast[byte](Array[T](*d).data)
	}
	if v.Shape == nil {
		v.Layout = layout.Empty
	}
}

// KindOf returns the kind of an Array's elements.
func KindOf[T any]() elem.Kind {
	if _, isWord := any((*T)(nil)).(*uint64); isWord {
		return elem.Bit
	}
	return elem.KindOf[T]()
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
	return View{Layout: layout.Empty, Kind: KindOf[T]()}
}
