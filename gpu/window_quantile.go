package gpu

import "github.com/cumulus/cumulus/internal/elem"

type waveletMatrix struct {
	keys, nextKeys    uint64
	zeros, zerosSoFar view
	keyBits, words    int
}

// findQuantiles queues windows that start at most farthest before their own position.
func (r *rolling) findQuantiles(farthest int) {
	// With outputs in fewer than one run in sparsest, a search of the whole series is quicker.
	const sparsest = 8
	if r.rollWithHalos(kernel{"window_select", "select_quantiles"}, farthest, sparsest) {
		return
	}
	if !r.isCopied() {
		r.gather([seriesArrays]view{})
	}
	r.rank()
	top := r.buildTree(kernel{"window_wavelet", "build_counts"}, min(r.positions, farthest+1+r.ahead()))
	r.launch(kernel{"window_wavelet", "search_quantiles"}, top, r.operands[scanDst].Len())
}

// rank builds the wavelet matrix. Of a narrower float's float64, only the high bits vary.
func (r *rolling) rank() {
	const signAndExponent = 12
	n, m := r.lanes*r.positions, &r.ranks
	m.keyBits = signAndExponent + map[elem.Kind]int{elem.Float64: 52, elem.Float32: 23, elem.Float16: 10, elem.BFloat16: 7}[r.operands[scanSrc].Kind]
	m.keys, m.nextKeys, m.words = r.scratch(8*n), r.scratch(8*n), n/64+1
	m.zeros, m.zerosSoFar = r.temporary(elem.Int64, []int{m.keyBits, m.words}), r.temporary(elem.Int64, []int{m.keyBits, m.words})
	for level := 0; level < m.keyBits && r.Err == nil; level++ {
		row := func(v view) view { return v.with(r.Slice(v.Layout, 0, level, level+1)) }
		r.launch(kernel{"window_wavelet", "mark_zeros"}, level, 64*m.words)
		r.countThrough(row(m.zerosSoFar), row(m.zeros))
		r.launch(kernel{"window_wavelet", "partition"}, level, n)
		m.keys, m.nextKeys = m.nextKeys, m.keys
	}
}
