package mat_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

type reduction[T mat.Float] func(*mat.Dense[T], mat.Matrix[T], ...int) (*mat.Dense[T], error)

func TestRoundedResultsIgnoreTheThreadCount(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	data := kit.Tabulate([]int{300_000}, func(int) float64 { return r.NormFloat64() }).Data
	tall := mat.Must(mat.New(slices.Repeat(data, 4), 9375, 128))
	results := func(threads int) (all []float64) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		for _, rows := range []int{1, 6, 250} {
			a := mat.Must(mat.New(data, rows, len(data)/rows))
			for _, f := range []reduction[float64]{mat.Sum[float64], mat.NaNMean[float64], mat.LogSumExp[float64]} {
				all = slices.Concat(all, mat.Must(f(nil, a, 1)).Data(), mat.Must(f(nil, a)).Data())
			}
			wide := mat.Must(a.Slice(1, 0, 300))
			all = slices.Concat(all, mat.Must(mat.Sum(nil, a, 0)).Data(), mat.Must(mat.MatMul(nil, wide, wide.T())).Data())
		}
		// Two threads take chunks of these rows, and five share the columns.
		return slices.Concat(all, mat.Must(mat.Sum(nil, tall, 0)).Data(), mat.Must(mat.Var(nil, tall, 0)).Data())
	}
	kit.Paths(t, func(t *testing.T) {
		if alone := results(1); !slices.Equal(alone, results(2)) || !slices.Equal(alone, results(5)) {
			t.Error("the bits differ")
		}
	})
}

// Such tables are reduced as wider ones, with some rows left over.
func TestExtremesDownAFewLongColumns(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		a := kit.Values[float32](c, []int{1000 + c.Rand.IntN(200), 2 + c.Rand.IntN(15)})
		a.Data[len(a.Data)-1-c.Rand.IntN(100)] = 1e30
		got, err := mat.Max(nil, mat.Must(mat.New(a.Data, a.Shape...)), 0)
		kit.Expect(c, kit.Reduce(a, []int{1, a.Shape[1]}, float32(math.Inf(-1)), func(most, x float32, _ bool) float32 { return max(most, x) }), got, err)
	})
}

func TestAFloat32SumDoesNotStall(t *testing.T) {
	a := mat.Must(mat.Full[float32](1, 1001, 2))
	a.Set(0, 0, 1<<24)
	if got := mat.Must(mat.Sum(nil, a, 0)).At(0, 0); got != 1<<24+1000 {
		t.Errorf("the sum is %v", got)
	}
}
