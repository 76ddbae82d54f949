package expr_test

import (
	"bytes"
	"context"
	"runtime"
	"testing"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/internal/exprtest"
	"github.com/cumulus/cumulus/internal/fuse"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
	"pgregory.net/rapid"
)

// withThreads is the CPU with a number of threads.
type withThreads int

func (n withThreads) Eval(ctx context.Context, outputs ...expr.Output) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(int(n)))
	return expr.CPU{}.Eval(ctx, outputs...)
}

// inSmallBlocks runs f with blocks of so many elements, and with no evaluation too small to be planned.
func inSmallBlocks(elements int, f func()) {
	blockLen, tileLen, smallBytes := fuse.BlockLen, fuse.TileLen, fuse.SmallBytes
	defer func() { fuse.BlockLen, fuse.TileLen, fuse.SmallBytes = blockLen, tileLen, smallBytes }()
	fuse.BlockLen, fuse.TileLen, fuse.SmallBytes = elements, 64, 0
	f()
}

func inSomeBlocks(c kit.Case, f func()) {
	if c.OneIn(5) {
		f()
	} else {
		inSmallBlocks(kit.Pick(c, 1, 40, 300, 1+c.Rand.IntN(2000), fuse.BlockLen), f)
	}
}

func matchesTheCalls(c kit.Case) {
	inSomeBlocks(c, func() {
		exprtest.Draw(c, exprtest.Setting{Largest: 3000}, expr.CPU{}).Check(withThreads(1), withThreads(2+c.Rand.IntN(4)))
	})
}

func streamMatchesTheCalls(c kit.Case) (outputs int) {
	inSomeBlocks(c, func() {
		outputs = exprtest.Draw(c, exprtest.Setting{InStream: true, Largest: 2000}, expr.CPU{}).CheckStream(expr.CPU{})
	})
	return outputs
}

func TestRandomExpressionsGiveTheResultsOfTheCallsOnAnyThreads(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		for range 4 {
			matchesTheCalls(c)
		}
	})
}

func TestStreamsGiveThemUnderAnyCuts(t *testing.T) {
	graphs, outputs := 0, 0
	kit.Check(t, func(c kit.Case) {
		for range 3 {
			graphs, outputs = graphs+1, outputs+streamMatchesTheCalls(c)
		}
	})
	if outputs < graphs/2 {
		t.Errorf("streams took only %d outputs of %d graphs", outputs, graphs)
	}
}

func FuzzExpressions(f *testing.F) {
	for seed := range byte(8) {
		f.Add(bytes.Repeat([]byte{seed, 7 * seed, 200}, 40))
	}
	f.Fuzz(rapid.MakeFuzz(func(t *rapid.T) {
		kit.Try(t, func(c kit.Case) {
			matchesTheCalls(c)
			streamMatchesTheCalls(c)
		})
	}))
}

// Random graphs seldom have long formulas, or windows on wide or tall tables.
func TestFormulasAndWindowsInStripesHaveTheBitsOfTheWhole(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		rows, cols := 20+c.Rand.IntN(100), kit.Pick(c, 3, 40, 256, 130+c.Rand.IntN(400))
		if c.OneIn(3) {
			rows, cols = 1000+c.Rand.IntN(4000), 1+c.Rand.IntN(5)
		}
		input := func(shape ...int) floats { return expr.Of(kit.Matrix(c, kit.Values[float64](c, shape))) }
		pool := []floats{input(rows, cols), input(rows, cols), input(cols), input(1, 1), input(rows, 1)}
		pick := func() floats { return kit.Pick(c, pool...) }
		for range 25 {
			x, window := pool[len(pool)-1].Maximum(pool[0]), 2+c.Rand.IntN(6)
			pool = append(pool, kit.Pick(c, x.Sub(pick()), pick().MulElem(x), x.Clamp(-1, 9), x.Abs().Log(), x.PowScalar(2),
				x.Where(x.Less(pick()).Xor(pick().GreaterScalar(1)), pick()), x.Fill(pick().IsNaN(), 2), expr.Cast[float64](expr.Cast[float32](x)),
				x.CumMax(0, scan.SkipNaN()), x.RollingMean(0, window), x.RollingCov(pick(), 0, window, scan.SkipNaN(), scan.MinCount(2))))
		}
		wanted := []floats{pool[len(pool)-1], pick(), pick()}
		evaluate := func() (results [3]*mat.Dense[float64]) {
			mat.Must(0, expr.CPU{}.Eval(ctx, wanted[0].To(&results[0]), wanted[1].To(&results[1]), wanted[2].To(&results[2])))
			return results
		}
		smallBytes := fuse.SmallBytes
		fuse.SmallBytes = 1 << 30 // so that each step is one call of its function
		whole := evaluate()
		fuse.SmallBytes = smallBytes
		inSmallBlocks(kit.Pick(c, 4096, 6000, 1<<14), func() {
			for i, got := range evaluate() {
				kit.Expect(c, kit.Plain[float64]{Shape: whole[i].Shape(), Data: whole[i].Data()}, got, nil)
			}
		})
	})
}
