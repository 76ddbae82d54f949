// Package window holds the statistics of rolling windows.
//
// A window is the end of one run of elements and the start of the next (van Herk;
// Gil and Werman), so a summary of each gives its statistic with no subtraction,
// and nothing outside it leaves a trace. A Queue does that for one lane and any
// window, and is the definition. A Roller does it for lanes side by side and
// windows of one length, with the same bits, Rollers.Slide for any windows that
// those lanes share, and Queues for those a row at a time. Quantiles have methods of their own.
package window

import (
	"cmp"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// An Element has the bits of a float64 or an int64 of each input. Floats are not NaN.
type Element struct {
	X, Y    uint64
	Present bool
}

// A Span is the elements of one window.
type Span struct{ Lo, Hi int }

// A Queue moves a window along one lane.
type Queue interface {
	// Slide gives the bits of the statistic of each span. Neither end ever goes back, from one
	// call to the next. Of nothing, the statistic of floats is junk but for a sum.
	Slide(results []uint64, elements []Element, spans []Span)
	// Forget says that n elements before the last window are gone, and the rest have moved up.
	Forget(n int)
	// Boundary returns an element that a window has had or will have. The bits of later
	// results depend on where the lane began only through when that element leaves.
	Boundary() int
	Clear()
	Clone() Queue
}

// A Family is a statistic of float64s or of int64s.
type Family struct {
	NewQueue func(p *Params) Queue
	plain    func(w *walker, t *Tile, steps, lanes int) // nil for a quantile
	parts    int                                        // the numbers in the assembly's summary
	vectors  *vectors                                   // nil for a quantile
	dense    *vectors                                   // for windows that must be full, and so need no count; may be nil
	spanned  *vectors                                   // for windows of any lengths; nil for a quantile
	rows     rows                                       // empty for a quantile
}

// IsQuantile reports whether f orders its elements, where the others summarise them.
func (f *Family) IsQuantile() bool { return f.plain == nil }

// vectors take the rows from "from" to "to" of t's lanes from lane to end.
type vectors [isa.Levels]func(t *Tile, from, to, lane, end int)

// The lanes of AVX-512's vector, and of AVX2's.
const wideVector, narrowVector = 8, 4

func (v *vectors) run(t *Tile, steps, lanes int) {
	done := 0
	if isa.Active == isa.AVX512 && (!t.IsApart || !conflicts(t.Src[0].Col)) {
		done = lanes / wideVector * wideVector
		v[isa.AVX512](t, 0, steps, 0, done)
	}
	ragged := lanes % narrowVector
	if lanes < narrowVector || ragged == 0 || t.IsApart || isa.IsNEON() {
		v[isa.Narrow()](t, 0, steps, done, lanes)
		return
	}
	// To do some lanes again is quicker than to take the last by themselves. They then need other slots.
	v[isa.Narrow()](t, 0, steps, done, lanes-ragged)
	suffixes := t.Suffixes
	t.Suffixes = suffixes[(narrowVector-ragged)*t.LaneBytes:]
	v[isa.Narrow()](t, 0, steps, lanes-narrowVector, lanes)
	t.Suffixes = suffixes
}

// lightParts are the most of a summary for which idle lanes of a vector cost less than turning chunks does.
const lightParts = 2

// FewestInVectors returns how many neighbouring lanes f's Roller needs to gain from vectors.
func (f *Family) FewestInVectors() int {
	switch {
	case !f.TakesLanesApart():
		return groupLanes
	case f.parts <= lightParts:
		return narrowVector / 2
	}
	return narrowVector
}

// FillsVectors reports whether so many neighbouring lanes are quicker where they lie than in chunks, though some may be done twice.
func (f *Family) FillsVectors(lanes int) bool {
	leavesHalfIdle := lanes == narrowVector/2 || lanes == narrowVector+1 && f.parts > lightParts
	return lanes >= f.FewestInVectors() && !leavesHalfIdle
}

// conflicts reports whether a wide vector's lanes, so many elements apart, would have more lines in one set of the cache than it holds.
func conflicts(distance int) bool { return distance%256 == 0 }

// LanesApart returns how many lanes fill the vectors of a Tile that IsApart, for windows of a given length.
func LanesApart(length int) int {
	const longestWide = 1 << 15 // the suffixes of longer ones would crowd the last cache
	if isa.Active == isa.AVX512 && length <= longestWide {
		return wideVector
	}
	return narrowVector
}

// TakesLanesApart reports whether f's Roller does, on this processor.
func (f *Family) TakesLanesApart() bool { return !f.IsQuantile() && !isa.IsNEON() }

// LanesInStep returns how many lanes that lie apart f's Roller is sure to take through each run together.
func (f *Family) LanesInStep() int {
	if isa.Active == isa.Go || !f.TakesLanesApart() {
		return 1
	}
	return narrowVector
}

// LanesTogether returns how many lanes repay each call of f's Roller.
func (f *Family) LanesTogether(length int) int {
	if f.IsQuantile() && length <= longestInserted[isa.Active] {
		return 4 * groupLanes
	}
	return groupLanes
}

// ChunksTogether returns into how many a lone lane of so many runs is best cut for each such call.
func (f *Family) ChunksTogether(length, runs int) int {
	const fewestRuns = 4 // for each chunk, which an inserter fills with one more
	switch longest := longestInserted[isa.Active]; {
	case !f.IsQuantile():
		return groupLanes
	case length > longest || length > longest/2 && runs < fewestRuns*groupLanes:
		return 1 // a ranker gains nothing from more
	}
	return min(f.LanesTogether(length), max(1, runs/fewestRuns/groupLanes)*groupLanes)
}

// FewestInChunks returns the steps from which a lone lane repays setting those up, which is the sooner the more a step costs.
func (f *Family) FewestInChunks() int {
	const fewestParts, partsOfAQuantile = 3200, 32
	return fewestParts / cmp.Or(f.parts, partsOfAQuantile)
}

// A Roller moves windows of one length along lanes that lie side by side. To it every NaN is absent.
type Roller interface {
	// Start empties the windows of so many lanes. It returns the fewest runs that a tile should have.
	Start(t *Tile, lanes int) (runs int)
	// Run takes so many steps of t, of which the first starts a run.
	Run(t *Tile, steps, lanes int)
}

// summarizer is the Roller that the assembly makes.
type summarizer struct {
	family   *Family
	kernels  *vectors
	suffixes mem.Buffer
	hasRun   bool
}

func (s *summarizer) Start(t *Tile, lanes int) int {
	const streakParts = 3 // what a mean keeps of the equal elements that end a run
	parts := s.family.parts
	s.kernels = s.family.vectors
	if s.family.dense != nil && t.Params.isDense {
		s.kernels, parts = s.family.dense, parts-1
	}
	t.LaneBytes, s.hasRun = 8*(parts*t.Length+streakParts), false
	t.Suffixes = s.suffixes.Take((lanes + narrowVector - 1) * t.LaneBytes)
	return 1
}

func (s *summarizer) Run(t *Tile, steps, lanes int) {
	t.IsFirst, s.hasRun = !s.hasRun && !t.Primes, true
	if t.IsOnly {
		t.LaneBytes = 0 // so each strip finds the slots in cache
	}
	s.kernels.run(t, steps, lanes)
	t.IsFlipped = t.IsFlipped != (steps/t.Length%2 == 1)
}

// Rollers are one goroutine's. Their zero value is ready for use.
type Rollers struct {
	summarizer summarizer
	walker     walker
	inserter   inserter
	exchanger  exchanger
	ranker     spanRoller // as a field, the sorts that it holds would be compiled again in each package that imports this
}

type spanRoller interface {
	Roller
	slideSpans(t *Tile, lanes int)
}

// For returns the Roller for f's windows of the given length in so many lanes.
func (r *Rollers) For(f *Family, length, lanes int) Roller {
	switch {
	case !f.IsQuantile() && isa.Active == isa.Go:
		r.walker.family = f
		return &r.walker
	case !f.IsQuantile():
		r.summarizer.family = f
		return &r.summarizer
	case suitsInserter(length, lanes):
		return &r.inserter
	}
	return r.ownRanker()
}

// ownRanker is not inlined, which would show the type to the packages that import this.
//
//go:noinline
func (r *Rollers) ownRanker() spanRoller {
	if r.ranker == nil {
		r.ranker = new(ranker)
	}
	return r.ranker
}

// A Tile is some steps of lanes that lie side by side. The assembly reads these fields.
type Tile struct {
	Src [2]kernel.Plane
	Dst kernel.Plane
	// Ahead is the bytes from an element of Dst, and of each of Src, to memory that is to be prefetched.
	Ahead [3]int
	// Suffixes has LaneBytes for each lane, which summarise each end of the last run.
	Suffixes   []byte
	LaneBytes  int
	Length     int  // of a window, and of a run
	Primes     bool // the steps only fill the windows, and give no results
	IsApart    bool // the lanes need not be neighbours, but are equally far apart in every plane
	IsFarApart bool // and so far that the next few, if prefetched, would be gone again by their turn
	IsFirst    bool // no run came before, so Suffixes has junk
	IsOnly     bool // it has every step of its lanes
	IsFlipped  bool // the summaries go down memory
	Params     Params
	// These are for Rollers.Slide.
	Spans    []Span
	Admitted int // the end of the window before those
}
