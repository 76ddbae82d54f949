package gpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mat"
)

type foldCase struct{ shape, axes []int }

var foldCases = []foldCase{
	{[]int{}, nil},
	{[]int{100_003}, []int{0}},
	{[]int{3, 40_001}, []int{1}},
	{[]int{30_001, 3}, []int{0}},
	{[]int{3001, 5}, []int{1}},
	{[]int{700, 130}, []int{0}},
	{[]int{130, 300}, []int{-1}},
	{[]int{40, 7, 300}, []int{0, 2}},
	{[]int{6, 50, 9}, []int{1}},
	{[]int{33, 65, 17}, nil},
}

type foldTwins[T mat.Element] map[string]struct {
	host   func(dst *mat.Dense[T], a mat.Matrix[T], axes ...int) (*mat.Dense[T], error)
	device func(dst, a *gpu.Dense[T], axes ...int) (*gpu.Dense[T], error)
}

// check draws from the sampler that s gives for the length of a lane.
func (ops foldTwins[T]) check(r *rig, s func(laneLen int) sampler) {
	for _, c := range foldCases {
		shape := new(layout.Check).Reduce(c.shape, c.axes)
		a := twinsOf[T](r, s(layout.Len(c.shape)/layout.Len(shape)), r.anyPlacement(), c.shape...)
		dst := twinsOf[T](r, nil, r.anyPlacement(), shape...)
		for name, op := range ops {
			mat.Must(op.host(dst.host, a.host, c.axes...))
			mat.Must(op.device(dst.device, a.device, c.axes...))
			dst.agree(r, fmt.Sprint(name, c))
		}
	}
}

// withTies has many equal extremes, and a NaN in about half of the lanes.
func withTies(laneLen int) sampler {
	return wholeNumbers(-200, 200).sprinkled(2*laneLen, math.NaN())
}

func bothZeros(laneLen int) sampler { return wholeNumbers(0, 0).sprinkled(laneLen+1, negativeZero) }

func TestFloatReductionsEqualTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, floatFolds[float64], floatFolds[float32], floatFolds[mat.Float16], floatFolds[mat.BFloat16])
}

func floatFolds[T mat.Float](r *rig) {
	extremes := foldTwins[T]{"Max": {mat.Max[T], gpu.Max[T]}, "Min": {mat.Min[T], gpu.Min[T]}}
	extremes.check(r, withTies)
	extremes.check(r, bothZeros)

	exactly := func(f func(*mat.Dense[int64], mat.Matrix[int64], ...int) (*mat.Dense[int64], error)) func(*mat.Dense[T], mat.Matrix[T], ...int) (*mat.Dense[T], error) {
		return func(dst *mat.Dense[T], a mat.Matrix[T], axes ...int) (*mat.Dense[T], error) {
			return mat.Copy(dst, viaInt64(twins[T]{host: a.(*mat.Dense[T])}, func(a *mat.Dense[int64]) (*mat.Dense[int64], error) { return f(nil, a, axes...) }))
		}
	}
	foldTwins[T]{"Sum": {exactly(intmat.Sum), gpu.Sum[T]}}.check(r, func(int) sampler { return wholeNumbers(-200, 200) })
	foldTwins[T]{"Prod": {exactly(intmat.Prod), gpu.Prod[T]}}.check(r, func(laneLen int) sampler {
		return wholeNumbers(1, 1).sprinkled(laneLen/8+1, -1, 2, 3)
	})
}

func TestIntegerReductionsEqualTheHosts(t *testing.T) {
	forTypes(t, elem.Int32, integerFolds[int32], integerFolds[int64])
}

func integerFolds[T mat.Int](r *rig) {
	foldTwins[T]{"Sum": {intmat.Sum[T], gpu.Sum[T]}}.check(r, func(int) sampler { return nil })
	foldTwins[T]{"Prod": {intmat.Prod[T], gpu.Prod[T]}}.check(r, func(int) sampler { return oddNumbers })
	foldTwins[T]{"Max": {intmat.Max[T], gpu.Max[T]}, "Min": {intmat.Min[T], gpu.Min[T]}}.check(r, func(int) sampler { return wholeNumbers(-1e9, 1e9) })
}

// oddNumbers keeps a wrapping product from reaching 0.
func oddNumbers(r *rand.Rand) float64 { return float64(2*r.IntN(100) - 99) }

func TestSearchesEqualTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, searches[float64], searches[float32], searches[mat.Float16], searches[mat.BFloat16], searches[int32], searches[int64])
}

func searches[T mat.Element](r *rig) {
	for _, c := range foldCases {
		if len(c.axes) != 1 {
			continue
		}
		axis, what := c.axes[0], fmt.Sprint(c)
		laneLen := c.shape[(axis+len(c.shape))%len(c.shape)]
		for _, s := range []sampler{withTies(laneLen), sampler(func(*rand.Rand) float64 { return math.NaN() }).sprinkled(laneLen, math.Inf(-1), math.Inf(1))} {
			a := twinsOf[T](r, s, r.anyPlacement(), c.shape...)
			wantSameArray(r, "ArgMax "+what, mat.Must(gpu.ArgMax(nil, a.device, axis)), mat.Must(mat.ArgMax(nil, a.host, axis)))
			wantSameArray(r, "ArgMin "+what, mat.Must(gpu.ArgMin(nil, a.device, axis)), mat.Must(mat.ArgMin(nil, a.host, axis)))
			wantSameArray(r, "NaNArgMax "+what, mat.Must(gpu.NaNArgMax(nil, a.device, axis)), mat.Must(mat.NaNArgMax(nil, a.host, axis)))
			wantSameArray(r, "NaNArgMin "+what, mat.Must(gpu.NaNArgMin(nil, a.device, axis)), mat.Must(mat.NaNArgMin(nil, a.host, axis)))
		}
	}
}

func TestReductionsOfNothing(t *testing.T) {
	r := newRig(t)
	empty := twinsOf[float32](r, nil, dense, 0, 3)
	wantSameArray(r, "Sum", mat.Must(gpu.Sum(nil, empty.device, 0)), mat.Must(mat.Zeros[float32](1, 3)))
	wantSameArray(r, "Prod", mat.Must(gpu.Prod(nil, empty.device, 0)), mat.Must(mat.Full[float32](1, 1, 3)))
}

func TestSumHasTheSameBitsUnderEveryOrder(t *testing.T) {
	r := newRig(t)
	for _, c := range foldCases {
		a := twinsOf[float64](r, (*rand.Rand).NormFloat64, dense, c.shape...)
		first := mat.Must(mat.Must(gpu.Sum(nil, a.device, c.axes...)).Download(nil))
		for seed := range int64(3) {
			cudatest.Seed(seed)
			wantSameArray(r, fmt.Sprint(c), mat.Must(gpu.Sum(nil, a.device, c.axes...)), first)
		}
	}
}
