package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// Sums and products. Floats run in float64; the trees are for floats alone.
var (
	CumSum   = arithmetics(arithmetic{}).totalledBy(Sum)
	CumProd  = arithmetics(arithmetic{product: true}).totalledBy(Prod)
	TreeSum  = family(arithmetic{}, elem.Float64, tree[float64], tree[float32])
	TreeProd = family(arithmetic{product: true}, elem.Float64, tree[float64], tree[float32])
	Sum      = arithmetics(arithmetic{folds: true})
	Prod     = arithmetics(arithmetic{product: true, folds: true})
)

type arithmetic struct{ product, folds bool }

func arithmetics(rule arithmetic) *Family {
	return family(rule, elem.Float64,
		running[float64, float64], running[float32, float64], running[int32, int32], running[int64, int64])
}

func (f *Family) totalledBy(totals *Family) *Family {
	for _, k := range []elem.Kind{elem.Int32, elem.Int64} {
		f.For(k, false).Total = totals.For(k, false)
	}
	return f
}

func combine[A elem.Native](product bool, a, b A) A {
	if product {
		return a * b
	}
	return a + b
}

func running[T, A elem.Native](rule arithmetic, skipNaN bool) *Op {
	op := newOp[T, A](func(b *Block, from, to int) { accumulate[T, A](rule, skipNaN, b, from, to) })
	op.Absent, op.empty[0] = elem.Int(0), elem.Float(math.Copysign(0, -1))
	if rule.product {
		op.Absent, op.empty[0] = elem.Int(1), elem.Int(1)
	}
	if rule.folds {
		op.empty[0] = op.Absent
	}
	if !op.Stored.IsInt() {
		op.Split = Never
		if rule.folds {
			op.Split = Evenly
		}
	}
	op.Merge = mergeArithmetic[A](rule, 0)
	return op
}

func mergeArithmetic[A elem.Native](rule arithmetic, part int) func(state, next [2][]byte, lanes int) {
	return func(state, next [2][]byte, lanes int) {
		totals := mem.Cast[A](state[0])
		for lane, more := range mem.Cast[A](next[part])[:lanes] {
			totals[lane] = combine(rule.product, totals[lane], more)
		}
	}
}

// element returns x, or what changes nothing if x is a NaN to skip.
func element[A elem.Native](rule arithmetic, skipNaN bool, x A) A {
	switch {
	case !skipNaN || !isNaN(x):
		return x
	case rule.product:
		return 1
	}
	return 0
}

func accumulate[T, A elem.Native](rule arithmetic, skipNaN bool, b *Block, from, to int) {
	states := mem.Cast[A](b.State[0])[:b.Lanes]
	for lane, s := range states {
		src, dst := cursorOn[T](&b.Src, 0, lane), cursorOn[T](&b.Dst, 0, lane)
		for i := from; i < to; i++ {
			if b.Marked && marks[A](&b.Restart, i, lane) {
				s = empty[A](b, 0)
			}
			before := s
			s = combine(rule.product, s, element(rule, skipNaN, A(src.get(i))))
			switch {
			case rule.folds:
			case b.Exclusive != 0:
				dst.set(i, T(before))
			default:
				dst.set(i, T(s))
			}
		}
		states[lane] = s
	}
}

// treeWidth is the number of steps that one Sklansky tree combines.
const treeWidth = 8

// tree is the order of Reassociate. Its state is the total of the earlier
// stretches and the running value in this one; an output combines the two.
func tree[T float64 | float32](rule arithmetic, skipNaN bool) *Op {
	op := running[T, float64](rule, skipNaN)
	op.State, op.empty[1] = []elem.Kind{elem.Float64, elem.Float64}, op.empty[0]
	op.Split, op.Merge = Evenly, mergeArithmetic[float64](rule, 1)
	inGroups := func(width int) func(b *Block, from, to int) {
		return func(b *Block, from, to int) { climb[T](rule, skipNaN, width, b, from, to) }
	}
	op.kernels[isa.Go] = kernels{across: everyLane(inGroups(1)), along: inGroups(treeWidth), group: treeWidth}
	return op
}

func climb[T float64 | float32](rule arithmetic, skipNaN bool, width int, b *Block, from, to int) {
	carries := mem.Cast[float64](b.State[1])
	for lane, base := range mem.Cast[float64](b.State[0])[:b.Lanes] {
		src, dst, carry := cursorOn[T](&b.Src, 0, lane), cursorOn[T](&b.Dst, 0, lane), carries[lane]
		for first := from; first < to; first += width {
			var group [treeWidth]float64
			for i := range width {
				group[i] = element(rule, skipNaN, float64(src.get(first+i)))
			}
			for span := 1; span < width; span *= 2 {
				for i := span; i < width; i = (i + 1) | span {
					group[i] = combine(rule.product, group[i&^(span-1)-1], group[i])
				}
			}
			start := carry
			for i, partial := range group[:width] {
				shown := carry
				carry = combine(rule.product, start, partial)
				if b.Exclusive == 0 {
					shown = carry
				}
				dst.set(first+i, T(combine(rule.product, base, shown)))
			}
		}
		carries[lane] = carry
	}
}
