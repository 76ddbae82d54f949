package rolling

import (
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

const (
	// longestBundled is the steps up to which several whole lanes share a tile.
	longestBundled = 1 << 13
	// A bundle of short segments has up to widestBundle of them, and about bundleElements.
	widestBundle, bundleElements = 64, 512
)

// A segment is the elements from a place in a tile whose lanes follow one another.
type segment struct{ at, steps int }

// A bundler is a worker's means to lay segments of like length side by side, as the lanes of a strip.
type bundler struct {
	byLength [4 * 16][]segment // see lengthClass
	sorted   []segment
	apart    mem.Buffer       // a row for each segment
	together [skip]mem.Buffer // of each operand, a row for each step
}

// lengthClass is a logarithm, with four classes to each doubling.
func lengthClass(steps int) int {
	dropped := max(0, bits.Len(uint(steps))-3)
	return 4*dropped + steps>>dropped
}

// bundles reports whether segments go in bundles, since the lanes themselves cannot fill vectors.
func (j *Job) bundles() bool {
	fewest := narrowStrip
	if j.areNeighbours(&j.lanes) {
		fewest = j.Family.FewestInVectors()
	}
	return isa.Active != isa.Go && j.Restart != nil && (j.lanes.Len < fewest || !j.sharesRestarts())
}

// bundlesWholeLanes reports whether they do, and no tile need end within a lane.
func (j *Job) bundlesWholeLanes() bool {
	return j.bundles() && !j.sharesRestarts() && j.steps.Len <= longestBundled
}

// runLanesInBundles takes the whole lanes of a strip.
func (w *worker) runLanesInBundles(s *strip) {
	steps, n := w.steps.Len, w.steps.Len*s.lanes.Len
	start, laneEnd := 0, steps // in the order of travel
	through := func(end int) {
		for ; laneEnd <= end; start, laneEnd = laneEnd, laneEnd+steps {
			w.noteSegment(start, laneEnd, n)
		}
		w.noteSegment(start, end, n)
		start = end
	}
	for mark := range w.marked(mem.Cast[uint64](w.stages[restart].Read(w.rect(s, restart, 0, steps).T())), n) {
		through(w.placeOf(mark, n))
	}
	through(n)
	w.runBundles(s, 0, steps)
}

// runSegmentsInBundles is runSegments.
func (w *worker) runSegmentsInBundles(s *strip, from int, ends []int) {
	steps, start := ends[len(ends)-1]-from, 0
	for lane := range s.lanes.Len {
		for _, end := range ends {
			end += lane*steps - from
			w.noteSegment(start, end, steps*s.lanes.Len)
			start = end
		}
	}
	w.runBundles(s, from, steps)
}

// noteSegment takes one, or nothing, of a tile of n elements. Its ends count in the order of travel.
func (w *worker) noteSegment(start, end, n int) {
	own := segment{w.lowestAmong(start, end-start, n), end - start}
	if own.steps > 0 {
		class := &w.bundler.byLength[lengthClass(own.steps)]
		*class = append(*class, own)
	}
}

// runBundles takes some steps of a strip, all of whose segments have been noted.
func (w *worker) runBundles(s *strip, from, steps int) {
	var tiles [skip][]uint64
	for i := x; i < skip && w.views[i] != nil; i++ {
		r := w.rect(s, i, from, steps).T()
		if w.Skip != nil && i == x {
			tiles[i] = mem.Cast[uint64](w.withoutSkipped(r, w.rect(s, skip, from, steps).T()))
		} else {
			tiles[i] = mem.Cast[uint64](w.stages[i].Read(r))
		}
	}
	out := w.rect(s, dst, from, steps).T()
	if parallel.FitsCaches(int64(len(w.Dst.Data))) {
		tiles[dst] = mem.Cast[uint64](w.stages[dst].Target(out))
	} else { // memory is slow for segments out of order, so the results replace a copy of the first input
		tiles[dst] = mem.Cast[uint64](w.results.Take(8 * len(tiles[x])))
		copy(tiles[dst], tiles[x])
		tiles[x] = tiles[dst]
	}
	for left := w.bundler.takeSorted(); len(left) > 0; {
		width := min(len(left), widestBundle, layout.RoundUp(1+bundleElements/left[0].steps, narrowStrip))
		w.runBundle(&tiles, left[:width])
		left = left[width:]
	}
	w.stages[dst].Write(out, mem.Cast[byte](tiles[dst]))
}

// takeSorted returns the segments that have been noted, by falling class of length.
func (b *bundler) takeSorted() []segment {
	b.sorted = b.sorted[:0]
	for class, members := range slices.Backward(b.byLength[:]) {
		b.sorted, b.byLength[class] = append(b.sorted, members...), members[:0]
	}
	return b.sorted
}

// runBundle takes segments of the tiles as one strip, which is as long as the longest.
func (w *worker) runBundle(tiles *[skip][]uint64, segments []segment) {
	b, lanes, steps := &w.bundler, len(segments), 0
	for _, own := range segments {
		steps = max(steps, own.steps)
	}
	s, t := strip{lanes: layout.Loop{Len: lanes}, depth: 1}, &w.strip.tile
	*t = window.Tile{IsOnly: true, Params: *w.Params}
	apart := kernel.Plane{Data: b.apart.Take(8 * lanes * steps), Row: 1, Col: steps}
	together := func(operand int) kernel.Plane {
		return kernel.Plane{Data: b.together[operand].Take(len(apart.Data)), Row: lanes, Col: 1}
	}
	rows := mem.Cast[uint64](apart.Data)
	for i := x; i < skip && w.views[i] != nil; i++ {
		for lane, own := range segments {
			w.extend(rows[lane*steps:][:steps], tiles[i], own)
		}
		in := together(i)
		move.Rect(w.wide(), in, apart, steps, lanes)
		t.Src[i-x] = w.travelled(&s, in, steps)
	}
	out := together(dst)
	t.Dst = w.travelled(&s, out, steps)
	w.rollWhole(t, &s, steps)
	move.Rect(w.wide(), apart, out, steps, lanes)
	for lane, own := range segments {
		copy(tiles[dst][own.at:][:own.steps], rows[lane*steps+w.lowestAmong(0, own.steps, steps):])
	}
}

// extend fills a row with a segment and then absent steps. If no window reaches ahead, the tile's
// next steps serve as well, and better: a mean takes a run of absent ones for one of equals.
func (j *Job) extend(row, tile []uint64, own segment) {
	lowest := j.lowestAmong(0, own.steps, len(row))
	if first := own.at - lowest; j.Ahead == 0 && first >= 0 && first+len(row) <= len(tile) {
		copy(row, tile[first:])
		return
	}
	move.Fill(row, j.absent())
	copy(row[lowest:], tile[own.at:][:own.steps])
}
