package main

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// window is the length of the rolling rows.
const window = 20

// addRolling adds a row whose loop goes through each window, since one that subtracts what leaves is spoilt by a spike.
func addRolling[T float](s *suite[T], name string, f func(*mat.Dense[T], mat.Matrix[T], int, int, ...scan.Option) (*mat.Dense[T], error), statistic func([]T) T) {
	whole := func() []float64 { return slices.DeleteFunc(s.dst.take(), math.IsNaN) }
	s.add(name+axisNames[1], whole, func() { mat.Must(f(s.dst.dense, s.x.dense, 1, window)) }, func() {
		for i := range s.height {
			z, x := rowOf(s, s.dst.data, i), rowOf(s, s.x.data, i)
			for j := range z {
				z[j] = T(math.NaN())
				if j+1 >= window {
					z[j] = statistic(x[j+1-window : j+1])
				}
			}
		}
	})
}

func meanOf[T float](x []T) T {
	var sum float64
	for _, v := range x {
		sum += float64(v)
	}
	return T(sum / float64(len(x)))
}

func addSeries[T float](s *suite[T]) {
	addRolling(s, "RollingMean", scan.RollingMean[T], meanOf)
	addRolling(s, "RollingMax", scan.RollingMax[T], slices.Max)
	addRolling(s, "RollingStd", scan.RollingStd[T], func(x []T) T {
		mean, squares := float64(meanOf(x)), 0.0
		for _, v := range x {
			squares += (float64(v) - mean) * (float64(v) - mean)
		}
		return T(math.Sqrt(squares / float64(len(x)-1)))
	})
}
