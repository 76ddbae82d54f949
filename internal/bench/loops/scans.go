package main

import (
	"math"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

type scanFunc[T mat.Element] = func(*mat.Dense[T], mat.Matrix[T], int, ...scan.Option) (*mat.Dense[T], error)

// scanLoops are a user's loops for one scan. Each gets row i of the output, the
// input and the marks. Down gets the output's row before that, too.
type scanLoops[T mat.Element] struct {
	start T
	down  func(z, above, x []T, marked []bool)
	along func(z, x []T, marked []bool)
}

func (s *suite[T]) scan(name string, x table[T], f scanFunc[T], option scan.Option, loops scanLoops[T]) {
	start := mat.Must(mat.Zeros[T](s.width)).Data()
	for j := range start {
		start[j] = loops.start
	}
	if loops.down != nil {
		s.add(name+axisNames[0], s.dst.take, func() { mat.Must(f(s.dst.dense, x.dense, 0, option)) }, func() {
			for i, above := 0, start; i < s.height; i++ {
				loops.down(rowOf(s, s.dst.data, i), above, rowOf(s, x.data, i), rowOf(s, s.tenth.flags, i))
				above = rowOf(s, s.dst.data, i)
			}
		})
	}
	s.add(name+axisNames[1], s.dst.take, func() { mat.Must(f(s.dst.dense, x.dense, 1, option)) }, func() {
		for i := range s.height {
			loops.along(rowOf(s, s.dst.data, i), rowOf(s, x.data, i), rowOf(s, s.tenth.flags, i))
		}
	})
}

func sumRow[T native](z, x []T, _ []bool) {
	var sum T
	for j, v := range x {
		sum += v
		z[j] = sum
	}
}

func addScans[T native](s *suite[T], lowest T) {
	s.scan("CumSum", s.x, scan.CumSum[T], scan.Option{}, scanLoops[T]{0, func(z, above, x []T, _ []bool) {
		for j, v := range x {
			z[j] = above[j] + v
		}
	}, sumRow[T]})
	s.scan("CumProd", s.positive, scan.CumProd[T], scan.Option{}, scanLoops[T]{1, func(z, above, x []T, _ []bool) {
		for j, v := range x {
			z[j] = above[j] * v
		}
	}, func(z, x []T, _ []bool) {
		product := T(1)
		for j, v := range x {
			product *= v
			z[j] = product
		}
	}})
	s.scan("CumMax", s.x, scan.CumMax[T], scan.Option{}, scanLoops[T]{lowest, func(z, above, x []T, _ []bool) {
		for j, v := range x {
			z[j] = max(above[j], v)
		}
	}, func(z, x []T, _ []bool) {
		peak := lowest
		for j, v := range x {
			peak = max(peak, v)
			z[j] = peak
		}
	}})
	addScanOptions(s)
	addScanShapes(s)
	addCumMaxIndex(s, lowest)
}

func addScanOptions[T native](s *suite[T]) {
	s.scan("CumSum, Reverse,", s.x, scan.CumSum[T], scan.Reverse(), scanLoops[T]{along: func(z, x []T, _ []bool) {
		var sum T
		for j := len(x) - 1; j >= 0; j-- {
			sum += x[j]
			z[j] = sum
		}
	}})
	s.scan("CumSum, Exclusive,", s.x, scan.CumSum[T], scan.Exclusive(), scanLoops[T]{along: func(z, x []T, _ []bool) {
		var sum T
		for j, v := range x {
			z[j], sum = sum, sum+v
		}
	}})
	s.scan("CumSum, Skip,", s.x, scan.CumSum[T], scan.Skip(s.tenth.dense), scanLoops[T]{0, func(z, above, x []T, marked []bool) {
		for j, v := range x {
			if marked[j] {
				v = 0
			}
			z[j] = above[j] + v
		}
	}, func(z, x []T, marked []bool) {
		var sum T
		for j, v := range x {
			if !marked[j] {
				sum += v
			}
			z[j] = sum
		}
	}})
	s.scan("CumSum, Restart,", s.x, scan.CumSum[T], scan.Restart(s.tenth.dense), scanLoops[T]{0, func(z, above, x []T, marked []bool) {
		for j, v := range x {
			if !marked[j] {
				v += above[j]
			}
			z[j] = v
		}
	}, func(z, x []T, marked []bool) {
		var sum T
		for j, v := range x {
			if marked[j] {
				sum = 0
			}
			sum += v
			z[j] = sum
		}
	}})
}

// addScanShapes takes the elements as one lane, as three, and as lanes of three.
func addScanShapes[T native](s *suite[T]) {
	n := len(s.x.data) / 3 * 3
	z, x := s.dst.data[:n], s.x.data[:n]
	ours := func(axis int, option scan.Option, shape ...int) func() {
		dst, a := mat.Must(mat.New(z, shape...)), mat.Must(mat.New(x, shape...))
		return func() { mat.Must(scan.CumSum(dst, a, axis, option)) }
	}
	s.add("CumSum of one lane", s.dst.take, ours(0, scan.Option{}, n), func() { sumRow(z, x, nil) })
	s.add("CumSum, Reassociate, of one lane", s.dst.take, ours(0, scan.Reassociate(), n), func() { sumRow(z, x, nil) })
	s.add("CumSum down 3 columns", s.dst.take, ours(0, scan.Option{}, n/3, 3), func() {
		copy(z, x[:3])
		for i := 3; i < n; i++ {
			z[i] = z[i-3] + x[i]
		}
	})
	s.add("CumSum along rows of 3", s.dst.take, ours(1, scan.Option{}, n/3, 3), func() {
		for i := 0; i < n; i += 3 {
			sumRow(z[i:i+3], x[i:i+3], nil)
		}
	})
}

func addCumMaxIndex[T native](s *suite[T], lowest T) {
	index := zeros[int64](s.height, s.width)
	result := func() []float64 { return append(s.dst.take(), index.take()...) }
	ours := func(axis int) func() {
		return func() {
			_, _, err := scan.CumMaxIndex(s.dst.dense, index.dense, s.x.dense, axis)
			mat.Must(0, err)
		}
	}
	s.add("CumMaxIndex"+axisNames[0], result, ours(0), func() {
		copy(s.dst.data, rowOf(s, s.x.data, 0))
		for i := 1; i < s.height; i++ {
			z, at, peaks, peaksAt := rowOf(s, s.dst.data, i), rowOf(s, index.data, i), rowOf(s, s.dst.data, i-1), rowOf(s, index.data, i-1)
			for j, v := range rowOf(s, s.x.data, i) {
				if v >= peaks[j] {
					z[j], at[j] = v, int64(i)
				} else {
					z[j], at[j] = peaks[j], peaksAt[j]
				}
			}
		}
	})
	s.add("CumMaxIndex"+axisNames[1], result, ours(1), func() {
		for i := range s.height {
			z, at, peak, peakAt := rowOf(s, s.dst.data, i), rowOf(s, index.data, i), lowest, 0
			for j, v := range rowOf(s, s.x.data, i) {
				if v >= peak {
					peak, peakAt = v, j
				}
				z[j], at[j] = peak, int64(peakAt)
			}
		}
	})
}

func logAddExp[T float](a, b T) T {
	return max(a, b) + T(math.Log1p(math.Exp(-math.Abs(float64(a-b)))))
}

func addFloatScans[T float](s *suite[T]) {
	s.scan("CumSum, SkipNaN,", s.gaps, scan.CumSum[T], scan.SkipNaN(), scanLoops[T]{0, func(z, above, x []T, _ []bool) {
		for j, v := range x {
			if v != v {
				v = 0
			}
			z[j] = above[j] + v
		}
	}, func(z, x []T, _ []bool) {
		var sum T
		for j, v := range x {
			if !math.IsNaN(float64(v)) {
				sum += v
			}
			z[j] = sum
		}
	}})
	s.scan("LogCumSumExp", s.x, scan.LogCumSumExp[T], scan.Option{}, scanLoops[T]{T(math.Inf(-1)), func(z, above, x []T, _ []bool) {
		for j, v := range x {
			z[j] = logAddExp(above[j], v)
		}
	}, func(z, x []T, _ []bool) {
		total := T(math.Inf(-1))
		for j, v := range x {
			total = logAddExp(total, v)
			z[j] = total
		}
	}})
}

func addCounts(s *suite[int64]) {
	ours := func(axis int) func() { return func() { mat.Must(scan.CumCount(s.dst.dense, s.half.dense, axis)) } }
	none := make([]int64, s.width)
	s.add("CumCount"+axisNames[0], s.dst.take, ours(0), func() {
		for i, above := 0, none; i < s.height; i++ {
			z := rowOf(s, s.dst.data, i)
			for j, isSet := range rowOf(s, s.half.flags, i) {
				z[j] = above[j] + one(isSet)
			}
			above = z
		}
	})
	s.add("CumCount"+axisNames[1], s.dst.take, ours(1), func() {
		for i := range s.height {
			z, count := rowOf(s, s.dst.data, i), int64(0)
			for j, isSet := range rowOf(s, s.half.flags, i) {
				count += one(isSet)
				z[j] = count
			}
		}
	})
}
