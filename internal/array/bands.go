package array

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// Bands describe a float64 matrix that stores only some of its diagonals, as
// gonum's symmetric, triangular, banded and diagonal types do. The rest is zeros.
//
//	⎡d u u 0⎤   a symmetric band matrix is two bands: diagonals 0 to 2,
//	⎢l d u u⎥   and diagonals -2 to -1, which are the same storage transposed
//	⎢l l d u⎥
//	⎣0 l l d⎦
type Bands struct {
	rows, cols int
	bands      []band
}

// A band has the elements (i, j) of its plane with lowest <= j-i <= highest.
type band struct {
	kernel.Plane
	lowest, highest int
}

// bandsOf returns the bands of a, or nil. The types are matched exactly, since
// one that embeds them may have an At of its own.
func bandsOf(a any) *Bands {
	switch a := a.(type) {
	case *gonum.SymDense:
		raw := a.RawSymmetric()
		return triangle(raw.N, raw.Stride, raw.Data, blas.Upper).mirrored()
	case *gonum.TriDense:
		raw := a.RawTriangular()
		return triangle(raw.N, raw.Stride, raw.Data, raw.Uplo)
	case *gonum.BandDense:
		return banded(a.RawBand())
	case *gonum.DiagDense:
		return banded(a.RawBand())
	case *gonum.SymBandDense:
		raw := a.RawSymBand()
		return banded(blas64.Band{Rows: raw.N, Cols: raw.N, KU: raw.K, Stride: raw.Stride, Data: raw.Data}).mirrored()
	case *gonum.TriBandDense:
		raw := a.RawTriBand()
		general := blas64.Band{Rows: raw.N, Cols: raw.N, KL: raw.K, Stride: raw.Stride, Data: raw.Data}
		if raw.Uplo == blas.Upper {
			general.KL, general.KU = 0, raw.K
		}
		return banded(general)
	case *gonum.Tridiag:
		raw := a.RawTridiagonal()
		return &Bands{raw.N, raw.N, []band{
			{plane(raw.DL, 0, 0, 1), -1, -1}, {plane(raw.D, 0, 1, 0), 0, 0}, {plane(raw.DU, 0, 1, 0), 1, 1},
		}}
	}
	return nil
}

func plane(data []float64, at, row, col int) kernel.Plane {
	return kernel.Plane{Data: mem.Cast[byte](data), At: at, Row: row, Col: col}
}

func triangle(n, stride int, data []float64, half blas.Uplo) *Bands {
	stored := band{plane(data, 0, stride, 1), -n, 0}
	if half == blas.Upper {
		stored.lowest, stored.highest = 0, n
	}
	return &Bands{n, n, []band{stored}}
}

// banded reads BLAS's format, in which element (i, j) is in row i at KL+j-i.
func banded(raw blas64.Band) *Bands {
	return &Bands{raw.Rows, raw.Cols, []band{{plane(raw.Data, raw.KL, raw.Stride-1, 1), -raw.KL, raw.KU}}}
}

// mirrored adds the lower half to a symmetric matrix's upper one.
func (b *Bands) mirrored() *Bands {
	upper := b.bands[0]
	b.bands = append(b.bands, band{upper.T(), -upper.highest, -1})
	return b
}

// Clone returns a copy of b with storage of its own.
func (b *Bands) Clone() *Bands {
	clone := Bands{b.rows, b.cols, slices.Clone(b.bands)}
	for i, original := range b.bands {
		if i > 0 && mem.Address(original.Data) == mem.Address(b.bands[0].Data) && len(original.Data) == len(b.bands[0].Data) {
			clone.bands[i].Data = clone.bands[0].Data
		} else {
			clone.bands[i].Data = mem.Cast[byte](slices.Clone(mem.Cast[float64](original.Data)))
		}
	}
	return &clone
}

func (b *Bands) meet(data []byte) bool {
	return slices.ContainsFunc(b.bands, func(each band) bool { return Meet(each.Data, data) })
}

// At returns the element with the given row-major number.
func (b *Bands) At(offset int) float64 {
	i, j := offset/b.cols, offset%b.cols
	for k := range b.bands {
		if each := &b.bands[k]; each.lowest <= j-i && j-i <= each.highest {
			return mem.Cast[float64](each.Data)[each.From(i, j).At]
		}
	}
	return 0
}

var zero [1]float64

// expand fills dst with the rows×cols elements whose row-major numbers src gives.
func (b *Bands) expand(dst, src kernel.Plane, rows, cols int) {
	move.Rect(elem.Float64, dst, plane(zero[:], 0, 0, 0), rows, cols)
	if rows > cols {
		dst, src, rows, cols = dst.T(), src.T(), cols, rows
	}
	down, right := src.Col/b.cols, src.Col%b.cols
	for row := range rows {
		// A row of src is straight lines through the matrix, which break at its right edge.
		for done := 0; done < cols; {
			offset := src.From(row, done).At
			l := line{i: offset / b.cols, j: offset % b.cols, down: down, right: right, len: cols - done}
			if right > 0 {
				l.len = min(l.len, (b.cols-1-l.j)/right+1)
			}
			for k := range b.bands {
				b.bands[k].copyLine(dst.From(row, done), l)
			}
			done += l.len
		}
	}
}

// A line is len elements from (i, j) on, each so far down and to the right of the last.
type line struct{ i, j, down, right, len int }

// copyLine copies the elements of l that lie in b to their places in dst's first row.
func (b *band) copyLine(dst kernel.Plane, l line) {
	// Element t is on diagonal first + t*slope.
	first, slope, lowest, highest := l.j-l.i, l.right-l.down, b.lowest, b.highest
	if slope < 0 {
		first, slope, lowest, highest = -first, -slope, -highest, -lowest
	}
	from, to := 0, l.len
	switch {
	case first > highest || slope == 0 && first < lowest:
		return
	case slope > 0:
		from, to = (max(0, lowest-first)+slope-1)/slope, min(to, (highest-first)/slope+1)
	}
	if from < to {
		src := b.From(l.i+from*l.down, l.j+from*l.right)
		src.Col = l.down*b.Row + l.right*b.Col
		move.Rect(elem.Float64, dst.From(0, from), src, 1, to-from)
	}
}
