package norm

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/elementary"
	"github.com/cumulus/cumulus/internal/mem"
)

type float interface{ float64 | float32 }

// A row is one row of a tile. Its element j belongs to lane lane+j*across, at step step+j*along.
type row[T float] struct {
	dst, src                  []T
	lane, across, step, along int
}

func rowOf[T float](t *Tile, i int) row[T] {
	r := row[T]{src: mem.Cast[T](t.Src[i*t.SrcRow:])[:t.Cols], lane: i, along: 1}
	if t.Dst != nil {
		r.dst = mem.Cast[T](t.Dst[i*t.DstRow:])[:t.Cols]
	}
	if t.Across {
		r.lane, r.across, r.step, r.along = 0, 1, i, 0
	}
	return r
}

// findLargest may or may not keep a NaN; the passes after it meet that again.
func findLargest[T float](t *Tile) {
	for i := range t.Rows {
		r := rowOf[T](t, i)
		for j, x := range r.src {
			if total := &t.Total[r.lane+j*r.across]; float64(x) > *total {
				*total = float64(x)
			}
		}
	}
}

// takeExps writes the exponentials about the centres, in one run where it can.
func takeExps[T float](t *Tile) {
	for i := range t.Rows {
		r := rowOf[T](t, i)
		for j, x := range r.src {
			r.dst[j] = x - T(t.Centre[r.lane+j*r.across])
		}
	}
	k, rows, cols := elem.KindOf[T](), t.Rows, t.Cols
	if t.DstRow == k.Bytes(cols) {
		rows, cols = 1, rows*cols
	}
	for i := range rows {
		elementary.Exp.For(k).Run(t.Dst[i*t.DstRow:], t.Dst[i*t.DstRow:], nil, nil, cols)
	}
}

func addExps[T float](t *Tile) {
	takeExps[T](t)
	addOutputs[T](t)
}

// addLesserExps counts the largest elements, and adds the others' exponentials.
func addLesserExps[T float](t *Tile) {
	takeExps[T](t)
	for i := range t.Rows {
		r := rowOf[T](t, i)
		for j, x := range r.src {
			if lane := r.lane + j*r.across; x-T(t.Centre[lane]) == 0 {
				r.dst[j] = 0
				t.Ties[lane]++
			}
		}
	}
	addOutputs[T](t)
}

func scale[T float](t *Tile) {
	for i := range t.Rows {
		r := rowOf[T](t, i)
		for j, x := range r.src {
			r.dst[j] = x * T(t.Scale[r.lane+j*r.across])
		}
	}
}

func shift[T float](t *Tile) {
	for i := range t.Rows {
		r := rowOf[T](t, i)
		for j, x := range r.src {
			lane := r.lane + j*r.across
			r.dst[j] = x - T(t.Centre[lane]) - T(t.Shift[lane])
		}
	}
}

// addOutputs adds Dst to the totals. A row that is part of a lane is summed on its own first.
func addOutputs[T float](t *Tile) {
	for i := range t.Rows {
		r, total := rowOf[T](t, i), 0.0
		for j, e := range r.dst {
			if t.Across {
				t.Total[j] += float64(e)
			} else {
				total += float64(e)
			}
		}
		t.Total[r.lane] += total
	}
}

// addMoments also serves for the sums alone.
func addMoments[T float](t *Tile) {
	for i := range t.Rows {
		r, total, squares := rowOf[T](t, i), 0.0, 0.0
		for j, x := range r.src {
			if d := float64(x) - t.Centre[r.lane+j*r.across]; t.Across {
				t.Total[j], t.Squares[j] = t.Total[j]+d, t.Squares[j]+d*d
			} else {
				total, squares = total+d, squares+d*d
			}
		}
		t.Total[r.lane], t.Squares[r.lane] = t.Total[r.lane]+total, t.Squares[r.lane]+squares
	}
}

func standardize[T float](t *Tile) {
	weight, bias := mem.Cast[T](t.Weight), mem.Cast[T](t.Bias)
	for i := range t.Rows {
		r := rowOf[T](t, i)
		for j, x := range r.src {
			lane, step := r.lane+j*r.across, r.step+j*r.along
			r.dst[j] = T((float64(x)-t.Centre[lane])*t.Scale[lane]+t.Shift[lane])*weight[step] + bias[step]
		}
	}
}
