package array

import (
	"reflect"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// Input returns the elements of a, the mat.Matrix[T] with the given name. D is
// mat.Dense[T]. Storage is shared where its layout or its bands are known, and
// otherwise the elements are copied through At.
func Input[D Dense[T], T any](c *layout.Check, name string, a any) (v View) {
	InputTo[D](&v, c, name, a)
	return v
}

// InputTo is Input for a View that exists already, and is zero.
func InputTo[D Dense[T], T any](v *View, c *layout.Check, name string, a any) {
	if d, ok := a.(*D); ok && d != nil {
		load(v, d)
	} else {
		*v, _ = Foreign[D](c, name, a, true)
	}
}

// A Packed is an array in row-major order, in fewer words than a View.
type Packed struct {
	Data  []byte
	Shape []int
}

// FindPacked sets found[i], which is zero, if parts[i] is one of this module's arrays and lies in row-major
// order. Its loop is short, so that the processor fetches many of them at once.
func FindPacked[D Dense[T], T, P any](found []Packed, parts []P) {
	for i, part := range parts {
		if d, _ := any(part).(*D); d != nil && Array[T](*d).isPacked {
			found[i].Data, found[i].Shape = mem.Cast[byte](Array[T](*d).data), Array[T](*d).layout.Shape
		}
	}
}

// Foreign is Input, but tells whether the result shares a's storage. Unless it
// may copy, the result is of no use if it does not. One that does may have Bands.
func Foreign[D Dense[T], T any](c *layout.Check, name string, a any, mayCopy bool) (v View, shared bool) {
	if isNil(a) {
		return missing[T](c, name), false
	}
	switch a := a.(type) {
	case *D:
		return ViewOf(a), true
	case *Viewed[T]:
		return a.View, true
	case *gonum.Dense:
		raw := a.RawMatrix()
		return share(raw.Data, layout.Matrix(raw.Rows, raw.Cols, raw.Stride, 1)), true
	case *gonum.VecDense:
		if raw := a.RawVector(); raw.Inc >= 0 {
			rows, cols := a.Dims()
			return share(raw.Data, layout.Matrix(rows, cols, raw.Inc, 1)), true
		}
	case interface {
		gonum.Matrix
		gonum.Untransposer
	}:
		v, shared = Foreign[D](c, name, a.Untranspose(), mayCopy)
		if t, isView := transposed(v); isView {
			return t, shared
		}
	}
	if b := bandsOf(a); b != nil {
		return viewOfBands(c, b), b.rows > 0 && b.cols > 0
	}
	m, onHost := a.(matrix[T])
	if !onHost {
		c.Fail(errs.ErrArgument, "%s is a %T, which is not in host memory", name, a)
	}
	if !mayCopy || !onHost {
		return View{Layout: layout.Empty, Kind: elem.KindOf[T]()}, false
	}
	return read(c, m), false
}

// Optional is Input for an argument that may be nil, which gives the zero View.
func Optional[D Dense[T], T any](c *layout.Check, name string, a any) (v View) {
	if !isNil(untransposed(a)) {
		InputTo[D](&v, c, name, a)
	}
	return v
}

func isNil(a any) bool {
	p := reflect.ValueOf(a)
	return a == nil || p.Kind() == reflect.Pointer && p.IsNil()
}

// untransposed returns what lies inside any number of gonum's transposes.
func untransposed(a any) any {
	if t, ok := a.(gonum.Untransposer); ok && !isNil(a) {
		return untransposed(t.Untranspose())
	}
	return a
}

func share(data []float64, l layout.Layout) View {
	return View{Layout: l, Data: mem.Cast[byte](data[:l.Span()]), Kind: elem.Float64}
}

func viewOfBands(c *layout.Check, b *Bands) View {
	shape := []int{b.rows, b.cols}
	if c.Size(shape, elem.Float64) == 0 {
		return View{Layout: layout.Empty, Kind: elem.Float64}
	}
	return View{Layout: layout.RowMajor(shape), Bands: b, Kind: elem.Float64}
}

// transposed returns the transpose of the matrix that v's Dims describe, if strides can.
func transposed(v View) (t View, isView bool) {
	rows, cols := v.Dims()
	l, isView := v.As([]int{rows, cols})
	v.Layout = l.Reversed()
	return v, isView
}

type matrix[T any] interface {
	Dims() (r, c int)
	At(i, j int) T
}

func read[T any](c *layout.Check, a matrix[T]) View {
	rows, cols := a.Dims()
	shape := []int{rows, cols}
	CheckRoom(c, shape, elem.KindOf[T]())
	if c.Err != nil {
		return View{Layout: layout.Empty, Kind: elem.KindOf[T]()}
	}
	v := New(elem.KindOf[T](), shape)
	data := mem.Cast[T](v.Data)
	for i := 0; len(data) > 0; i++ {
		for j := range data[:cols] {
			data[j] = a.At(i, j)
		}
		data = data[cols:]
	}
	return v
}

// A Viewed is a View of rank 2, as a mat.Matrix. Unlike an Array it may have Bands.
type Viewed[T any] struct{ View }

// At returns element (i, j).
func (v *Viewed[T]) At(i, j int) T {
	element := Scalar(v.Kind, v.Load(i*v.Shape[1]+j))
	return mem.Cast[T](element.Data)[0]
}
