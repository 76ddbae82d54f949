package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// A feeding is a short piece that is appended to the series in place; window_feed.cu describes its fields.
// When the room or the front of its stacks is used up, one piece goes the usual way, and trims the series.
type feeding struct {
	rolling
	room                       int
	latest                     view // of the cuts
	entries, places, halves    uint64
	suffixes, beyond, prefixes uint64
	chunkBits, chunks          int
	findings, byTimes          uint64
	sorted                     sortedLanes

	// What open has allocated.
	index        view
	indexStorage *storage
	arrayStorage [seriesArrays]*storage
}

// The sizes of window_heaps.cuh's types, and of window_series.cuh's Bounds.
const heapEntryBytes, heapPlaceBytes, halvesBytes, boundsBytes = 16, 4, 32, 16

// canBeFed reports whether the piece is short beside the window, and has a place to go.
func (r *rolling) canBeFed() bool {
	// An output of a feed moves about as much as so many inherited positions do on the usual way.
	const fewestInherited, inheritedEach = 8, 24
	// A thread takes all the steps of a lane, and a card takes so many elements the usual way while it waits for one.
	const fewSteps, elementsInAStep = 16, 1 << 17
	// Heaps count their places in 32 bits.
	const mostHeaped = 1 << 28
	steps := r.positions - r.inherited
	if r.inherited < fewestInherited || steps > min(ceilDiv(r.inherited, inheritedEach), max(fewSteps, r.lanes*r.inherited/elementsInAStep)) ||
		r.statistic == op.Quantile && r.inherited > mostHeaped {
		return false
	}
	lacksMarks := r.Has(op.Restart) && r.past[seriesMarks].Address == 0
	return r.last.isTrimmed || r.last.index != nil && r.positions <= r.past[seriesX].Shape[1] && !lacksMarks
}

// feed queues the piece. It reports false, with the series as it was, if a window by Times leaps.
func (r *rolling) feed() (done bool) {
	f := feeding{rolling: *r}
	f.across = true
	if r.last.isTrimmed {
		f.open()
	} else {
		f.series, f.room, f.indexed = r.past, r.past[seriesX].Shape[1], r.inherited
		f.layOutIndex(r.operand("the Carry", r.last.index).Address)
	}
	f.appendPiece()
	if f.cuts.words != 0 {
		f.spreadCuts(f.latest)
	}
	leaps := f.Has(op.Times) && f.checkTimes()
	switch {
	case leaps:
	case f.statistic == op.Quantile:
		f.moveHeaps()
	default:
		f.moveStacks()
	}
	if leaps || r.Err != nil {
		r.last.dropIndex() // it may have part of the piece
		return r.Err != nil
	}
	r.bequeath(f.carried())
	return true
}

// open copies the series to twice its room, and makes an empty index.
func (f *feeding) open() {
	f.room = 2 * f.inherited
	f.arrayStorage = f.copyPast(f.room)
	f.index, f.indexStorage = f.allocate(elem.Int64, []int{f.layOutIndex(0) / elem.Int64.Size()})
	f.layOutIndex(f.index.Address)
	f.setBytes(f.cuts.words, 0, f.latest.bytes())
}

// layOutIndex places its parts from an address on, and returns their size.
func (f *feeding) layOutIndex(address uint64) (bytes int) {
	part := func(laneBytes int) uint64 {
		start := address + uint64(bytes)
		bytes += ceilDiv(f.lanes*laneBytes, sectorBytes) * sectorBytes
		return start
	}
	f.latest = view{Layout: layout.Empty, Kind: elem.Int64}
	if words := ceilDiv(f.room, 64); f.series[seriesMarks].Address != 0 {
		f.cuts = cuts{words: part(elem.Int64.Bytes(words)), pitch: words}
		f.latest.Layout, f.latest.Address = layout.Matrix(f.lanes, words, words, 1), part(elem.Int64.Bytes(words))
	}
	if f.statistic == op.Quantile {
		f.entries, f.places, f.halves = part(f.room*heapEntryBytes), part(f.room*heapPlaceBytes), part(halvesBytes)
	} else {
		const shortestChunkBits = 6
		front, summaryBytes := f.room/2, f.lookUp(f.feeder("stack_")).StateBytes
		f.chunkBits = max(shortestChunkBits, log2(front)/2)
		f.chunks = ceilDiv(front, 1<<f.chunkBits)
		f.suffixes, f.beyond, f.prefixes = part(front*summaryBytes), part(f.chunks*summaryBytes), part(f.lookUp(f.feeder("feed_")).StateBytes)
	}
	return bytes
}

// carried returns the state after the piece.
func (f *feeding) carried() *carriedSeries {
	next := f.last
	if next.isTrimmed {
		next = &carriedSeries{index: result[carriedState](f.call, f.index, f.indexStorage)}
		for i, s := range f.arrayStorage {
			if s != nil {
				next.arrays[i] = result[carriedState](f.call, f.series[i], s)
			}
		}
	}
	next.positions = f.positions
	return next
}

func (f *feeding) feeder(job string) kernel { return kernel{"window_feed", job + f.kernelName()} }

func (f *feeding) params() params {
	// Past so many, it is quicker to sort the window again, and that costs each move a bounded amount.
	mostMoves := 64 + f.room/1024
	p := newParams()
	p.ints(f.room)
	p.words(f.entries, f.places, f.halves, f.suffixes, f.beyond, f.prefixes)
	p.ints(f.chunkBits, f.chunks, mostMoves)
	p.words(f.findings, f.byTimes, f.sorted.keys.Address, f.sorted.positions.Address)
	return p
}

// checkTimes finds the windows, fails if the times fall, and reports whether a window leaps too far for heaps or stacks.
func (f *feeding) checkTimes() (leaps bool) {
	var found [2]int64
	findings := mem.Cast[byte](found[:])
	f.findings = f.zeroedScratch(len(findings))
	own := f.rolling
	own.lanes = f.lanesWithCuts()
	windows := own.lanes * (f.positions - f.inherited)
	f.byTimes = f.scratch(windows * boundsBytes)
	own.stride(kernel{"window_feed", "check_times"}, f.params(), 0, windows)
	f.read(findings, f.findings)
	if found[0] != 0 {
		f.descriptor.TimesDecrease(&f.Check)
	}
	return found[1] != 0
}

func (f *feeding) moveStacks() {
	if f.indexed == 0 {
		f.stride(f.feeder("stack_"), f.params(), 0, f.lanes*f.chunks)
		f.stride(f.feeder("stack_"), f.params(), 1, f.lanes)
	}
	f.stride(f.feeder("feed_"), f.params(), 0, f.lanes)
}

func (f *feeding) moveHeaps() {
	if shape := []int{f.lanes, f.inherited}; f.indexed == 0 {
		f.sorted = sortedLanes{f.temporary(elem.Int64, shape), f.temporary(elem.Int64, shape)}
		f.stride(kernel{"window_feed", "key_window"}, f.params(), 0, f.lanes*f.inherited)
		f.sorted = f.sortKeys(f.sorted, elem.Int64.Bits())
		f.stride(kernel{"window_feed", "fill_heaps"}, f.params(), 0, f.lanes*f.inherited)
	}
	f.stride(kernel{"window_feed", "feed_quantile"}, f.params(), 0, f.lanes)
}
