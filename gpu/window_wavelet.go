package gpu

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
)

// A waveletMatrix finds the ranks within any window; window_wavelet.cu describes its fields.
type waveletMatrix struct {
	sorted, ranks, moved uint64
	marks, soFar         view
	bits                 int
}

// firstBitRow is that file's.
const firstBitRow = 2

// searchWavelet queues quantiles of any length.
func (r *rolling) searchWavelet() {
	if !r.isCopied() {
		r.gather([seriesArrays]view{})
	}
	if r.Err != nil {
		return
	}
	elements, count := r.series[seriesX], r.lanes*r.positions
	elements.Kind = elem.Float64
	order := r.sortLanes(elements, false, true)
	m := waveletMatrix{sorted: order.keys.Address, ranks: r.scratch(elem.Int64.Bytes(count)), moved: order.positions.Address, bits: bits.Len(uint(r.positions - 1))}
	rows, words := firstBitRow+m.bits, count/64+1
	m.marks, m.soFar = r.temporary(elem.Int64, []int{rows, words}), r.temporary(elem.Int64, []int{rows, words})
	launch := func(name string, row, threads int) {
		p := newParams()
		p.words(m.sorted, m.ranks, m.moved, m.marks.Address, m.soFar.Address)
		p.ints(words, m.bits, row)
		r.stride(kernel{"window_wavelet", name}, p, 0, threads)
	}

	// One element is too little work to repay a thread's start.
	const elementsEach = 8
	threads := ceilDiv(64*words, elementsEach)
	launch("invert_order", 0, threads)
	for row := 0; row < rows && r.Err == nil; row++ {
		launch("mark_row", row, threads)
		r.countThrough(m.soFar.with(r.Slice(m.soFar.Layout, 0, row, row+1)), m.marks.with(r.Slice(m.marks.Layout, 0, row, row+1)))
		if row >= firstBitRow && row+1 < rows {
			launch("partition", row, threads)
			m.ranks, m.moved = m.moved, m.ranks
		}
	}
	launch("search_quantiles", 0, r.operands[scanDst].Len())
}
