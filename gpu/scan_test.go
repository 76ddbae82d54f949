package gpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

type scanCase struct {
	shape []int
	axis  int
}

func (c scanCase) steps() int { return c.shape[c.axis] }

// scanCases reach every plan.
var scanCases = map[string]scanCase{
	"one long lane":       {[]int{70_001}, 0},
	"few long rows":       {[]int{3, 20_000}, 1},
	"a block to a row":    {[]int{9, 2040}, 1},
	"a warp to a row":     {[]int{50, 500}, 1},
	"short rows":          {[]int{1500, 7}, 1},
	"rows of a pack":      {[]int{2100, 4}, 1},
	"rows of two runs":    {[]int{150, 64}, 1},
	"a few runs across":   {[]int{64, 70}, 0},
	"tall and narrow":     {[]int{15_001, 3}, 0},
	"tall and wide":       {[]int{700, 136}, 0},
	"a thread to a lane":  {[]int{5, 2001}, 0},
	"a middle axis":       {[]int{3, 1100, 2, 10}, 1},
	"an axis of length 1": {[]int{300, 1, 3}, 1},
}

// An optionSet has a bit for each option that a scan is given.
type optionSet int

const (
	withReverse optionSet = 1 << iota
	withExclusive
	withSkipNaN
	withSkip
	withRestart
	withFrom
	optionSets
)

func optionsOf[T mat.Element](r *rig, set optionSet, s sampler, c scanCase) (host, device []scan.Option) {
	add := func(option optionSet, onHost, onDevice scan.Option) {
		if set&option != 0 {
			host, device = append(host, onHost), append(device, onDevice)
		}
	}
	add(withReverse, scan.Reverse(), scan.Reverse())
	add(withExclusive, scan.Exclusive(), scan.Exclusive())
	add(withSkipNaN, scan.SkipNaN(), scan.SkipNaN())

	maskShapes := [][]int{c.shape, c.shape, {c.steps()}}
	skip := r.marks(3, maskShapes[r.IntN(3)]...)
	add(withSkip, scan.Skip(skip.host), gpu.Skip(skip.device))
	// Segments are shorter than a run, about a team of runs, or several tiles.
	restart := r.marks([]int{9, 300, c.steps()/3 + 1}[r.IntN(3)], maskShapes[r.IntN(3)]...)
	add(withRestart, scan.Restart(restart.host), gpu.Restart(restart.device))
	if from := twinsOf[T](r, s, r.anyPlacement(), layout.WithLength(c.shape, c.axis, 1)...); r.IntN(3) > 0 {
		add(withFrom, scan.From(from.host), gpu.From(from.device))
	} else {
		add(withFrom, scan.FromScalar(-1), scan.FromScalar(-1))
	}
	return host, device
}

// A scanCheck holds one scan to the host's.
type scanCheck func(r *rig, c scanCase, set optionSet, p placement)

// valueScan draws from the sampler that s gives for the length of a lane. The
// results must have the same bits, or be within ulps if that is not 0.
func valueScan[T mat.Element](
	host func(*mat.Dense[T], mat.Matrix[T], int, ...scan.Option) (*mat.Dense[T], error),
	device func(dst, a *gpu.Dense[T], axis int, opts ...scan.Option) (*gpu.Dense[T], error),
	s func(steps int) sampler, ulps float64,
) scanCheck {
	return func(r *rig, c scanCase, set optionSet, p placement) {
		a := twinsOf[T](r, s(c.steps()), p, c.shape...)
		dst := a
		if r.IntN(3) > 0 {
			dst = twinsOf[T](r, wholeNumbers(9, 9), p*r.anyPlacement()%placements, c.shape...)
		}
		onHost, onDevice := optionsOf[T](r, set, s(2), c)
		mat.Must(host(dst.host, a.host, c.axis, onHost...))
		mat.Must(device(dst.device, a.device, c.axis, onDevice...))
		if what := fmt.Sprintf("options %06b, placed %d", set, p); ulps == 0 {
			dst.agree(r, what)
		} else {
			dst.agreeWithin(r, what, tolerance{ulps: ulps, scale: 1})
		}
	}
}

func indexScan[T mat.Element](
	host func(*mat.Dense[T], *mat.Dense[int64], mat.Matrix[T], int, ...scan.Option) (*mat.Dense[T], *mat.Dense[int64], error),
	device func(*gpu.Dense[T], *gpu.Dense[int64], *gpu.Dense[T], int, ...scan.Option) (*gpu.Dense[T], *gpu.Dense[int64], error),
) scanCheck {
	return func(r *rig, c scanCase, set optionSet, p placement) {
		a, index := twinsOf[T](r, extremeSteps(c.steps()), p, c.shape...), twinsOf[int64](r, wholeNumbers(9, 9), p*r.anyPlacement()%placements, c.shape...)
		onHost, onDevice := optionsOf[T](r, set, extremeSteps(2), c)
		want, _, hostErr := host(nil, index.host, a.host, c.axis, onHost...)
		got, _, err := device(nil, index.device, a.device, c.axis, onDevice...)
		if err != nil || hostErr != nil {
			r.Fatal(err, hostErr)
		}
		what := fmt.Sprintf("options %06b, placed %d", set, p)
		wantSameArray(r, what, got, want)
		index.agree(r, what)
	}
}

