package rolling

import (
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
)

// A kernel goes down a few lanes at a time, which is not the order in which memory is fast. So the results of
// a large table are streamed: a small tile of them is copied from a buffer, row by row and around the cache,
// and that copy prefetches the next tile's input. The sizes were the quickest for windows of 3 to 100.
const (
	// streamedTile is its elements, unless one run of a strip has more.
	streamedTile = 1 << 13
	// A strip has at most streamedRun elements in a run, so that they stay in cache.
	streamedRun                       = 1 << 15
	narrowestStreamed, widestStreamed = 256, 512
)

// streamedWidth returns the most lanes of a strip that streams, or 0 if none does.
func (j *Job) streamedWidth() int {
	width := min(widestStreamed, streamedRun/j.length())
	if j.areNeighbours(&j.lanes) && j.lanes.Len >= narrowStrip && width >= min(j.lanes.Len, narrowestStreamed) &&
		j.X.Kind == j.Dst.Kind && j.X.Bands == nil && loop.PolicyFor(j.Dst, false).IsNonTemporal() {
		return width
	}
	return 0
}

// stream readies the result's stage for some steps of a strip.
func (w *worker) stream(s *strip, from, steps int) {
	written, next := w.rect(s, dst, from, steps), w.rect(s, x, from-w.shift()+steps, steps)
	w.stages[dst].NonTemporal = true
	w.stages[dst].Ahead = int(mem.Address(w.X.Data)-mem.Address(w.Dst.Data)) + w.Dst.Kind.Size()*(w.X.At+next.At-w.Dst.At-written.At)
}
