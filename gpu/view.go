package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
)

// A view is device memory seen as an array whose element type is known at run
// time. It owns nothing, and is valid until the call that made it ends.
type view struct {
	layout.Layout
	Kind    elem.Kind
	Address uint64 // of the first element, or of a mask's first word; 0 if there is no storage
	At      int    // the first element's offset from Address; only bits need one
}

// with returns another arrangement of v's storage, from the given offset on.
func (v view) with(l layout.Layout, offset int) view {
	v.Layout = l
	if v.Kind == elem.Bit {
		v.At += offset
	} else {
		v.Address += uint64(v.Kind.Bytes(offset))
	}
	return v
}

// bytes returns the storage from Address to the end of the last element.
func (v view) bytes() int { return v.Kind.Bytes(v.At + v.Span()) }

// overlaps reports whether v and other share storage.
func (v view) overlaps(other view) bool {
	if v.Len() == 0 || other.Len() == 0 ||
		v.Address+uint64(v.bytes()) <= other.Address || other.Address+uint64(other.bytes()) <= v.Address {
		return false
	}
	return v.Kind == elem.Bit || other.Kind == elem.Bit || v.region().Overlaps(other.region())
}

// is reports whether v and other, broadcast together, are the same elements.
func (v view) is(other view) bool { return v.At == other.At && v.region().Same(other.region()) }

func (v view) region() layout.Region {
	return layout.Region{Layout: &v.Layout, Address: uintptr(v.Address), Size: v.Kind.Size()}
}

// isPackedAlong reports whether v, which is that operand of the loops, has rows that start with aligned packs.
func (v view) isPackedAlong(operand int, row layout.Loop, rows layout.Nest) bool {
	return v.Address%packBytes == 0 && row.Stride[operand] == 1 &&
		!slices.ContainsFunc(rows, func(l layout.Loop) bool { return l.Stride[operand]%packWidth(v.Kind) != 0 })
}
