package convert

import (
	"gonum.org/v1/gonum/blas/blas64"
	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// FromGonum returns a as an array, for reading. It shares storage where [View]
// can, and otherwise copies.
func FromGonum(a gonum.Matrix) (*mat.Dense[float64], error) {
	return fromGonum("FromGonum", a, true)
}

// View returns the array that shares a's storage, so that a gonum matrix can
// be a dst. It takes a Dense, a VecDense and their transposes; any other type
// is [mat.ErrArgument].
func View(a gonum.Matrix) (*mat.Dense[float64], error) { return fromGonum("View", a, false) }

func fromGonum(name string, a gonum.Matrix, mayCopy bool) (*mat.Dense[float64], error) {
	c := layout.Check{Package: "convert", Op: name}
	v, shared := array.Foreign[mat.Dense[float64]](&c, "a", a, mayCopy)
	if v.Bands != nil && mayCopy {
		v = expanded(&c, v)
	}
	if (!shared || v.Bands != nil) && !mayCopy {
		c.Fail(mat.ErrArgument, "this %T does not store a strided matrix; FromGonum copies it", a)
	}
	if c.Err != nil {
		return nil, c.Err
	}
	return array.Wrap[mat.Dense[float64]](v), nil
}

// ToGonum returns a as a gonum matrix with the same Dims. Float64 elements are
// shared if each row is contiguous; anything else is copied, and an int64 past
// 2^53 rounded. An array without elements gives gonum's empty Dense, and a
// rank above 2 is [mat.ErrShape].
func ToGonum[T mat.Element](a mat.Matrix[T]) (*gonum.Dense, error) {
	c := layout.Check{Package: "convert", Op: "ToGonum"}
	return toGonum(&c, array.Input[mat.Dense[T]](&c, "a", a))
}

// ToVecDense returns a list, of shape n, n×1 or 1×n, as a gonum vector. Float64
// elements are shared, and others copied as by [ToGonum]. Any other shape is
// [mat.ErrShape], and a list without elements gives gonum's empty VecDense.
func ToVecDense[T mat.Element](a mat.Matrix[T]) (*gonum.VecDense, error) {
	c := layout.Check{Package: "convert", Op: "ToVecDense"}
	v := array.Input[mat.Dense[T]](&c, "a", a)
	v.Layout = c.List("a", v.Layout)
	column, err := toGonum(&c, v)
	if err != nil {
		return nil, err
	}
	var vector gonum.VecDense
	if !column.IsEmpty() {
		vector.ColViewOf(column, 0)
	}
	return &vector, nil
}

// MaskToGonum returns a new gonum matrix that is 1 where m is marked and 0
// elsewhere. Its shape is as for [ToGonum].
func MaskToGonum(m *mask.Dense) (*gonum.Dense, error) {
	c := layout.Check{Package: "convert", Op: "MaskToGonum"}
	return toGonum(&c, array.Operand(&c, "m", m))
}

func toGonum(c *layout.Check, v array.View) (*gonum.Dense, error) {
	if len(v.Shape) > 2 {
		c.Fail(mat.ErrShape, "shape %v has more than gonum's two axes", v.Shape)
	}
	c.Size(v.Shape, elem.Float64)
	if c.Err != nil {
		return nil, c.Err
	}
	var d gonum.Dense
	if v.Len() == 0 {
		return &d, nil
	}
	rows, cols := v.Dims()
	stride := cols
	if rows > 1 {
		stride = v.Strides[0]
	}
	if v.Kind != elem.Float64 || v.Bands != nil || cols > 1 && v.Strides[1] != 1 || stride < cols {
		v, stride = expanded(c, v), cols
	}
	if c.Err != nil {
		return nil, c.Err
	}
	d.SetRawMatrix(blas64.General{Rows: rows, Cols: cols, Stride: stride, Data: mem.Cast[float64](v.Data)})
	return &d, nil
}

// expanded returns a row-major float64 copy of v.
func expanded(c *layout.Check, v array.View) array.View {
	_, whole := array.Output[mat.Dense[float64]](c, nil, v.Shape)
	if c.Err == nil {
		elementwise.Copy(&whole, &v)
	}
	return whole
}
