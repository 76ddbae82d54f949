package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Family has an operation's Op for each element type, without and with
// skipping NaN.
type Family [elem.Kinds][2]*Op

// For returns the Op for elements of kind k, or nil.
func (f *Family) For(k elem.Kind, skipNaN bool) *Op {
	return f[k][kernel.BitOf(skipNaN && !k.IsInt())]
}

// family makes an Op for each kind. The halves share that of kind half.
func family[R any](rule R, half elem.Kind, makers ...func(rule R, skipNaN bool) *Op) *Family {
	var f Family
	for _, newOp := range makers {
		for i, skipNaN := range []bool{false, true} {
			op := newOp(rule, skipNaN)
			for part, k := range op.State {
				op.empty[part].Store(k, mem.Cast[byte](op.emptyBits[part:]))
			}
			f[op.Stored][i] = op
		}
	}
	f[elem.Float16], f[elem.BFloat16] = f[half], f[half]
	return &f
}

// newOp returns an Op on elements T with a state of kind A.
func newOp[T, A elem.Native](plain func(b *Block, from, to int)) *Op {
	op := &Op{Stored: elem.KindOf[T](), State: []elem.Kind{elem.KindOf[A]()}, Split: Freely}
	op.Cost = 2 * op.Stored.Size()
	op.kernels = &[isa.Levels]kernels{isa.Go: {across: everyLane(plain), marked: everyLane(plain)}}
	return op
}

// everyLane makes an across kernel of a plain one, which is never asked for
// fewer than all the lanes.
func everyLane(plain func(b *Block, from, to int)) func(b *Block, from, to, lane, end int) {
	return func(b *Block, from, to, _, _ int) { plain(b, from, to) }
}
