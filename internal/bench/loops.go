package main

import (
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/cumulus/cumulus/convert"
)

// These are the loops of a careful user: on slices, in memory order, on one
// goroutine. They are spelled out because a shared loop would cost them a call
// for each element.

// rowOf returns row i of a flat array.
func rowOf[T any](s []T, i, cols int) []T { return s[i*cols:][:cols] }

func loopCumSumDown(o *operands) any {
	out, a, cols := o.out.Data(), o.a.Data(), o.cols
	copy(out, a[:cols])
	for k := cols; k < len(a); k++ {
		out[k] = out[k-cols] + a[k]
	}
	return out
}

func loopCumMaxDown(o *operands) any {
	out, a, cols := o.out.Data(), o.a.Data(), o.cols
	copy(out, a[:cols])
	for k := cols; k < len(a); k++ {
		out[k] = max(out[k-cols], a[k])
	}
	return out
}

func loopCumSumAlong[T float64 | int32](out, a []T, cols int) []T {
	for i := range len(a) / cols {
		var sum T
		sums := rowOf(out, i, cols)
		for j, x := range rowOf(a, i, cols) {
			sum += x
			sums[j] = sum
		}
	}
	return out
}

func loopCumSumSkipNaN(o *operands) any {
	out, a := o.out.Data(), o.gaps.Data()
	for i := range o.rows {
		sum, sums := 0.0, rowOf(out, i, o.cols)
		for j, x := range rowOf(a, i, o.cols) {
			if !math.IsNaN(x) {
				sum += x
			}
			sums[j] = sum
		}
	}
	return out
}

func loopCumMaxIndex(o *operands) any {
	out, index, a := o.out.Data(), o.outLongs.Data(), o.a.Data()
	for i := range o.rows {
		peak, at := math.Inf(-1), 0
		peaks, places := rowOf(out, i, o.cols), rowOf(index, i, o.cols)
		for j, x := range rowOf(a, i, o.cols) {
			if x >= peak {
				peak, at = x, j
			}
			peaks[j], places[j] = peak, int64(at)
		}
	}
	return index
}

func loopLogCumSumExp(o *operands) any {
	out, a := o.out.Data(), o.a.Data()
	for i := range o.rows {
		total, totals := math.Inf(-1), rowOf(out, i, o.cols)
		for j, x := range rowOf(a, i, o.cols) {
			total = max(total, x) + math.Log1p(math.Exp(-math.Abs(total-x)))
			totals[j] = total
		}
	}
	return out
}

func loopCumCount(o *operands) any {
	out, count := o.outLongs.Data(), int64(0)
	for k, marked := range o.pBools {
		if marked {
			count++
		}
		out[k] = count
	}
	return out
}

func loopLess(o *operands) any {
	out, b := o.outBools, o.b.Data()
	for k, x := range o.a.Data() {
		out[k] = x < b[k]
	}
	return out
}

func loopAnd(o *operands) any {
	out, q := o.outBools, o.qBools
	for k, p := range o.pBools {
		both := q[k] // loaded first, so that && needs no branch
		out[k] = p && both
	}
	return out
}

func loopCount(o *operands) any {
	count := 0
	for _, marked := range o.pBools {
		if marked {
			count++
		}
	}
	return count
}

func loopWhere(o *operands) any {
	out, a, b := o.out.Data(), o.a.Data(), o.b.Data()
	for k, marked := range o.pBools {
		if marked {
			out[k] = a[k]
		} else {
			out[k] = b[k]
		}
	}
	return out
}

func loopSelect(o *operands) any {
	out, a := o.out.Data()[:0], o.a.Data()
	for k, marked := range o.pBools {
		if marked {
			out = append(out, a[k])
		}
	}
	return out
}

func loopAdd[T float64 | int32](out, a, b []T) []T {
	for k, x := range a {
		out[k] = x + b[k]
	}
	return out
}

func loopFloorDiv(o *operands) any {
	out, b := o.outInts.Data(), o.divisors.Data()
	for k, x := range o.ints.Data() {
		quotient, remainder := x/b[k], x%b[k]
		if remainder != 0 {
			quotient += (remainder ^ b[k]) >> 31 // -1 if the signs differ
		}
		out[k] = quotient
	}
	return out
}

func loopToInt32(o *operands) any {
	out := o.outInts.Data()
	for k, x := range o.a.Data() {
		out[k] = int32(x)
	}
	return out
}

