package window

import (
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// Slides reports whether f has Slide, on this processor.
func (f *Family) Slides() bool { return f.spanned != nil && isa.Active != isa.Go }

// Cut returns where spans[1:] may be cut, at least so many apart and from 1 on. Those are places at
// which a Queue moves its boundary, and so forgets all that it has summarised. Place 1 must be such.
func Cut(spans []Span, fewest int) (starts []int) {
	starts = []int{1}
	for i, boundary := 1, -1; i < len(spans); i++ {
		if spans[i].Lo > boundary {
			boundary = max(spans[i-1].Hi, spans[i].Lo)
			if i-starts[len(starts)-1] >= max(1, fewest) {
				starts = append(starts, i)
			}
		}
	}
	return starts
}

// Slide gives a row of t's Dst for each of its Spans, a part from Cut, which count the rows of its Src.
// The lanes lie side by side, and get the bits of a Queue. Every NaN is absent.
func (f *Family) Slide(t *Tile, lanes int, room *mem.Buffer) {
	const partsOfAMean = 4 // here it has the bits of its elements, as in a Queue
	longest := 0
	for _, span := range t.Spans {
		longest = max(longest, span.Hi-span.Lo)
	}
	t.Suffixes = room.Take(8 * (longest + 1) * max(f.parts, partsOfAMean) * min(lanes, 2*wideVector))
	f.spanned.run(t, len(t.Spans), lanes)
}
