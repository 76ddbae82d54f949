package gpu_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

func TestLeadingNegativeZerosSurviveManyTiles(t *testing.T) {
	zeros := func(steps int) sampler {
		return always(negativeZero).sprinkled(steps, 0)
	}
	forCases(newRig(t), scanCases, func(r *rig, c scanCase) {
		for _, set := range []optionSet{0, withExclusive | withFrom, withRestart} {
			if !r.thinnedOut(3) {
				valueScan(scan.CumSum[float64], gpu.CumSum[float64], zeros, 0)(r, c, set, dense)
			}
		}
	})
}

func TestFloatScansHaveTheSameBitsUnderEveryOrder(t *testing.T) {
	forCases(newRig(t), scanCases, func(r *rig, c scanCase) {
		if r.thinnedOut(3) {
			return
		}
		a := twinsOf[float64](r, normal(1, 0.001), dense, c.shape...)
		for name, op := range map[string]struct {
			host   func(*mat.Dense[float64], mat.Matrix[float64], int, ...scan.Option) (*mat.Dense[float64], error)
			device func(dst, a *gpu.Dense[float64], axis int, opts ...scan.Option) (*gpu.Dense[float64], error)
		}{
			"CumSum":       {scan.CumSum[float64], gpu.CumSum[float64]},
			"CumProd":      {scan.CumProd[float64], gpu.CumProd[float64]},
			"LogCumSumExp": {scan.LogCumSumExp[float64], gpu.LogCumSumExp[float64]},
		} {
			first := mat.Must(op.device(nil, a.device, c.axis))
			wantWithin(r, name, first, mat.Must(op.host(nil, a.host, c.axis)), tolerance{ulps: 16 * math.Sqrt(float64(c.steps())), scale: 1})
			want := mat.Must(first.Download(nil))
			for seed := range int64(4) {
				cudatest.Seed(seed)
				wantSameArray(r, name, mat.Must(op.device(nil, a.device, c.axis)), want)
			}
		}
	})
}

func TestSumsOfNonNegativeNumbersNeverStepDown(t *testing.T) {
	// A step of 0 hides nothing, so any two orders of addition that meet would show.
	mostlyZero := func(r *rand.Rand) float64 { return r.Float64() * float64(r.IntN(4)/3) }
	cases := map[string]scanCase{"hundreds of tiles": {[]int{1_200_000}, 0}}
	if testing.Short() {
		clear(cases)
	}
	for _, cases := range []map[string]scanCase{cases, scanCases} {
		forCases(newRig(t), cases, func(r *rig, c scanCase) {
			a, n := twinsOf[float64](r, mostlyZero, dense, c.shape...), c.steps()
			for _, reverse := range []bool{false, true} {
				opts, falls := []scan.Option{scan.FromScalar(0.1)}, gpu.Greater[float64]
				if reverse {
					opts, falls = []scan.Option{scan.Reverse(), scan.Exclusive()}, gpu.Less[float64]
				}
				sums := mat.Must(gpu.CumSum(nil, a.device, c.axis, opts...))
				fell := mat.Must(falls(nil, mat.Must(sums.Slice(c.axis, 0, n-1)), mat.Must(sums.Slice(c.axis, 1, n))))
				if count := mat.Must(fell.Count()); count != 0 {
					r.Errorf("with reverse %v, the sum steps down %d times", reverse, count)
				}
			}
		})
	}
}

type deviceScan[T mat.Element] func(dst, a *gpu.Dense[T], axis int, opts ...scan.Option) (*gpu.Dense[T], error)

// countSteps returns at how many places the relation of an output to the one before it holds, among those that m marks.
func countSteps[T mat.Element](outputs *gpu.Dense[T], c scanCase, relation func(*gpu.Mask, *gpu.Dense[T], *gpu.Dense[T]) (*gpu.Mask, error), m *gpu.Mask) int {
	n := c.steps()
	holds := mat.Must(relation(nil, mat.Must(outputs.Slice(c.axis, 1, n)), mat.Must(outputs.Slice(c.axis, 0, n-1))))
	return mat.Must(mat.Must(gpu.And(nil, holds, m)).Count())
}

