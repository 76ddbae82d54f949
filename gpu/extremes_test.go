package gpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
	"github.com/cumulus/cumulus/scan"
)

// forLanesOf lays a series out as short and long rows and columns.
func forLanesOf[T mat.Float](r *rig, series func(step int) float64, f func(what string, a twins[T], axis int)) {
	for _, steps := range []int{2, 8, 754, 40_000} {
		next := 0
		rows := sampleOf[T](r, func(*rand.Rand) float64 {
			next++
			return series((next - 1) % steps)
		}, []int{3, steps})
		f(fmt.Sprint("rows of ", steps), uploaded(r, rows), 1)
		f(fmt.Sprint("columns of ", steps), uploaded(r, mat.Must(mat.Copy(nil, mat.Must(rows.Transpose())))), 0)
	}
}

func cycle(values ...float64) func(int) float64 {
	return func(step int) float64 { return values[step%len(values)] }
}

func TestProductsKeepTheirExponentApart(t *testing.T) {
	forTypes(t, elem.Float64, extremeProducts[float64](0x1p1000, 0x1p-1074), extremeProducts[float32](0x1p120, 0x1p-149))
}

// The factors are powers of two or follow a zero, so the host's products are exact.
func extremeProducts[T mat.Float](large, least float64) func(*rig) {
	return func(r *rig) {
		forCases(r, map[string]func(int) float64{
			"a zero and then large factors": func(step int) float64 { return float64(min(step, 1)) * large },
			"a zero and then ordinary ones": func(step int) float64 { return float64(step) },
			"small factors that cancel":     cycle(2, -0.5),
			"large factors that cancel":     cycle(1/large, large, large, 1/large),
			"subnormal factors":             cycle(large, least, 1/(large*least)),
			"an infinity":                   cycle(1, 2, 0.5, math.Inf(1)),
			"an overflow":                   cycle(large),
			"an underflow":                  cycle(0.5),
		}, func(r *rig, series func(int) float64) {
			forLanesOf(r, series, func(what string, a twins[T], axis int) {
				wantSameArray(r, "Prod of "+what, mat.Must(gpu.Prod(nil, a.device, axis)), mat.Must(mat.Prod(nil, a.host, axis)))
				wantSameArray(r, "CumProd of "+what, mat.Must(gpu.CumProd(nil, a.device, axis)), mat.Must(scan.CumProd(nil, a.host, axis)))
			})
		})
	}
}

func TestMeansOfFiniteNumbersAreFinite(t *testing.T) {
	forCases(newRig(t), map[string]func(int) float64{
		"large": cycle(1e308, 3e307), "the largest": cycle(-math.MaxFloat64), "with gaps": cycle(1e308, math.NaN()),
		"tiny": cycle(5e-324), "an infinity": cycle(1e308, math.Inf(-1)),
	}, func(r *rig, series func(int) float64) {
		forLanesOf(r, series, func(what string, a twins[float64], axis int) {
			allowed := tolerance{ulps: 64}
			wantWithin(r, "Mean of "+what, mat.Must(gpu.Mean(nil, a.device, axis)), mat.Must(mat.Mean(nil, a.host, axis)), allowed)
			wantWithin(r, "NaNMean of "+what, mat.Must(gpu.NaNMean(nil, a.device, axis)), mat.Must(mat.NaNMean(nil, a.host, axis)), allowed)
		})
	})
}

func TestNormsTakeSquaresThatLeaveFloat64(t *testing.T) {
	forCases(newRig(t), map[string]func(int) float64{
		"large": cycle(1e200, -3e200), "small": cycle(1e-200, -3e-200), "the largest": cycle(math.MaxFloat64, -math.MaxFloat64),
		"subnormal": cycle(0x1p-1070, 0), "constant": cycle(1.44e242), "zeros": cycle(0),
		"growing": func(step int) float64 { return math.Ldexp(1, min(step, 2000)-1000) },
	}, func(r *rig, series func(int) float64) {
		forLanesOf(r, series, func(what string, a twins[float64], axis int) {
			if axis == 0 {
				a.host, a.device = mat.Must(a.host.Transpose()), mat.Must(a.device.Transpose())
			}
			for _, eps := range []float64{0, 1e-5} {
				what, allowed := fmt.Sprint(what, " with eps ", eps), tolerance{ulps: 64}
				wantWithin(r, "RMSNorm of "+what, mat.Must(gpu.RMSNorm(nil, a.device, nil, eps)), mat.Must(nn.RMSNorm(nil, a.host, nil, eps)), allowed)
				wantWithin(r, "LayerNorm of "+what, mat.Must(gpu.LayerNorm(nil, a.device, nil, nil, eps)), mat.Must(nn.LayerNorm(nil, a.host, nil, nil, eps)), allowed)
			}
		})
	})
}

func TestTinyTermsSurviveBesideOne(t *testing.T) {
	forTypes(t, elem.Float64, tinyTerms[float64], tinyTerms[float32])
}

func tinyTerms[T float64 | float32](r *rig) {
	a, allowed := uploaded(r, mat.Vector([]T{0, -40})), tolerance{ulps: 16}
	wantWithin(r, "LogSoftmax", mat.Must(gpu.LogSoftmax(nil, a.device, 0)), mat.Must(nn.LogSoftmax(nil, a.host, 0)), allowed)
	wantWithin(r, "LogCumSumExp", mat.Must(gpu.LogCumSumExp(nil, a.device, 0)), mat.Must(scan.LogCumSumExp(nil, a.host, 0)), allowed)
}
