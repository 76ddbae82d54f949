package rolling

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

// A route divides the steps, which count in the order of travel, between the methods. The inside of a long
// segment is a stretch, for a Roller. A crowd is short segments, which a Roller takes in turn, each whole.
// Centered windows have an edge at each end of a stretch. Windows by Times slide from turn to turn.
// What is left is a passage, for a Queue.
type route struct {
	stretches, crowds []stretch
	edges             []edge
	passages          []passage
	turns             []turn
	times             []int64 // for those, rising in the order of travel
}

// A stretch is the steps at which its windows end. The first starts a run.
type stretch struct {
	from, to int
	primes   bool // the run before it is of the same segment
}

// A passage that follows a stretch goes over its last steps again, to fill the queue, and shows nothing for those.
type passage struct {
	from, shownFrom, to int
	age                 int64 // of the segment at from
	resumes             bool  // from a Carry
}

// shift is how far an output is from the end of its window.
func (j *Job) shift() int {
	if j.Has(op.Exclusive) {
		return 1
	}
	return -int(j.Ahead)
}

func (j *Job) route() (r route) {
	if j.looksBackAlone() && !j.Has(op.Restart|op.Exclusive) { // the usual case, which spares a small call the rest
		j.whole[0] = stretch{to: j.steps.Len}
		return route{stretches: j.whole[:]}
	}
	if j.Has(op.Times) {
		if r, isShared := j.routeByTimes(); isShared {
			return r
		}
	}
	n, next := j.steps.Len, passage{resumes: j.Carry != nil}
	age, isShared := int64(0), true
	if j.Carry != nil && j.Length < int64(n) {
		age, isShared = j.Carry.lanes[0].age, j.Carry.isAlike(false)
	}
	suitsRoller := isShared && j.suitsRoller()
	switch {
	case suitsRoller && !j.sharesRestarts():
		return route{crowds: []stretch{{to: n}}}
	case j.Ahead > 0:
		return j.routeCentered()
	}
	endPassage := func(to int) {
		if next.to = to; next.from < to {
			r.passages = append(r.passages, next)
		}
	}
	if suitsRoller {
		start := 0
		for end := range j.segmentEnds(0, 0, n) {
			switch {
			case end == start: // the lane restarts at its first step
			case j.isCrowded(end-start) && age == 0 && (end < n || j.Carry == nil):
				endPassage(start)
				r.crowds = crowdedWith(r.crowds, start, end)
				next.from, next.shownFrom, next.age, next.resumes = end, end, 0, false // to copy a whole one would take most of the time of a short segment
			default:
				if s, isLong := j.stretchOf(start, end, age); isLong {
					endPassage(s.from + j.shift())
					r.stretches, next = append(r.stretches, s), j.passageAfter(s, start, end, age)
				}
			}
			start, age = end, 0
		}
	}
	endPassage(n)
	return r
}

const (
	// longestCrowded is the steps from which a lone lane's segment repays cutting it into chunks.
	longestCrowded = 2048
	// largestCrowd is the steps of a task.
	largestCrowd = 1 << 14
)

// isCrowded reports whether a segment of so many steps is best taken whole.
func (j *Job) isCrowded(steps int) bool {
	longest := longestCrowded
	if j.lanes.Len >= narrowStrip {
		longest /= narrowStrip
	}
	return j.Has(op.Restart|op.Exclusive) && steps < longest
}

// crowdedWith adds a segment to the last crowd, or begins another.
func crowdedWith(crowds []stretch, start, end int) []stretch {
	if last := len(crowds) - 1; last >= 0 && crowds[last].to == start && end-crowds[last].from <= largestCrowd {
		crowds[last].to = end
		return crowds
	}
	return append(crowds, stretch{from: start, to: end})
}

// stretchOf takes a segment that has had so many steps in earlier pieces.
func (j *Job) stretchOf(start, end int, age int64) (s stretch, isLong bool) {
	const fewestElements = 64 // repay setting a stretch up
	run := j.length()
	s = stretch{from: start, to: end - j.shift(), primes: age > 0}
	if s.primes {
		s.from += run + int((int64(run)-age%int64(run))%int64(run))
	}
	shortest := run + 1 // the passage after it may go over a run again
	if j.looksBackAlone() {
		shortest = 1
	}
	return s, s.to-s.from >= shortest && (!j.Has(op.Restart) || (s.to-s.from)*(j.Dst.Len()/j.steps.Len) >= fewestElements)
}

func (j *Job) passageAfter(s stretch, start, end int, age int64) passage {
	if end < j.steps.Len || j.Carry == nil {
		return passage{from: end, shownFrom: end}
	}
	run := j.length()
	from := s.from + (s.to-s.from-run)/run*run
	return passage{from: from, shownFrom: s.to + j.shift(), age: age + int64(from-start)}
}

func (j *Job) sharesRestarts() bool {
	isOwn := func(l layout.Loop) bool { return l.Stride[restart] != 0 }
	return (j.lanes.Len == 1 || !isOwn(j.lanes)) && !slices.ContainsFunc(j.outer, isOwn)
}

func (j *Job) suitsRoller() bool {
	const shortestOwn = 16 // steps repay a call for a single lane
	if !j.sharesRestarts() {
		return j.Carry == nil && !j.Has(op.Times) && (j.steps.Len >= shortestOwn || j.Ahead > 0 || j.bundlesWholeLanes())
	}
	return !j.Has(op.Times) && (j.Carry == nil || j.Length < int64(j.steps.Len))
}

// segmentEnds yields the steps from "from" to "to" at which a lane restarts, and then "to". Its marks are at the given offset.
func (j *Job) segmentEnds(at, from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		var marks tile.Stage
		if j.Restart != nil {
			marks.Open(j.Restart, elem.Bit)
		}
		for from, stride := from, j.steps.Stride[restart]; j.Restart != nil && from < to; from += tile.Staged {
			steps := min(tile.Staged, to-from)
			words := mem.Cast[uint64](marks.Read(tile.Run(at+j.lowest(from, steps)*stride, stride, steps)))
			for position := range j.marked(words, steps) {
				if !yield(from + j.placeOf(position, steps)) {
					return
				}
			}
		}
		yield(to)
	}
}

// marked yields the numbers of the marks among n bits, in the order of travel.
func (j *Job) marked(words []uint64, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := range words {
			i := j.placeOf(k, len(words))
			word := words[i] & kernel.LowBits(min(64, n-64*i))
			if j.Has(op.Reverse) {
				word = bits.Reverse64(word)
			}
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + j.placeOf(bits.TrailingZeros64(word), 64)) {
					return
				}
			}
		}
	}
}
