package window

// Each summary has its own copies of the three loops, for the compiler to expand.

func (sum) Slide(q *stacks[sum], results []uint64, elements []Element, spans []Span) {
	sliding(sum.With, sum.Value, ofFloats)(q, results, elements, spans)
}

func (s sum) Roll(w *walker, slots []slot[sum]) {
	rolling(sum.With, sum.Value, ofFloats)(s, w, slots)
}

func (sum) Row(p *Params, job int, to, from, x, y []uint64, lanes int) {
	rowing(sum.Empty, sum.With, sum.Value, ofFloats)(p, job, to, from, x, y, lanes)
}

func (intSum) Slide(q *stacks[intSum], results []uint64, elements []Element, spans []Span) {
	sliding(intSum.With, intSum.Value, 0)(q, results, elements, spans)
}

func (s intSum) Roll(w *walker, slots []slot[intSum]) {
	rolling(intSum.With, intSum.Value, 0)(s, w, slots)
}

func (intSum) Row(p *Params, job int, to, from, x, y []uint64, lanes int) {
	rowing(intSum.Empty, intSum.With, intSum.Value, 0)(p, job, to, from, x, y, lanes)
}

func (mean) Slide(q *stacks[mean], results []uint64, elements []Element, spans []Span) {
	sliding(mean.With, mean.Value, ofFloats)(q, results, elements, spans)
}

func (s mean) Roll(w *walker, slots []slot[mean]) {
	rolling(mean.With, mean.Value, ofFloats)(s, w, slots)
}

func (mean) Row(p *Params, job int, to, from, x, y []uint64, lanes int) {
	rowing(mean.Empty, mean.With, mean.Value, ofFloats)(p, job, to, from, x, y, lanes)
}

func (extreme[O]) Slide(q *stacks[extreme[O]], results []uint64, elements []Element, spans []Span) {
	sliding(extreme[O].With, extreme[O].Value, ofFloats)(q, results, elements, spans)
}

func (s extreme[O]) Roll(w *walker, slots []slot[extreme[O]]) {
	rolling(extreme[O].With, extreme[O].Value, ofFloats)(s, w, slots)
}

func (extreme[O]) Row(p *Params, job int, to, from, x, y []uint64, lanes int) {
	rowing(extreme[O].Empty, extreme[O].With, extreme[O].Value, ofFloats)(p, job, to, from, x, y, lanes)
}

func (intExtreme[O]) Slide(q *stacks[intExtreme[O]], results []uint64, elements []Element, spans []Span) {
	sliding(intExtreme[O].With, intExtreme[O].Value, 0)(q, results, elements, spans)
}

func (s intExtreme[O]) Roll(w *walker, slots []slot[intExtreme[O]]) {
	rolling(intExtreme[O].With, intExtreme[O].Value, 0)(s, w, slots)
}

func (intExtreme[O]) Row(p *Params, job int, to, from, x, y []uint64, lanes int) {
	rowing(intExtreme[O].Empty, intExtreme[O].With, intExtreme[O].Value, 0)(p, job, to, from, x, y, lanes)
}

func (spread[F]) Slide(q *stacks[spread[F]], results []uint64, elements []Element, spans []Span) {
	sliding(spread[F].With, spread[F].Value, ofFloats|hasOrigins)(q, results, elements, spans)
}

func (s spread[F]) Roll(w *walker, slots []slot[spread[F]]) {
	rolling(spread[F].With, spread[F].Value, ofFloats|hasOrigins)(s, w, slots)
}

func (spread[F]) Row(p *Params, job int, to, from, x, y []uint64, lanes int) {
	rowing(spread[F].Empty, spread[F].With, spread[F].Value, ofFloats|hasOrigins)(p, job, to, from, x, y, lanes)
}

func (pair[F]) Slide(q *stacks[pair[F]], results []uint64, elements []Element, spans []Span) {
	sliding(pair[F].With, pair[F].Value, ofFloats|ofPairs|hasOrigins)(q, results, elements, spans)
}

func (s pair[F]) Roll(w *walker, slots []slot[pair[F]]) {
	rolling(pair[F].With, pair[F].Value, ofFloats|ofPairs|hasOrigins)(s, w, slots)
}

func (pair[F]) Row(p *Params, job int, to, from, x, y []uint64, lanes int) {
	rowing(pair[F].Empty, pair[F].With, pair[F].Value, ofFloats|ofPairs|hasOrigins)(p, job, to, from, x, y, lanes)
}