func TestNeutralElementsRepeatTheLastOutput(t *testing.T) {
	forTypes(t, elem.Float64, neutralElementsRepeat[float64], neutralElementsRepeat[float32])
}

func neutralElementsRepeat[T mat.Float](r *rig) {
	type rule struct {
		scan    deviceScan[T]
		neutral float64
		others  sampler
	}
	signed := func(r *rand.Rand) float64 { return math.Copysign(math.Exp(r.NormFloat64()/50), r.Float64()-0.1) }
	forCases(r, map[string]rule{
		// Large terms that cancel leave rounding errors that float32 can see.
		"CumSum": {gpu.CumSum[T], 0, normal(0, 1).sprinkled(3, 1e9, -1e9)}, "CumProd": {gpu.CumProd[T], 1, signed},
		"LogCumSumExp": {gpu.LogCumSumExp[T], math.Inf(-1), normal(0, 3)},
	}, func(r *rig, rule rule) {
		forCases(r, scanCases, func(r *rig, c scanCase) {
			if r.thinnedOut(4) {
				return
			}
			// In the sparse form, whole runs and warps have nothing else.
			period := []int{2, 2, 200}[r.IntN(3)]
			a := twinsOf[T](r, func(random *rand.Rand) float64 {
				if random.IntN(period) == 0 {
					return rule.others(random)
				}
				return rule.neutral
			}, dense, c.shape...).device
			neutral, skip := mat.Must(gpu.EqualScalar(nil, a, rule.neutral)), r.marks(3, c.shape...).device
			for _, form := range []struct {
				options []scan.Option
				idle    *gpu.Mask
				lag     int // from the element to the first of the two outputs
			}{
				{nil, neutral, 1},
				{[]scan.Option{gpu.Skip(skip)}, mat.Must(gpu.Or(nil, neutral, skip)), 1},
				{[]scan.Option{scan.Exclusive()}, neutral, 0},
				{[]scan.Option{scan.Reverse(), scan.FromScalar(0.3)}, neutral, 0},
			} {
				idle := mat.Must(gpu.Slice(nil, form.idle, c.axis, form.lag, c.steps()-1+form.lag))
				if moves := countSteps(mat.Must(rule.scan(nil, a, c.axis, form.options...)), c, gpu.NotEqual[T], idle); moves != 0 {
					r.Errorf("with %d options and a lag of %d, the output moves %d times", len(form.options), form.lag, moves)
				}
			}
		})
	})
}

func TestProductsOfGrowingFactorsNeverStepDown(t *testing.T) {
	barelyAboveOne := func(r *rand.Rand) float64 { return 1 + math.Ldexp(r.Float64(), -10-r.IntN(50)) }
	forCases(newRig(t), scanCases, func(r *rig, c scanCase) {
		products := mat.Must(gpu.CumProd(nil, twinsOf[float64](r, barelyAboveOne, dense, c.shape...).device, c.axis, scan.FromScalar(0.7)))
		if falls := countSteps(products, c, gpu.Less[float64], mat.Must(gpu.OnesMask(r.device))); falls != 0 {
			r.Errorf("the product steps down %d times", falls)
		}
	})
}

func TestLookBackGoesFar(t *testing.T) {
	r := newRig(t)
	r.skipIfShort()
	cudatest.KeepResident(t, 400)
	forCases(r, map[string]scanCase{"one lane": {[]int{1_300_000}, 0}, "across": {[]int{150_000, 8}, 0}}, func(r *rig, c scanCase) {
		typicalScans[0].check(r, c, withSkipNaN|withFrom, dense)

		a := twinsOf[float64](r, normal(0, 1), dense, c.shape...).device
		crowded := mat.Must(mat.Must(gpu.CumSum(nil, a, c.axis)).Download(nil))
		cudatest.KeepResident(r.T, 1)
		wantSameArray(r, "one block at a time", mat.Must(gpu.CumSum(nil, a, c.axis)), crowded)
	})
}
