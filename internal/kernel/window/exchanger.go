package window

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/isa"
)

// An exchanger finds the quantiles of short spans by an inserter, whose lanes need not move in step.
// So it has few lanes cut into chunks, which fill the vectors.
type exchanger struct {
	inserter
	transposer
	chunks  [][]exchange
	leaving []float64 // a row for each exchange of a batch
	shown   []float64 // likewise: what enters, and then the results
}

// An exchange takes an element out of a window, and puts one in. They count from 1, and 0 is a NaN for none.
// Of the exchanges that lead to an output, the last has its result.
type exchange struct{ leaving, entering, output int }

// longestExchanged is about where a ranker becomes the faster.
var longestExchanged = [isa.Levels]int{isa.Go: 24, isa.AVX2: 48, isa.AVX512: 88}

func longestOf(spans []Span) (longest int) {
	for _, span := range spans {
		longest = max(longest, span.Hi-span.Lo)
	}
	return longest
}

// slideSpans is Rollers.Slide for spans of at most t's Length.
func (r *exchanger) slideSpans(t *Tile, lanes int) {
	// A chunk must first fill its window, and so has a few windows' steps unless a vector would be idle.
	together, steps := min(lanes, groupLanes), len(t.Spans)
	r.chunks = sized(r.chunks, min(steps, max(groupLanes/together, min(2*groupLanes/together, steps/(4*t.Length)))))
	first, end := t.Spans[0].Lo, t.Spans[steps-1].Hi
	for i, chunk := range r.chunks {
		r.chunks[i] = appendExchanges(chunk[:0], t.Spans[:(i+1)*steps/len(r.chunks)], i*steps/len(r.chunks), first-1)
	}
	r.eachGroup(t, t.Src[0].From(first, 0), 1, end-first, steps, lanes, func(_ int, results, elements [][]float64) {
		r.slideGroup(t, results, elements)
	})
}

// appendExchanges takes an empty window through the spans from one on. Their elements count from an origin.
func appendExchanges(exchanges []exchange, spans []Span, from, origin int) []exchange {
	const usual = 3 // so many are written for every span, since the number that it needs cannot be foreseen
	lo := spans[from].Lo - origin
	for output, hi := from, lo; output < len(spans); output++ {
		span := Span{spans[output].Lo - origin, spans[output].Hi - origin}
		left, entering := min(span.Lo, hi), max(span.Lo, hi)
		known, n := len(exchanges), max(1, left-lo, span.Hi-entering)
		exchanges = slices.Grow(exchanges, n+usual)[:known+n]
		added := exchanges[known : known+max(n, usual)]
		for i := range added {
			added[i] = exchange{ifBelow(lo+i, left), ifBelow(entering+i, span.Hi), output}
		}
		lo, hi = span.Lo, span.Hi
	}
	return exchanges
}

func ifBelow(element, end int) int { return element & ((element - end) >> 63) }

// slideGroup has a column for each chunk of each lane.
func (r *exchanger) slideGroup(t *Tile, results, elements [][]float64) {
	const batch = 64
	columns, most := len(elements)*len(r.chunks), 0
	r.Start(t, columns)
	width := len(r.entering)
	r.leaving, r.shown = sized(r.leaving, batch*width), sized(r.shown, batch*width)
	for _, chunk := range r.chunks {
		most = max(most, len(chunk))
	}
	for _, own := range elements {
		own[0] = math.NaN()
	}
	for done := 0; done < most; done += batch {
		eachColumn := func(visit func(column, lane int, exchanges []exchange)) {
			for column := range columns {
				chunk := r.chunks[column/len(elements)]
				visit(column, column%len(elements), chunk[min(done, len(chunk)):min(done+batch, len(chunk))])
			}
		}
		eachColumn(func(column, lane int, exchanges []exchange) {
			fetch(r.leaving[column:], r.shown[column:], width, elements[lane], exchanges)
		})
		for row := range min(batch, most-done) {
			r.entering = r.shown[row*width:][:width]
			r.replace(t, r.leaving[row*width:], columns)
			r.results(t, r.entering[:columns])
		}
		eachColumn(func(column, lane int, exchanges []exchange) { show(results[lane], r.shown[column:], width, exchanges) })
	}
}

// fetch fills a column of a batch. It and show are not inlined, which leaves their loops the registers.
//
//go:noinline
func fetch(leaving, entering []float64, width int, elements []float64, exchanges []exchange) {
	at := 0
	for i := range exchanges {
		leaving[at], entering[at] = elements[exchanges[i].leaving], elements[exchanges[i].entering]
		at += width
	}
	for ; at < len(entering); at += width { // the chunk has ended
		leaving[at], entering[at] = elements[0], elements[0]
	}
}

//go:noinline
func show(results, shown []float64, width int, exchanges []exchange) {
	for i := range exchanges {
		results[exchanges[i].output] = shown[i*width]
	}
}
