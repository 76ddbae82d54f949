package gpu

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// A waveletMatrix finds the ranks within any window; window_wavelet.cu describes its fields.
type waveletMatrix struct {
	*rolling
	keys, sorted, rows            view
	ranks, moved                  uint64
	laneStretches, steps, outputs int
	farthest, bits                int
}

// These mirror constants of that file.
const (
	firstBitRow = 2
	shareSteps  = 512
)

// searchWavelet queues quantiles of windows of any length, which start at most farthest before their own position.
func (r *rolling) searchWavelet(farthest int) {
	m := waveletMatrix{rolling: r, farthest: farthest}
	m.plan()
	m.queue("key_stretches", 0, m.steps)
	m.countMarks(0, firstBitRow)
	m.sorted = r.sortKeys(sortedLanes{keys: m.sorted}, elem.Int64.Bits()).keys
	m.queue("rank_keys", 0, m.steps)
	for row := firstBitRow; row < firstBitRow+m.bits; row++ {
		m.queue("mark_row", row, m.steps)
		m.countMarks(row, row+1)
		if row+1 < firstBitRow+m.bits {
			m.queue("partition", row, m.steps)
			m.ranks, m.moved = m.moved, m.ranks
		}
	}
	m.queue("search_quantiles", 0, m.outputs)
}

func (m *waveletMatrix) plan() {
	// Shorter stretches would overlap more than their fewer rows save. The limits keep a place within 32 bits.
	const windowsEach, mostOutputs, widestOverlap = 5, 1 << 30, math.MaxInt32
	overlap, outputs := m.farthest+m.ahead(), m.positions-m.inherited
	if min(overlap, m.positions) > widestOverlap {
		m.Fail(mat.ErrArgument, "on a device a window of quantiles may span at most %d positions", widestOverlap)
		return
	}
	m.laneStretches = ceilDiv(outputs, min(powerOfTwoFor(windowsEach*overlap)-overlap, mostOutputs))
	m.outputs = ceilDiv(outputs, m.laneStretches)
	m.steps = ceilDiv(min(m.outputs+overlap, m.positions), shareSteps) * shareSteps
	m.bits = bits.Len(uint(m.steps - 1))

	shape := []int{m.stretches(), m.steps}
	m.keys, m.sorted = m.temporary(elem.Int64, shape), m.temporary(elem.Int64, shape)
	m.ranks, m.moved = m.temporary(elem.Int32, shape).Address, m.temporary(elem.Int32, shape).Address
	m.rows = m.temporary(elem.Int32, []int{firstBitRow + m.bits, m.stretches(), m.steps/32 + 1, 2})
}

func (m *waveletMatrix) stretches() int { return m.lanes * m.laneStretches }

// queue gives a warp to each share of so many places of each stretch.
func (m *waveletMatrix) queue(name string, row, places int) {
	k, p := kernel{"window_wavelet", name}, newParams()
	p.words(m.keys.Address, m.sorted.Address, m.ranks, m.moved, m.rows.Address)
	p.ints(m.stretches(), m.laneStretches, m.steps, m.outputs, m.farthest, m.bits, row)
	m.startWindows(k, p, 0, m.blocksFor(k, m.stretches()*ceilDiv(places, shareSteps)*warpThreads))
}

// countMarks turns the count of each word of some rows into that of the words before it.
func (m *waveletMatrix) countMarks(first, end int) {
	if m.Err != nil {
		return
	}
	rows := m.rows.with(m.Slice(m.rows.Layout, 0, first, end))
	counts := rows.with(m.Slice(rows.Layout, 3, 1, 2))
	m.scan(cumSum, plainScan(counts, counts, 2, op.Exclusive))
}
