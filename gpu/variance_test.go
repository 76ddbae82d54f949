package gpu_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/oracle"
	"github.com/cumulus/cumulus/mat"
)

func TestVariancesAgreeWithTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, variances[float64], variances[float32], variances[mat.Float16], variances[mat.BFloat16])
}

func variances[T mat.Float](r *rig) {
	ops := []struct {
		host   func(*mat.Dense[T], mat.Matrix[T], ...int) (*mat.Dense[T], error)
		device func(dst, a *gpu.Dense[T], axes ...int) (*gpu.Dense[T], error)
	}{
		{mat.Var[T], gpu.Var[T]}, {mat.Std[T], gpu.Std[T]}, {mat.PopVar[T], gpu.PopVar[T]}, {mat.PopStd[T], gpu.PopStd[T]},
		{mat.NaNVar[T], gpu.NaNVar[T]}, {mat.NaNStd[T], gpu.NaNStd[T]}, {mat.NaNPopVar[T], gpu.NaNPopVar[T]}, {mat.NaNPopStd[T], gpu.NaNPopStd[T]},
	}
	allowed := tolerance{ulps: map[bool]float64{false: 1, true: 64}[elem.KindOf[T]() == elem.Float64]}
	for _, shape := range [][]int{{0, 3}, {1, 5}, {300, 4}, {37, 3, 64}, {2, 40_000}} {
		for _, s := range []sampler{always(0.1), normal(100, 3), normal(100, 3).sprinkled(2, math.NaN()), normal(0, 1).sprinkled(99, math.NaN(), math.Inf(1))} {
			a := twinsOf[T](r, s, r.anyPlacement(), shape...)
			for i, op := range ops {
				if axes := [][]int{{}, {0}, {-1}, {0, -1}}[r.IntN(4)]; !r.thinnedOut(4) {
					wantWithin(r, fmt.Sprint("form ", i, " over ", axes), mat.Must(op.device(nil, a.device, axes...)), mat.Must(op.host(nil, a.host, axes...)), allowed)
				}
			}
		}
	}
}

func TestVariancesKeepTheirDigitsAndTheirRange(t *testing.T) {
	r := newRig(t)
	for _, shape := range [][2]int{{100, 1}, {40_000, 1}, {1500, 21}} {
		oracle.CheckVariances(t, shape[0], shape[1], func(table []float64) (variances, deviations []float64) {
			a := uploaded(r, mat.Must(mat.New(table, shape[:]...))).device
			return mat.Must(mat.Must(gpu.NaNVar(nil, a, 0)).Download(nil)).Data(), mat.Must(mat.Must(gpu.NaNStd(nil, a, 0)).Download(nil)).Data()
		})
	}
}
