package rolling

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

// A route divides the steps, which count in the order of travel, between the two methods. The inside
// of a long segment is a stretch, for a Roller. What lies between those is a passage, for a Queue.
type route struct {
	stretches []stretch
	passages  []passage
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
	n, next := j.steps.Len, passage{resumes: j.Carry != nil}
	age, isShared := int64(0), true
	if j.Carry != nil && j.Length < int64(n) {
		age, isShared = j.Carry.age()
	}
	if isShared && j.suitsRoller() {
		start := 0
		for end := range j.segmentEnds {
			if s, isLong := j.stretchOf(start, end, age); isLong {
				next.to = s.from + max(0, j.shift())
				if next.from < next.to {
					r.passages = append(r.passages, next)
				}
				r.stretches, next = append(r.stretches, s), j.passageAfter(s, start, end, age)
			}
			start, age = end, 0
		}
	}
	next.to = n
	if next.from < n {
		r.passages = append(r.passages, next)
	}
	return r
}

// stretchOf takes a segment that has had so many steps in earlier pieces.
func (j *Job) stretchOf(start, end int, age int64) (s stretch, isLong bool) {
	const fewestElements = 64 // repay setting a stretch up
	run := j.length()
	s = stretch{from: start, to: end - max(0, j.shift()), primes: age > 0 || j.Ahead > 0}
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
	if j.Ahead == 0 && (end < j.steps.Len || j.Carry == nil) {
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
	return !j.Has(op.Times) && j.sharesRestarts() && (j.Length < int64(j.steps.Len) || j.looksBackAlone()) && j.mayTakeNaNAsAbsent()
}

// mayTakeNaNAsAbsent reports whether the kernels for lanes side by side, which do so, give the right results.
func (j *Job) mayTakeNaNAsAbsent() bool {
	return j.needsNoNaNCount() || !hasNaN(j.X) && !hasNaN(j.Y)
}

// needsNoNaNCount reports whether it is enough to know that a number is missing, as a Roller does of a NaN.
func (j *Job) needsNoNaNCount() bool {
	return !j.isFloat() || j.Has(op.SkipNaN) || !j.Has(op.Times) && j.MinCount >= j.Length
}

func hasNaN(v *array.View) bool {
	if v == nil {
		return false
	}
	_, found := elementwise.Find(logic.IsNaN.For(v.Kind), v)
	return found
}

// segmentEnds yields the steps at which every lane restarts, and then the number of steps.
func (j *Job) segmentEnds(yield func(int) bool) {
	n, stride := j.steps.Len, j.steps.Stride[restart]
	var marks tile.Stage
	if j.Restart != nil {
		marks.Open(j.Restart, elem.Bit)
	}
	for from := 0; j.Restart != nil && from < n; from += tile.Staged {
		steps := min(tile.Staged, n-from)
		words := mem.Cast[uint64](marks.Read(tile.Run(j.lowest(from, steps)*stride, stride, steps)))
		for step := range steps {
			if kernel.Bit(words, j.placeOf(step, steps)) != 0 && !yield(from+step) {
				return
			}
		}
	}
	yield(n)
}
