package nn_test

import (
	"math"
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

// eachLayout calls check with f's result for a lane that stands last among tame
// ones: as rows and as columns, few and many. F works along the last axis.
func eachLayout[T mat.Float](lane []float64, f func(a *mat.Dense[T]) (*mat.Dense[T], error), check func(tame, got []T)) {
	n := len(lane)
	for _, count := range []int{2, 19} {
		rows := mat.Must(mat.New(kit.Tabulate([]int{count * n}, func(k int) T {
			if k/n == count-1 {
				return kit.FromFloat[T](lane[k%n])
			}
			return kit.FromFloat[T](float64(k % n % 3))
		}).Data, count, n))
		for _, a := range []*mat.Dense[T]{rows, mat.Must(mat.Must(rows.Transpose()).Clone().Transpose())} {
			all := mat.Must(f(a)).Data()
			check(all[:n], all[(count-1)*n:])
		}
	}
}

func isNear[T mat.Float](got T, want, tolerance float64) bool {
	return math.Abs(kit.Float(got)-want) <= tolerance*math.Abs(want)
}

func TestLogSoftmaxKeepsAConfidentClass(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		testConfidentClass[float64](t, 40, 1e-14)
		testConfidentClass[float32](t, 20, 1e-6)
		testConfidentClass[mat.BFloat16](t, 20, 1e-2)
	})
}

func testConfidentClass[T mat.Float](t *testing.T, lead, tolerance float64) {
	logSoftmax := func(a *mat.Dense[T]) (*mat.Dense[T], error) { return nn.LogSoftmax(nil, a, -1) }
	for _, others := range []int{1, 16, 40, 20_000} {
		for _, leaders := range []int{1, 2} {
			lane := append(make([]float64, others), slices.Repeat([]float64{lead}, leaders)...)
			want := -math.Log1p(float64(leaders-1) + float64(others)*math.Exp(-lead))
			eachLayout(lane, logSoftmax, func(_, got []T) {
				if !isNear(got[others], want, 3*tolerance) || !isNear(got[0], want-lead, tolerance) {
					t.Errorf("%d of %v after %d zeros give %v and %v, want %v", leaders, lead, others, got[others], got[0], want)
				}
			})
		}
	}
}

func TestNormsRescaleSquaresThatLeaveFloat64(t *testing.T) {
	type floats = *mat.Dense[float64]
	kit.Paths(t, func(t *testing.T) {
		for name, f := range map[string]func(a floats, eps float64) (floats, error){
			"RMSNorm":   func(a floats, eps float64) (floats, error) { return nn.RMSNorm(nil, a, nil, eps) },
			"LayerNorm": func(a floats, eps float64) (floats, error) { return nn.LayerNorm(nil, a, nil, nil, eps) },
		} {
			for _, c := range []struct{ size, eps, want float64 }{
				{1e200, 0, 1}, {1e200, 1e-5, 1}, {math.MaxFloat64, 0, 1}, {0x1p512, 0x1p1023, math.Sqrt(2.0 / 3)},
				{1e-200, 0, 1}, {1e-160, 0, 1}, {5e-324, 0, 1}, {0x1p-530, 0x3p-1060, 0.5}, {1e-200, 1e-4, 1e-198},
			} {
				for _, pairs := range []int{4, 25, 9000} {
					norm, unchanged := func(a floats) (floats, error) { return f(a, c.eps) }, [][]float64{}
					eachLayout(slices.Repeat([]float64{1, -1}, pairs), norm, func(tame, _ []float64) { unchanged = append(unchanged, tame) })
					eachLayout(slices.Repeat([]float64{c.size, -c.size}, pairs), norm, func(tame, got []float64) {
						if !isNear(got[0], c.want, 3e-14) || !isNear(got[2*pairs-1], -c.want, 3e-14) || !slices.Equal(tame, unchanged[0]) {
							t.Errorf("%s of %d pairs of ±%v with eps %v gives %v, want %v and its neighbour unchanged", name, pairs, c.size, c.eps, got[0], c.want)
						}
						unchanged = unchanged[1:]
					})
				}
			}
		}
	})
}

func TestLayerNormOfAConstantLaneIsZero(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		for _, value := range []float64{0.1, 1.44e142, -1e308, 1e-300} {
			for _, eps := range []float64{1e-5, 1e-300} {
				norm := func(a *mat.Dense[float64]) (*mat.Dense[float64], error) { return nn.LayerNorm(nil, a, nil, nil, eps) }
				eachLayout(slices.Repeat([]float64{value}, 753), norm, func(_, got []float64) {
					if slices.Min(got) != 0 || slices.Max(got) != 0 {
						t.Errorf("%v with eps %v gives %v", value, eps, got[0])
					}
				})
			}
		}
	})
}

func TestLongLanesAreSummedAccuratelyOnAnyAxis(t *testing.T) {
	n := 400_000
	if testing.Short() {
		n /= 10
	}
	kit.Paths(t, func(t *testing.T) {
		lane := append(slices.Repeat([]float64{-1.2}, n), 0)
		want := 1 / (1 + float64(n)*math.Exp(-1.2))
		eachLayout(lane, func(a *mat.Dense[float64]) (*mat.Dense[float64], error) { return nn.Softmax(nil, a, -1) }, func(_, got []float64) {
			if !isNear(got[n], want, 128*0x1p-53) {
				t.Errorf("got %v, want %v", got[n], want)
			}
		})
	})
}
