package npy

import (
	"io"
	"iter"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Read returns the next array of r. It takes no byte past that array, so arrays
// may follow one another; when none is left, the error also wraps [io.EOF].
// An array in Fortran order comes back as a transposed view, as in NumPy.
func Read[T mat.Element](r io.Reader) (*mat.Dense[T], error) {
	v, err := open("Read", r, elem.KindOf[T]()).readWhole()
	if err != nil {
		return nil, err
	}
	return array.Wrap[mat.Dense[T]](v), nil
}

// ReadMask is [Read] for booleans. Numbers must all be 0 or 1.
func ReadMask(r io.Reader) (*mask.Dense, error) {
	v, err := open("ReadMask", r, elem.Bit).readWhole()
	if err != nil {
		return nil, err
	}
	if !v.IsContiguous() { // a mask has no views
		v = elementwise.Clone(&v)
	}
	return array.Make[mask.Dense](mem.Cast[uint64](v.Data), layout.RowMajor(v.Shape)), nil
}

func (r *reader) readWhole() (v array.View, err error) {
	if r.Err != nil {
		return v, r.Err
	}
	shape := slices.Clone(r.shape)
	if r.isFortran {
		slices.Reverse(shape)
	}
	v = r.readElements(shape, nil)
	if r.isFortran {
		v.Layout = v.Reversed()
	}
	return v, r.Err
}

// Pieces reads the next array of r so many rows at a time, along axis 0; the last
// piece may have fewer, and an array of no rows has no piece. Each piece uses the
// storage of the one before, so clone one to keep it. An error ends the sequence.
//
// Rank 0 is [mat.ErrAxis]. Fortran order above rank 1 is [mat.ErrArgument], since
// its rows are spread over the whole file.
func Pieces[T mat.Element](r io.Reader, rows int) iter.Seq2[*mat.Dense[T], error] {
	return func(yield func(*mat.Dense[T], error) bool) {
		file := openPieces(r, rows, elem.KindOf[T]())
		var piece array.View
		for done := 0; file.Err == nil && done < file.shape[0]; {
			n := min(rows, file.shape[0]-done)
			piece = file.readElements(layout.WithLength(file.shape, 0, n), piece.Data)
			if file.Err == nil && !yield(array.Wrap[mat.Dense[T]](piece), nil) {
				return
			}
			done += n
		}
		if file.Err != nil {
			yield(nil, file.Err)
		}
	}
}

func openPieces(source io.Reader, rows int, to elem.Kind) *reader {
	if rows < 1 {
		r := &reader{Check: layout.Check{Package: "npy", Op: "Pieces"}}
		r.Fail(mat.ErrArgument, "rows is %d, and a piece needs at least 1", rows)
		return r
	}
	r := open("Pieces", source, to)
	if len(r.shape) == 0 {
		r.Fail(mat.ErrAxis, "an array of rank 0 has no rows")
	}
	if r.isFortran && len(r.shape) > 1 {
		r.Fail(mat.ErrArgument, "the file is in Fortran order; use Read, or save np.ascontiguousarray of the array")
	}
	return r
}
