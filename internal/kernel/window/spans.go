package window

import "github.com/cumulus/cumulus/internal/isa"

// Slides reports whether Rollers.Slide takes f, on this processor.
func (f *Family) Slides() bool { return f.IsQuantile() || isa.Active != isa.Go }

// Slide gives a row of t's Dst for each of its Spans, which count the rows of its Src. At the first, a Queue
// would move its boundary. The lanes lie side by side, and get the bits of one. Every NaN is absent.
func (r *Rollers) Slide(f *Family, t *Tile, lanes int) {
	if f.IsQuantile() {
		if t.Length = max(1, longestOf(t.Spans)); t.Length <= longestExchanged[isa.Active] {
			r.exchanger.slideSpans(t, lanes)
		} else {
			r.ownRanker().slideSpans(t, lanes)
		}
		return
	}
	const partsOfAMean = 5 // here it has a plain sum and the bits of its elements too
	longest := t.Spans[len(t.Spans)-1].Hi - t.Spans[0].Lo
	t.Suffixes = r.summarizer.suffixes.Take(8 * (longest + 1) * max(f.parts, partsOfAMean) * min(lanes+narrowVector-1, 2*wideVector))
	f.spanned.run(t, len(t.Spans), lanes)
}
