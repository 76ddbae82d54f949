// Package array holds the strided array, and sees any matrix as a view of one.
package array

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A View is an array whose element type is known at run time.
type View struct {
	layout.Layout
	Data []byte
	// Bands, if not nil, stand in for Data: offsets then number the elements of
	// the matrix that they describe.
	Bands *Bands
	At    int // the first element's offset; only bits and Bands need one
	Kind  elem.Kind
}

var rankZero = layout.Layout{Shape: []int{}, Strides: []int{}}

// New returns a row-major array of zeros.
func New(k elem.Kind, shape []int) View {
	return View{Layout: layout.RowMajor(shape), Data: mem.Alloc(k.Bytes(layout.Len(shape))), Kind: k}
}

// Scalar returns n as an array of rank 0.
func Scalar(k elem.Kind, n elem.Number) View {
	v := View{Layout: rankZero, Data: mem.Alloc(k.Bytes(1)), Kind: k}
	n.Store(k, v.Data)
	return v
}

// HasElements reports whether v is neither empty nor the zero View, which
// stands for an optional argument that was left out.
func (v *View) HasElements() bool { return len(v.Data) > 0 || v.Bands != nil }

// IsFlat reports whether Data is the elements in row-major order.
func (v *View) IsFlat() bool { return v.At == 0 && v.Bands == nil && v.IsContiguous() }

// With returns another arrangement of v's storage, from the given offset on.
func (v *View) With(l layout.Layout, offset int) View {
	if v.Kind == elem.Bit || v.Bands != nil {
		return View{Layout: l, Data: v.Data, Bands: v.Bands, At: v.At + offset, Kind: v.Kind}
	}
	return View{Layout: l, Data: v.Data[v.Kind.Bytes(offset):][:v.Kind.Bytes(l.Span())], Kind: v.Kind}
}

// Load returns element k, in row-major order. A mark is 1.
func (v *View) Load(k int) elem.Number {
	if v.Bands != nil {
		return elem.Float(v.Bands.At(v.At + v.Offset(k)))
	}
	if v.Kind == elem.Bit {
		return elem.Int(int64(kernel.Bit(mem.Cast[uint64](v.Data), v.At+v.Offset(k))))
	}
	return elem.Load(v.Kind, v.Data, v.Offset(k))
}

// Overlaps reports whether v shares storage with other, which has no Bands.
func (v *View) Overlaps(other *View) bool {
	if v.Bands != nil {
		return v.Bands.meet(other.Data)
	}
	if !Meet(v.Data, other.Data) {
		return false
	}
	return v.Kind == elem.Bit || other.Kind == elem.Bit || v.region().Overlaps(other.region())
}

// Meet reports whether two slices share memory.
func Meet(a, b []byte) bool {
	return mem.Address(b) < mem.Address(a)+uintptr(len(a)) && mem.Address(a) < mem.Address(b)+uintptr(len(b))
}

// Is reports whether v and other, broadcast together, are the same elements.
func (v *View) Is(other *View) bool {
	return v.At == other.At && v.Bands == other.Bands && v.region().Same(other.region())
}

func (v *View) region() layout.Region {
	return layout.Region{Layout: &v.Layout, Address: mem.Address(v.Data), Size: v.Kind.Size()}
}

// CopyTo copies to dst the rows×cols elements of v that have the given offset and strides.
func (v *View) CopyTo(dst kernel.Plane, at, row, col, rows, cols int) {
	if v.Bands != nil {
		v.Bands.expand(dst, kernel.Plane{At: v.At + at, Row: row, Col: col}, rows, cols)
		return
	}
	move.Rect(v.Kind, dst, kernel.Plane{Data: v.Data, At: v.At + at, Row: row, Col: col}, rows, cols)
}

// A Source is a plane of an input, whose storage may be Bands.
type Source struct {
	kernel.Plane
	Bands *Bands
}

// Matrix returns the plane of v's last two axes, from the given offset on.
func (v *View) Matrix(at int) Source {
	strides := v.Strides[len(v.Strides)-2:]
	return Source{kernel.Plane{Data: v.Data, At: v.At + at, Row: strides[0], Col: strides[1]}, v.Bands}
}

// T returns the transpose of s.
func (s Source) T() Source { return Source{s.Plane.T(), s.Bands} }

// From returns the part of s that starts at (i, j).
func (s Source) From(i, j int) Source { return Source{s.Plane.From(i, j), s.Bands} }

// CopyTo copies rows×cols elements of kind k to dst.
func (s *Source) CopyTo(k elem.Kind, dst kernel.Plane, rows, cols int) {
	if s.Bands != nil {
		s.Bands.expand(dst, s.Plane, rows, cols)
		return
	}
	move.Rect(k, dst, s.Plane, rows, cols)
}