func countScan(r *rig, c scanCase, set optionSet, p placement) {
	m, dst := r.marks(2, c.shape...), twinsOf[int64](r, wholeNumbers(9, 9), p, c.shape...)
	onHost, onDevice := optionsOf[int64](r, set, nil, c)
	mat.Must(scan.CumCount(dst.host, m.host, c.axis, onHost...))
	mat.Must(gpu.CumCount(dst.device, m.device, c.axis, onDevice...))
	dst.agree(r, fmt.Sprintf("options %06b, placed %d", set, p))
}

// Sums of these, and products of factorSteps, are exact, so their order cannot show.
func termSteps(steps int) sampler {
	return wholeNumbers(-9, 9).sprinkled(3, negativeZero).sprinkled(2*steps, math.NaN())
}

func factorSteps(steps int) sampler {
	return wholeNumbers(1, 1).sprinkled(3, -1).sprinkled(steps/20+1, 2, 0.5).sprinkled(2*steps, math.NaN())
}

// extremeSteps sets new records, and ties them, all along a lane.
func extremeSteps(steps int) sampler {
	return wholeNumbers(-steps/4, steps/4).sprinkled(9, 0, negativeZero).sprinkled(2*steps, math.NaN(), math.NaN(), math.Inf(1), math.Inf(-1))
}

func logSteps(steps int) sampler {
	return sampler((*rand.Rand).NormFloat64).sprinkled(9, math.Inf(-1), -800).sprinkled(2*steps, math.NaN(), math.Inf(1), 800)
}

type namedScan struct {
	name  string
	check scanCheck
}

func scansOf[T mat.Element](more ...namedScan) []namedScan {
	factors := factorSteps
	if elem.KindOf[T]().IsInt() {
		factors = func(int) sampler { return oddNumbers }
	}
	return append(more,
		namedScan{"CumSum", valueScan(scan.CumSum[T], gpu.CumSum[T], termSteps, 0)},
		namedScan{"CumProd", valueScan(scan.CumProd[T], gpu.CumProd[T], factors, 0)},
		namedScan{"CumMax", valueScan(scan.CumMax[T], gpu.CumMax[T], extremeSteps, 0)},
		namedScan{"CumMin", valueScan(scan.CumMin[T], gpu.CumMin[T], extremeSteps, 0)},
		namedScan{"CumMaxIndex", indexScan(scan.CumMaxIndex[T], gpu.CumMaxIndex[T])},
		namedScan{"CumMinIndex", indexScan(scan.CumMinIndex[T], gpu.CumMinIndex[T])})
}

func floatScansOf[T mat.Float]() []namedScan {
	// In float64 the host's own rounding error grows with the length of a lane.
	ulps := 16.0
	if elem.KindOf[T]() == elem.Float64 {
		ulps = 256
	}
	return scansOf[T](namedScan{"LogCumSumExp", valueScan(scan.LogCumSumExp[T], gpu.LogCumSumExp[T], logSteps, ulps)})
}

func TestScansEqualTheHosts(t *testing.T) {
	each := func(scans []namedScan) func(*rig) {
		return func(r *rig) {
			for _, s := range scans {
				r.try(s.name, func(r *rig) {
					forCases(r, scanCases, func(r *rig, c scanCase) {
						if r.thinnedOut(12) {
							return
						}
						set := optionSet(r.IntN(int(optionSets)))
						s.check(r, c, set, dense)
						s.check(r, c, optionSets-1-set, r.anyPlacement())
					})
				})
			}
		}
	}
	forTypes(t, elem.Float64, each(floatScansOf[float64]()), each(floatScansOf[float32]()), each(floatScansOf[mat.Float16]()),
		each(floatScansOf[mat.BFloat16]()), each(scansOf[int32]()), each(scansOf[int64](namedScan{"CumCount", countScan})))
}

var typicalScans = []namedScan{
	{"CumSum", valueScan(scan.CumSum[float64], gpu.CumSum[float64], termSteps, 0)},
	{"CumMaxIndex", indexScan(scan.CumMaxIndex[float32], gpu.CumMaxIndex[float32])},
}

func TestScansTakeEverySetOfOptions(t *testing.T) {
	r := newRig(t)
	cases := map[string]scanCase{"look-back": {[]int{17_001}, 0}, "rows": {[]int{12, 600}, 1}, "across": {[]int{800, 20}, 0}}
	for _, s := range typicalScans {
		r.try(s.name, func(r *rig) {
			forCases(r, cases, func(r *rig, c scanCase) {
				for set := range optionSets {
					if !r.thinnedOut(6) {
						s.check(r, c, set, dense)
					}
				}
			})
		})
	}
}
