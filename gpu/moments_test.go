package gpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A thread sums up its run about one element, which must cost no digits, and must not overflow where the statistic does not.
func TestWeightedMomentsOfHardElementsEqualTheHosts(t *testing.T) {
	const steps = 4500
	mean, variance := withParameter(scan.EWMean[float64], gpu.EWMean[float64], ""), withParameter(scan.EWVar[float64], gpu.EWVar[float64], "")
	type hardCase struct {
		twin     seriesTwin[float64]
		elements sampler
		allowed  tolerance
	}
	forCases(newRig(t), map[string]hardCase{
		"a mean of huge ones":        {mean, func(r *rand.Rand) float64 { return math.MaxFloat64 * (2*r.Float64() - 1) }, tolerance{256, math.MaxFloat64}},
		"a mean with spikes":         {mean, normal(9, 1).sprinkled(50, 1e34), tolerance{ulps: 4096}},
		"a mean of equal ones":       {mean, normal(0.1, 0), tolerance{}},
		"a variance of huge squares": {variance, func(r *rand.Rand) float64 { return 8e153 * r.Float64() }, tolerance{4096, 1e307}},
		"a variance with an offset":  {variance, normal(1e9, 1), tolerance{4096, 1}},
		"a variance with spikes":     {variance, normal(9, 1).sprinkled(50, 1e34), tolerance{16384, 1}},
		"a variance of equal ones":   {variance, normal(0.1, 0), tolerance{}},
	}, func(r *rig, c hardCase) {
		for _, gaps := range []int{3, 100 * steps} {
			a := twinsOf[float64](r, c.elements.sprinkled(gaps, math.NaN()), dense, steps)
			for _, alpha := range []float64{1, 0.9, 0.1, 1e-6} {
				for _, weighting := range []scan.Option{{}, scan.Recursive()} {
					if r.thinnedOut(4) {
						continue
					}
					s := seriesArguments{fraction: alpha, options: []scan.Option{scan.SkipNaN(), weighting}}
					got, want := mat.Must(c.twin.device(nil, a.device, nil, s)), mat.Must(c.twin.host(a.host, nil, s))
					wantWithin(r, fmt.Sprint("gaps at one in ", gaps, ", alpha ", alpha), got, want, c.allowed)
				}
			}
		}
	})
}
