package loop_test

import (
	"testing"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/norm"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/normalize"
	"github.com/cumulus/cumulus/internal/loop/product"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/mem"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

func wholeNumbers(c kit.Case, shape ...int) kit.Plain[float64] {
	return kit.Tabulate(shape, func(int) float64 { return float64(c.Rand.IntN(9) - 4) })
}

func viewOf[T mat.Element](d *mat.Dense[T]) *array.View {
	v := array.ViewOf(d)
	return &v
}

func expectSame[T mat.Element](c kit.Case, want, got *mat.Dense[T]) {
	kit.Expect(c, kit.Plain[T]{Shape: want.Shape(), Data: want.Data()}, got, nil)
}

func anyPolicy(c kit.Case) loop.Policy {
	return loop.Policy{Threads: c.Rand.IntN(4), NonTemporal: c.OneIn(2)}
}

// rowBlocks calls visit with each block of rows of the arrays.
func rowBlocks(rows int, visit func(first int, blocks ...*array.View), arrays ...*mat.Dense[float64]) {
	for first := 0; first < arrays[0].Shape()[0]; first += rows {
		var blocks []*array.View
		for _, a := range arrays {
			blocks = append(blocks, viewOf(mat.Must(a.Slice(0, first, first+rows))))
		}
		visit(first, blocks...)
	}
}

func TestAProductAndASoftmaxRunByBlocksOfRows(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		rows, depth, cols := 1+c.Rand.IntN(9), 1+c.Rand.IntN(40), 1+c.Rand.IntN(70)
		a, b := kit.Dense(c, wholeNumbers(c, 3*rows, depth)), kit.Dense(c, wholeNumbers(c, depth, cols))
		got := mat.Must(mat.Zeros[float64](3*rows, cols))
		var (
			multiply    product.Loop
			softmax     normalize.Loop
			multiplying product.Scratch
			normalizing normalize.Scratch
		)
		rowBlocks(rows, func(first int, blocks ...*array.View) {
			o := normalize.Operands{Dst: *blocks[0], Src: *blocks[0]}
			if first == 0 {
				multiply.Prepare(anyPolicy(c), blocks[0], blocks[1], viewOf(b))
				softmax.Prepare(norm.Softmax, 1, anyPolicy(c), &o, true)
			}
			multiply.Run(&multiplying, blocks[0], blocks[1], viewOf(b))
			softmax.Run(&normalizing, &o)
		}, got, a)
		want := mat.Must(mat.MatMul(nil, a, b))
		rowBlocks(rows, func(_ int, blocks ...*array.View) {
			block := array.Wrap[mat.Dense[float64]](*blocks[0])
			mat.Must(nn.Softmax(block, block, 1))
		}, want)
		expectSame(c, want, got)
	})
}

func TestReductionsCountFromTheStartOfTheWhole(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		rows, cols := kit.Pick(c, 1, 7, 300, 2500), kit.Pick(c, 1, 3, 9)
		a := kit.Dense(c, wholeNumbers(c, 3*rows, cols))
		byBlocks := func(f *lanes.Family, dst *array.View) {
			op := f.For(elem.Float64, false)
			var l sweep.Loop
			var s sweep.Scratch
			o := sweep.Operands{Dst: dst, Carry: sweep.NewCarry(op, dst.Shape)}
			rowBlocks(rows, func(first int, blocks ...*array.View) {
				o.Src[0] = blocks[0]
				if first == 0 {
					l.PrepareReduction(op, anyPolicy(c), &o)
				}
				l.Run(&s, &o, int64(first))
			}, a)
		}
		means, places := mat.Must(mat.Zeros[float64](1, cols)), mat.Must(mat.Zeros[int64](1, cols))
		byBlocks(&lanes.Mean, viewOf(means))
		byBlocks(&lanes.ArgMax, viewOf(places))
		expectSame(c, mat.Must(mat.Mean(nil, a, 0)), means)
		expectSame(c, mat.Must(mat.ArgMax(nil, a, 0)), places)
	})
}

// delayedProducts is a scan with two inputs, a parameter, and a state of any
// size: each output is the parameter times the product of the inputs so many steps ago.
func delayedProducts(delay int) *lanes.Family {
	step := func(t *lanes.Tile, from, to, lane, end int) {
		element := func(p kernel.Plane, i int) *float64 { return &mem.Cast[float64](p.Data)[p.From(i, lane).At] }
		for ; lane < end; lane++ {
			for i := from; i < to; i++ {
				next := (*t.Op.Params)[0] * *element(t.Src[0], i) * *element(t.Src[1], i)
				for part := range delay {
					held := &lanes.Part[float64](t.State, part)[lane]
					*held, next = next, *held
				}
				*element(t.Dst, i) = next
			}
		}
	}
	return &lanes.Family{MoreInputs: 1, Parts: delay, FloatSplit: lanes.Nowhere, Plain: &lanes.Plain{elem.Float64: step}}
}

func TestAScanMayHaveTwoInputsAndAStateOfAnySize(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		delay, rows, cols := kit.Pick(c, 1, 3, 40), kit.Pick(c, 1, 5, 70), kit.Pick(c, 1, 3, 80)
		shape := []int{3 * rows, cols}
		a, b := wholeNumbers(c, shape...), wholeNumbers(c, 3*rows, kit.Pick(c, 1, cols))
		got := kit.Dense(c, wholeNumbers(c, shape...))
		op := delayedProducts(delay).For(elem.Float64, false)
		op.Params = &lanes.Params{3}
		carry := sweep.NewCarry(op, []int{1, cols})
		rowBlocks(rows, func(first int, blocks ...*array.View) {
			sweep.Scan(op, sweep.Course{}, &sweep.Operands{Dst: blocks[0], Src: [2]*array.View(blocks[1:]), Carry: carry}, int64(first))
		}, got, kit.Dense(c, a), kit.Dense(c, b))
		kit.Expect(c, kit.Tabulate(shape, func(k int) float64 {
			if k < delay*cols {
				return 0
			}
			return 3 * a.At(shape, k-delay*cols) * b.At(shape, k-delay*cols)
		}), got, nil)
	})
}
