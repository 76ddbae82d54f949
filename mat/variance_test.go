package mat_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/internal/oracle"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func TestVariancesKeepTheirDigitsAndTheirRange(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		for _, shape := range [][2]int{{100, 1}, {40_000, 1}, {3000, 3}, {1500, 21}} {
			for _, isTurned := range []bool{false, true} {
				oracle.CheckVariances(t, shape[0], shape[1], func(table []float64) (variances, deviations []float64) {
					a, axis := mat.Must(mat.New(table, shape[:]...)), 0
					if isTurned {
						a, axis = mat.Must(a.Transpose()).Clone(), 1
					}
					variance := mat.Var[float64]
					if slices.ContainsFunc(table, math.IsNaN) {
						variance = mat.NaNVar[float64]
					}
					return mat.Must(variance(nil, a, axis)).Data(), mat.Must(mat.NaNStd(nil, a, axis)).Data()
				})
			}
		}
	})
}

func BenchmarkVariances(b *testing.B) {
	for _, shape := range [][]int{{200, 200}, {4000, 1000}, {1_000_000, 3}, {3, 1_000_000}} {
		a := mat.Must(mat.Must(mat.Linspace[float64](0, 1, shape[0]*shape[1])).Reshape(shape...))
		for axis := range shape {
			dst := mat.Must(mat.Mean(nil, a, axis))
			for name, f := range map[string]func(*mat.Dense[float64], mat.Matrix[float64], ...int) (*mat.Dense[float64], error){"Var": mat.Var[float64], "NaNStd": mat.NaNStd[float64]} {
				b.Run(fmt.Sprint(name, shape, "/axis=", axis), func(b *testing.B) {
					b.SetBytes(8 * int64(a.Len()))
					for b.Loop() {
						mat.Must(f(dst, a, axis))
					}
				})
			}
		}
	}
}
