package loop_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// The worst drawdown of each column is a chain of four operations: the running
// peak, the price over that, less 1, and the least.

type floats = *mat.Dense[float64]

func drawdownByCalls(worst, work, prices floats) {
	mat.Must(scan.CumMax(work, prices, 0))
	mat.Must(mat.DivElem(work, prices, work))
	mat.Must(mat.AddScalar(work, work, -1))
	mat.Must(mat.Min(worst, work, 0))
}

// A stripe takes some columns through the chain on one goroutine, a block of rows at a time.
type stripe struct {
	prices, worst  array.View
	work, minusOne array.View
	peaks, troughs *sweep.Carry
	whole, last    *chain // the last block may have fewer rows

	sweeping sweep.Scratch
	mapping  elementwise.Scratch
}

// A chain is the loops for blocks of one shape.
type chain struct {
	prices, work   layout.Layout
	peak, least    sweep.Loop
	divide, lessen elementwise.Loop
}

func newStripe(worst, prices floats, blockLen int) *stripe {
	shape := prices.Shape()
	rows := min(shape[0], layout.CeilDiv(blockLen, shape[1]))
	peak, least := lanes.CumMax.For(elem.Float64, false), lanes.Min.For(elem.Float64, false)
	s := &stripe{
		prices: array.ViewOf(prices), worst: array.ViewOf(worst),
		work: array.New(elem.Float64, []int{rows, shape[1]}), minusOne: array.Scalar(elem.Float64, elem.Int(-1)),
		peaks: sweep.NewCarry(peak, worst.Shape()), troughs: sweep.NewCarry(least, worst.Shape()),
	}
	prepare := func(rows int) *chain {
		block, alone := []int{rows, shape[1]}, loop.Policy{Threads: 1}
		c := &chain{prices: layout.Layout{Shape: block, Strides: s.prices.Strides}, work: layout.RowMajor(block)}
		in, work := s.prices.With(c.prices, 0), s.work.With(c.work, 0)
		c.peak.PrepareScan(peak, sweep.Course{}, alone, &sweep.Operands{Src: [2]*array.View{&in}, Dst: &work, Carry: s.peaks}, false)
		c.divide.Prepare(arith.Div.For(elem.Float64), alone, &work, &in, &work)
		c.lessen.Prepare(arith.Add.For(elem.Float64), alone, &work, &work, &s.minusOne)
		c.least.PrepareReduction(least, alone, &sweep.Operands{Src: [2]*array.View{&work}, Dst: &s.worst, Carry: s.troughs})
		return c
	}
	s.whole, s.last = prepare(rows), prepare((shape[0]-1)%rows+1)
	return s
}

func (s *stripe) run() {
	s.peaks.Reset()
	s.troughs.Reset()
	rows, each := s.prices.Shape[0], s.whole.work.Shape[0]
	for first := 0; first < rows; first += each {
		c, worst := s.whole, (*array.View)(nil)
		if first+each >= rows {
			c, worst = s.last, &s.worst
		}
		in, work := s.prices.With(c.prices, first*s.prices.Strides[0]), s.work.With(c.work, 0)
		c.peak.Run(&s.sweeping, &sweep.Operands{Src: [2]*array.View{&in}, Dst: &work, Carry: s.peaks}, int64(first))
		c.divide.Run(&s.mapping, &work, &in, &work)
		c.lessen.Run(&s.mapping, &work, &work, &s.minusOne)
		c.least.Run(&s.sweeping, &sweep.Operands{Src: [2]*array.View{&work}, Dst: worst, Carry: s.troughs}, int64(first))
	}
}

// drawdownByBlocks gives each thread a stripe of columns.
func drawdownByBlocks(worst, prices floats, blockLen int) {
	_, cols := prices.Dims()
	var all sync.WaitGroup
	for first, each := 0, layout.CeilDiv(cols, runtime.GOMAXPROCS(0)); first < cols; first += each {
		end := min(cols, first+each)
		all.Go(newStripe(mat.Must(worst.Slice(1, first, end)), mat.Must(prices.Slice(1, first, end)), blockLen).run)
	}
	all.Wait()
}

func randomWalks(r *rand.Rand, rows, cols int) floats {
	steps := kit.Tabulate([]int{rows * cols}, func(int) float64 { return 1 + 0.01*r.NormFloat64() }).Data
	walks := mat.Must(mat.New(steps, rows, cols))
	return mat.Must(scan.CumProd(walks, walks, 0))
}

func TestAChainByBlocksHasTheBitsOfItsCalls(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		rows, cols := 1+c.Rand.IntN(90), 1+c.Rand.IntN(90)
		walks := randomWalks(c.Rand, rows, cols)
		walks.Set(c.Rand.IntN(rows), 0, kit.Pick(c, 1, math.NaN()))
		prices := kit.Dense(c, kit.Plain[float64]{Shape: walks.Shape(), Data: walks.Data()})
		want, got := mat.Must(mat.Zeros[float64](1, cols)), mat.Must(mat.Zeros[float64](1, cols))
		drawdownByCalls(want, walks.Clone(), prices)
		drawdownByBlocks(got, prices, 1+c.Rand.IntN(2000))
		kit.Expect(c, kit.Plain[float64]{Shape: want.Shape(), Data: want.Data()}, got, nil)
	})
}

func BenchmarkDrawdown(b *testing.B) {
	const side, blockLen = 4000, 1 << 14 // a block and its work fit in a second-level cache
	prices := randomWalks(rand.New(rand.NewPCG(1, 2)), side, side)
	work, want, got := prices.Clone(), mat.Must(mat.Zeros[float64](1, side)), mat.Must(mat.Zeros[float64](1, side))
	measure := func(name string, call func()) {
		call()
		b.Run(name, func(b *testing.B) {
			b.SetBytes(8 * side * side)
			b.ReportAllocs()
			for b.Loop() {
				call()
			}
		})
	}
	measure("calls", func() { drawdownByCalls(want, work, prices) })
	measure("blocks", func() { drawdownByBlocks(got, prices, blockLen) })
	if !slices.Equal(got.Data(), want.Data()) {
		b.Error("the bits differ")
	}
}
