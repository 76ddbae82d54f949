package main

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

type reductionFunc[T mat.Element] = func(*mat.Dense[T], mat.Matrix[T], ...int) (*mat.Dense[T], error)

// reductions are those that mat and intmat both have.
type reductions[T mat.Element] struct{ sum, prod, max reductionFunc[T] }

// reduction adds a row for each axis. Down takes a row into the totals, and along reduces one.
func (s *suite[T]) reduction(name string, x table[T], f reductionFunc[T], start T, down func(totals, x []T), along func(x []T) T) {
	if z := lanes[T](s, 0); down != nil {
		s.add(name+axisNames[0], z.take, func() { mat.Must(f(z.dense, x.dense, 0)) }, func() {
			for j := range z.data {
				z.data[j] = start
			}
			for i := range s.height {
				down(z.data, rowOf(s, x.data, i))
			}
		})
	}
	z := lanes[T](s, 1)
	s.add(name+axisNames[1], z.take, func() { mat.Must(f(z.dense, x.dense, 1)) }, func() {
		for i := range s.height {
			z.data[i] = along(rowOf(s, x.data, i))
		}
	})
}

func sum[T native](x []T) (total T) {
	for _, v := range x {
		total += v
	}
	return total
}

func addReductions[T native](s *suite[T], ours reductions[T], lowest T) {
	s.reduction("Sum", s.x, ours.sum, 0, func(totals, x []T) {
		for j, v := range x {
			totals[j] += v
		}
	}, sum)
	s.reduction("Prod", s.positive, ours.prod, 1, func(totals, x []T) {
		for j, v := range x {
			totals[j] *= v
		}
	}, func(x []T) T {
		product := T(1)
		for _, v := range x {
			product *= v
		}
		return product
	})
	s.reduction("Max", s.x, ours.max, lowest, func(totals, x []T) {
		for j, v := range x {
			totals[j] = max(totals[j], v)
		}
	}, slices.Max)

	columns, rows, peaks := lanes[int64](s, 0), lanes[int64](s, 1), make([]T, s.width)
	s.add("ArgMax"+axisNames[0], columns.take, func() { mat.Must(mat.ArgMax(columns.dense, s.x.dense, 0)) }, func() {
		copy(peaks, s.x.data)
		for i := range s.height {
			for j, v := range rowOf(s, s.x.data, i) {
				if v > peaks[j] {
					peaks[j], columns.data[j] = v, int64(i)
				}
			}
		}
	})
	s.add("ArgMax"+axisNames[1], rows.take, func() { mat.Must(mat.ArgMax(rows.dense, s.x.dense, 1)) }, func() {
		for i := range s.height {
			peak := lowest
			for j, v := range rowOf(s, s.x.data, i) {
				if v > peak {
					peak, rows.data[i] = v, int64(j)
				}
			}
		}
	})
}

func addFloatReductions[T float](s *suite[T]) {
	s.reduction("NaNSum", s.gaps, mat.NaNSum[T], 0, func(totals, x []T) {
		for j, v := range x {
			if !math.IsNaN(float64(v)) {
				totals[j] += v
			}
		}
	}, func(x []T) T {
		total, _ := sumOfPresent(x)
		return total
	})
	s.reduction("NaNMean", s.gaps, mat.NaNMean[T], 0, nil, func(x []T) T {
		total, count := sumOfPresent(x)
		return total / T(count)
	})
	s.reduction("Var", s.x, mat.Var[T], 0, nil, func(x []T) (squares T) {
		mean := sum(x) / T(len(x))
		for _, v := range x {
			squares += (v - mean) * (v - mean)
		}
		return squares / T(len(x)-1)
	})
	s.reduction("LogSumExp", s.x, mat.LogSumExp[T], 0, nil, func(x []T) T {
		peak, total := slices.Max(x), 0.0
		for _, v := range x {
			total += math.Exp(float64(v - peak))
		}
		return peak + T(math.Log(total))
	})
}

func sumOfPresent[T float](x []T) (total T, count int) {
	for _, v := range x {
		if !math.IsNaN(float64(v)) {
			total, count = total+v, count+1
		}
	}
	return total, count
}

func addNorms[T float](s *suite[T]) {
	byRows := func(loop func(z, x []T)) func(z, x []T) {
		return func(z, x []T) {
			for i := range s.height {
				loop(rowOf(s, z, i), rowOf(s, x, i))
			}
		}
	}
	s.unary("Softmax", s.x, func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) { return nn.Softmax(dst, a, 1) }, byRows(func(z, x []T) {
		peak, total := slices.Max(x), T(0)
		for j, v := range x {
			z[j] = T(math.Exp(float64(v - peak)))
			total += z[j]
		}
		for j := range z {
			z[j] /= total
		}
	}))
	weight, bias := tableOf[T](s.NormFloat64, s.width), tableOf[T](s.NormFloat64, s.width)
	s.unary("LayerNorm", s.x, func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) {
		return nn.LayerNorm(dst, a, weight.dense, bias.dense, 0)
	}, byRows(func(z, x []T) {
		mean, squares := sum(x)/T(len(x)), T(0)
		for _, v := range x {
			squares += (v - mean) * (v - mean)
		}
		scale := T(math.Sqrt(float64(len(x)) / float64(squares)))
		for j, v := range x {
			z[j] = (v-mean)*scale*weight.data[j] + bias.data[j]
		}
	}))
}

// addProduct multiplies by a matrix of as many columns as a few vectors have lanes.
func addProduct[T native](s *suite[T], f binaryFunc[T]) {
	const cols = 32
	b, c := tableOf[T](func() float64 { return float64(s.IntN(9)) }, s.width, cols), zeros[T](s.height, cols)
	s.add("MatMul", c.take, func() { mat.Must(f(c.dense, s.x.dense, b.dense)) }, func() {
		clear(c.data)
		for i := range s.height {
			z := c.data[i*cols:][:cols]
			for k, factor := range rowOf(s, s.x.data, i) {
				for j, v := range b.data[k*cols:][:cols] {
					z[j] += factor * v
				}
			}
		}
	})
}
