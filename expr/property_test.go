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
	blockLen, smallBytes := fuse.BlockLen, fuse.SmallBytes
	defer func() { fuse.BlockLen, fuse.SmallBytes = blockLen, smallBytes }()
	fuse.BlockLen, fuse.SmallBytes = elements, 0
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
	outputs := 0
	kit.Check(t, func(c kit.Case) {
		for range 3 {
			outputs += streamMatchesTheCalls(c)
		}
	})
	if outputs < 300 {
		t.Errorf("streams took only %d outputs", outputs)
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
