package elementwise

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// Flat returns v's elements in row-major order, as T. They are its own storage if that is so already.
func Flat[T elem.Native](v *array.View) []T {
	flat := *v
	if !v.IsFlat() || v.Kind != elem.KindOf[T]() {
		flat = array.New(elem.KindOf[T](), v.Shape)
		src := *v
		Copy(&flat, &src)
	}
	return mem.Cast[T](flat.Data)[:v.Len()]
}