func loopToFloat16(o *operands) any {
	out := convert.ToFloat16(o.out16)
	for k, x := range o.a32.Data() {
		out[k] = float16.Fromfloat32(x)
	}
	return o.out16
}

// loopMap is for functions that cost a call in any case.
func loopMap[T float64 | float32](out, a []T, f func(float64) float64) []T {
	for k, x := range a {
		out[k] = T(f(float64(x)))
	}
	return out
}

func sumOf[T float64 | int64](a []T) (sum T) {
	for _, x := range a {
		sum += x
	}
	return sum
}

func loopSum(o *operands) any { return sumOf(o.a.Data()) }

func loopSumAlong(o *operands) any {
	out, a := o.perRow.Data(), o.longs.Data()
	for i := range out {
		out[i] = sumOf(rowOf(a, i, o.cols))
	}
	return out
}

func loopSumDown(o *operands) any {
	out := o.perColumn.Data()
	clear(out)
	for row := range slices.Chunk(o.a.Data(), o.cols) {
		for j, x := range row {
			out[j] += x
		}
	}
	return out
}

// byRows returns the call that reduces each row by f.
func byRows(f func(row []float64) float64) call {
	return func(o *operands) any {
		out, a := o.out.Data()[:o.rows], o.a.Data()
		for i := range out {
			out[i] = f(a[i*o.cols:][:o.cols])
		}
		return out
	}
}

func loopVariance(row []float64) float64 {
	sum, squares, n := 0.0, 0.0, float64(len(row))
	for _, x := range row {
		sum += x
	}
	mean := sum / n
	for _, x := range row {
		squares += (x - mean) * (x - mean)
	}
	return squares / (n - 1)
}

func loopArgMax(o *operands) any {
	out, a := o.perRow.Data(), o.a.Data()
	for i := range out {
		peak, at := math.Inf(-1), 0
		for j, x := range rowOf(a, i, o.cols) {
			if x > peak {
				peak, at = x, j
			}
		}
		out[i] = int64(at)
	}
	return out
}

func loopMatMul[T float64 | float32](out, a, b []T, n int) []T {
	clear(out)
	for i := range n {
		for k, x := range rowOf(a, i, n) {
			addScaled(rowOf(out, i, n), x, rowOf(b, k, n))
		}
	}
	return out
}

func addScaled[T float64 | float32](out []T, scale T, a []T) {
	for j, x := range a[:len(out)] {
		out[j] += scale * x
	}
}

func gelu(x float64) float64 { return x / 2 * (1 + math.Erf(x/math.Sqrt2)) }

func loopSoftmax(o *operands) any {
	out, a := o.out32.Data(), o.a32.Data()
	for i := range o.rows {
		row, shares := rowOf(a, i, o.cols), rowOf(out, i, o.cols)
		peak, sum := slices.Max(row), float32(0)
		for j, x := range row {
			shares[j] = float32(math.Exp(float64(x - peak)))
			sum += shares[j]
		}
		scale := 1 / sum
		for j := range shares {
			shares[j] *= scale
		}
	}
	return out
}

func loopLayerNorm(o *operands) any {
	out, a, weight := o.out32.Data(), o.a32.Data(), o.weights(o.cols)
	for i := range o.rows {
		row, normed := rowOf(a, i, o.cols), rowOf(out, i, o.cols)
		var mean, squares float32
		for _, x := range row {
			mean += x
		}
		mean /= float32(o.cols)
		for _, x := range row {
			squares += (x - mean) * (x - mean)
		}
		scale := float32(1 / math.Sqrt(float64(squares)/float64(o.cols)+epsilon))
		for j, x := range row {
			normed[j] = (x-mean)*scale*weight[j] + weight[j]
		}
	}
	return out
}

func loopConv1D(o *operands) any {
	out, a, weight := o.out32.Data(), o.a32.Data(), o.weights(channels*channels*taps)
	clear(out)
	for i := range o.rows {
		sums, first := rowOf(out, i, samples), i-i%channels
		for k, w := range rowOf(weight, i%channels, channels*taps) {
			signal, shift := rowOf(a, first+k/taps, samples), k%taps-taps/2
			addScaled(sums[max(0, -shift):samples-max(0, shift)], w, signal[max(0, shift):])
		}
	}
	return out
}
