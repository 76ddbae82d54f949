package norm

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/elementary"
	"github.com/cumulus/cumulus/internal/mem"
)

type float interface{ float64 | float32 }

// Each pass has a loop for a row that is a step of all the lanes, and one for a row that is part of lane i.

func source[T float](t *Tile, i int) []T { return mem.Cast[T](t.Src[i*t.SrcRow:])[:t.Cols] }
func target[T float](t *Tile, i int) []T { return mem.Cast[T](t.Dst[i*t.DstRow:])[:t.Cols] }

// findLargest may or may not keep a NaN; the passes after it meet that again.
func findLargest[T float](t *Tile) {
	for i := range t.Rows {
		if t.Across {
			for j, x := range source[T](t, i) {
				t.Total[j] = larger(t.Total[j], float64(x))
			}
			continue
		}
		largest := T(t.Total[i])
		for _, x := range source[T](t, i) {
			largest = larger(largest, x)
		}
		t.Total[i] = float64(largest)
	}
}

func larger[T float](a, b T) T {
	if b > a {
		return b
	}
	return a
}

// subtract writes the elements of src less their lanes' numbers.
func subtract[T float](t *Tile, i int, src []T, numbers []float64) {
	dst := target[T](t, i)[:len(src)]
	if t.Across {
		for j, number := range numbers[:len(src)] {
			dst[j] = src[j] - T(number)
		}
		return
	}
	number := T(numbers[i])
	for j, x := range src {
		dst[j] = x - number
	}
}

// takeExps writes the exponentials about the centres, in one run where it can.
func takeExps[T float](t *Tile) {
	for i := range t.Rows {
		subtract(t, i, source[T](t, i), t.Centre)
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
		dst, lane, next := target[T](t, i), i, 0
		if t.Across {
			lane, next = 0, 1
		}
		for j, x := range source[T](t, i) {
			if x-T(t.Centre[lane]) == 0 {
				dst[j] = 0
				t.Ties[lane]++
			}
			lane += next
		}
	}
	addOutputs[T](t)
}

func scale[T float](t *Tile) {
	for i := range t.Rows {
		src := source[T](t, i)
		dst := target[T](t, i)[:len(src)]
		if t.Across {
			for j, factor := range t.Scale[:len(src)] {
				dst[j] = src[j] * T(factor)
			}
			continue
		}
		factor := T(t.Scale[i])
		for j, x := range src {
			dst[j] = x * factor
		}
	}
}

func shift[T float](t *Tile) {
	for i := range t.Rows {
		subtract(t, i, source[T](t, i), t.Centre)
		subtract(t, i, target[T](t, i), t.Shift)
	}
}

// addOutputs adds Dst to the totals. A row that is part of a lane is summed on its own first.
func addOutputs[T float](t *Tile) {
	for i := range t.Rows {
		if t.Across {
			for j, e := range target[T](t, i) {
				t.Total[j] += float64(e)
			}
			continue
		}
		total, _ := momentsOf(target[T](t, i), 0)
		t.Total[i] += total
	}
}

// addMoments also serves for the sums alone.
func addMoments[T float](t *Tile) {
	for i := range t.Rows {
		src := source[T](t, i)
		if t.Across {
			centres, totals, squares := t.Centre[:len(src)], t.Total[:len(src)], t.Squares[:len(src)]
			for j, x := range src {
				d := float64(x) - centres[j]
				totals[j], squares[j] = totals[j]+d, squares[j]+d*d
			}
			continue
		}
		total, squares := momentsOf(src, t.Centre[i])
		t.Total[i], t.Squares[i] = t.Total[i]+total, t.Squares[i]+squares
	}
}

// momentsOf adds the elements two at a time, which halves the wait for each sum.
func momentsOf[T float](x []T, centre float64) (total, squares float64) {
	for ; len(x) > 2; x = x[2:] {
		d, e := float64(x[0])-centre, float64(x[1])-centre
		total, squares = total+(d+e), squares+(d*d+e*e)
	}
	for _, last := range x {
		d := float64(last) - centre
		total, squares = total+d, squares+d*d
	}
	return total, squares
}

func standardize[T float](t *Tile) {
	weights, biases := mem.Cast[T](t.Weight), mem.Cast[T](t.Bias)
	for i := range t.Rows {
		src := source[T](t, i)
		dst := target[T](t, i)[:len(src)]
		if t.Across {
			centres, scales, shifts, weight, bias := t.Centre[:len(src)], t.Scale[:len(src)], t.Shift[:len(src)], weights[i], biases[i]
			for j, x := range src {
				dst[j] = T((float64(x)-centres[j])*scales[j]+shifts[j])*weight + bias
			}
			continue
		}
		centre, scale, shift, weights, biases := t.Centre[i], t.Scale[i], t.Shift[i], weights[:len(src)], biases[:len(src)]
		for j, x := range src {
			dst[j] = T((float64(x)-centre)*scale+shift)*weights[j] + biases[j]
		}
	}
}
