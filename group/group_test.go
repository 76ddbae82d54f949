package group_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/group"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

type statistic func(*mat.Dense[float64], mat.Matrix[float64], int, mat.Matrix[int32], int, ...scan.Option) (*mat.Dense[float64], error)

func TestAwkwardGroups(t *testing.T) {
	const n = 100_000
	for name, c := range map[string]struct {
		f          statistic
		data       []float64
		want, ulps float64
	}{
		"a long sum stays accurate":        {group.SumBy[float64, int32], slices.Repeat([]float64{0.3}, n), 0.3 * n, 128},
		"a sum is finite if the loop's is": {group.SumBy[float64, int32], slices.Concat([]float64{-1e308}, make([]float64, n), []float64{1e308, 1e308}), 1e308, 0},
		"the mean of equal values":         {group.MeanBy[float64, int32], slices.Repeat([]float64{0.1}, n), 0.1, 0},
		"the mean of huge values":          {group.MeanBy[float64, int32], []float64{1.5e308, 0.5e308}, 1e308, 1},
		"the mean of tiny values":          {group.MeanBy[float64, int32], []float64{5e-324, 15e-324}, 1e-323, 0},
		"the variance of equal values":     {group.VarBy[float64, int32], slices.Repeat([]float64{1e9 + 0.1}, n), 0, 0},
		"an offset costs nothing":          {group.VarBy[float64, int32], slices.Repeat([]float64{1e9 + 1, 1e9 - 1}, n/2), float64(n) / (n - 1), 8},
		"a first element that is far off":  {group.VarBy[float64, int32], append([]float64{1e8}, make([]float64, n-1)...), 1e16 / n, 2048},
	} {
		got := mat.Must(c.f(nil, mat.Vector(c.data), 0, mat.Vector(make([]int32, len(c.data))), 1)).Data()[0]
		if isClose := math.Abs(got-c.want) <= c.ulps*0x1p-52*c.want; !isClose {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func keyed(rows, cols, groups int) (a *mat.Dense[float64], keys *mat.Dense[int32]) {
	r := rand.New(rand.NewPCG(1, 2))
	a = mat.Must(mat.New(kit.Tabulate([]int{rows, cols}, func(int) float64 { return r.NormFloat64() }).Data, rows, cols))
	return a, mat.Vector(kit.Tabulate([]int{rows}, func(int) int32 { return int32(r.IntN(groups)) }).Data)
}

func TestBitsDependOnNeitherThreadsNorLayout(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	a, keys := keyed(20_000, 20, 7)
	byColumns := mat.Must(mat.Must(a.Transpose()).Clone().Transpose())
	for _, f := range []statistic{group.SumBy[float64, int32], group.MeanBy[float64, int32], group.VarBy[float64, int32]} {
		runtime.GOMAXPROCS(1)
		want := kit.Plain[float64]{Shape: []int{7, 20}, Data: mat.Must(f(nil, a, 0, keys, 7)).Data()}
		for _, threads := range []int{2, 5} {
			runtime.GOMAXPROCS(threads)
			for _, input := range []*mat.Dense[float64]{a, byColumns} {
				got, err := f(nil, input, 0, keys, 7)
				kit.Expect(t, want, got, err)
			}
		}
	}
}

// Wide rows are added several at a time, and a lane a cache line at a time, in pieces.
func TestSumsOfManyRowsEqualALoops(t *testing.T) {
	for _, shape := range [][]int{{203, 128}, {203, 141}, {140_003, 1}} {
		kit.Paths(t, func(t *testing.T) {
			checkSums[float64](t, shape[0], shape[1])
			checkSums[int64](t, shape[0], shape[1])
		})
	}
}

func checkSums[T float64 | int64](t *testing.T, rows, cols int) {
	groups, r := 3+rows/50, rand.New(rand.NewPCG(1, 2))
	keys := kit.Tabulate([]int{rows}, func(int) int64 { return r.Int64N(int64(groups)) }).Data
	data := kit.Tabulate([]int{rows, cols}, func(int) T { return T(r.NormFloat64()*1e6) / 3 }).Data
	want := kit.Plain[T]{Shape: []int{groups, cols}, Data: make([]T, groups*cols)}
	for i, x := range data {
		want.Data[int(keys[i/cols])*cols+i%cols] += x
	}
	a := mat.Must(mat.New(data, rows, cols))
	got, err := group.SumBy(nil, a, 0, mat.Vector(keys), groups)
	kit.Expect(t, want, got, err)
	for at := rows / 2; at < rows/2+8; at++ {
		strays := slices.Clone(keys)
		strays[at] = []int64{-1, int64(groups)}[at%2]
		if _, err := group.SumBy(got, a, 0, mat.Vector(strays), groups); !errors.Is(err, mat.ErrIndex) {
			t.Errorf("a stray key at %d gives %v", at, err)
		}
	}
	kit.Expect(t, want, got, nil)
}

// So many groups are fetched ahead of their elements.
func TestSumsOfManyGroupsEqualALoops(t *testing.T) {
	const groups = 1 << 18
	for _, n := range []int{7, 55, 56, 57, 70_001} {
		keys := kit.Tabulate([]int{n}, func(i int) int64 { return int64(i%1000) * 7919 % groups }).Data
		want := kit.Plain[int64]{Shape: []int{groups}, Data: make([]int64, groups)}
		for _, key := range keys {
			want.Data[key] += key
		}
		kit.Paths(t, func(t *testing.T) {
			got, err := group.SumBy(nil, mat.Vector(keys), 0, mat.Vector(keys), groups)
			kit.Expect(t, want, got, err)
			stray := slices.Clone(keys)
			stray[n/2] = -1 << 60
			kit.CheckRefusals(t, kit.Refused(kit.Failure(group.SumBy(got, mat.Vector(keys), 0, mat.Vector(stray), groups)), mat.ErrIndex, "-1152921504606846976"))
			kit.Expect(t, want, got, nil)
		})
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	a, keys := mat.Vector([]float64{1, 2}), mat.Vector([]int32{0, 2})
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(group.SumBy(nil, a, 0, keys, 2)), mat.ErrIndex, "group.SumBy: index 2 at [1] is outside [0, 2)"),
		kit.Refused(kit.Failure(group.SumBy(nil, a, 0, keys, math.MaxInt)), mat.ErrTooLarge, "above the limit"),
		kit.Refused(kit.Failure(group.SumBy(nil, a, 0, mat.Vector([]int32{0}), 3)), mat.ErrShape, "there are 1 keys, but axis 0 of shape [2] has 2"),
		kit.Refused(kit.Failure(group.MeanBy(nil, a, 0, keys, 3, scan.Population())), mat.ErrArgument, "MeanBy does not take Population"),
		kit.Refused(kit.Failure(group.Histogram(nil, a, mat.Vector([]float64{0, 2, 1}))), mat.ErrArgument, "edges 1 and 2 decrease"))
}

func BenchmarkSumByGroups(b *testing.B) {
	const n = 10_000_000
	for groups := 1; groups <= n; groups *= 10 {
		b.Run(fmt.Sprint(groups), func(b *testing.B) {
			a, keys := keyed(n, 1, groups)
			dst := mat.Must(mat.Zeros[float64](groups, 1))
			b.SetBytes(12 * n)
			for b.Loop() {
				mat.Must(group.SumBy(dst, a, 0, keys, groups))
			}
		})
	}
}
