// Package window holds the statistics of rolling windows.
//
// A window is the end of one run of elements and the start of the next (van Herk;
// Gil and Werman), so a summary of each gives its statistic with no subtraction,
// and nothing outside it leaves a trace. A Queue does that for one lane and any
// window, and is the definition. The assembly does it for lanes side by side and
// windows of one length, with the same bits.
package window

import (
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
)

// An Element has the bits of a float64 or an int64 of each input. Floats are not NaN.
type Element struct {
	X, Y    uint64
	Present bool
}

// A Queue has the elements of one lane's window.
type Queue interface {
	Push(e Element)
	Pop() // the oldest
	Clear()
	// Value returns the bits of the statistic. Of nothing, that of floats is junk but for a sum.
	Value() uint64
	Clone() Queue
}

// Params are the settings of a statistic, in the order in which the assembly reads them.
type Params struct {
	MinCount float64 // only the assembly applies it
	Lost     float64 // degrees of freedom: 1 for a sample, 0 for a population
	// Down, a power of two, keeps the sum of a mean in range, and Up undoes it.
	Down, Up float64
	Fraction float64 // of a quantile
	Nothing  uint64  // an integer extreme of nothing
}

// A Family is a statistic of float64s or of int64s.
type Family struct {
	NewQueue func(p *Params) Queue
	Parts    int // the numbers in the assembly's summary
	vectors  *vectors
}

// vectors take the rows from "from" to "to" of t's lanes from lane to end.
type vectors [isa.Levels]func(t *Tile, from, to, lane, end int)

// HasVectors reports whether f has assembly for this processor.
func (f *Family) HasVectors() bool { return f.vectors != nil && f.vectors[isa.Active] != nil }

// Run takes so many steps of t, of which the first starts a run. To it every NaN is absent.
func (f *Family) Run(t *Tile, steps, lanes int) {
	const wideVector = 8
	level, done := isa.Active, 0
	if level == isa.AVX512 {
		level, done = isa.Narrow(), lanes/wideVector*wideVector
		f.vectors[isa.AVX512](t, 0, steps, 0, done)
	}
	f.vectors[level](t, 0, steps, done, lanes)
}

// A Tile is some steps of lanes that lie side by side. The assembly reads these fields.
type Tile struct {
	Src [2]kernel.Plane
	Dst kernel.Plane
	// Suffixes has LaneBytes for each lane, which summarise each end of the last
	// run. Zeros stand for nothing.
	Suffixes  []byte
	LaneBytes int
	Length    int  // of a window, and of a run
	Primes    bool // only the suffixes are wanted
	Params    Params
}
