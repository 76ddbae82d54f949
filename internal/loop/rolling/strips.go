package rolling

import (
	"cmp"

	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// narrowStrip is the lanes of a strip that is staged: a cache line.
	narrowStrip = 8
	// A strip that is used where it lies has up to wideStrip lanes, and fewer if their runs come to more than mostInRuns elements.
	wideStrip, mostInRuns = 256, 1 << 18
	// stripCost is the time for an element, in bytes of memory traffic.
	stripCost = 32
)

// A strip is lanes that a Roller takes side by side, through a stretch of the one that is lowest in memory.
type strip struct {
	stretch
	at    layout.Offsets // of that lane's position 0
	lanes layout.Loop
	// depth is how many lanes each of those stands for. They are interleaved in memory, and turned together.
	depth int
	// isApart says that the lanes are not neighbours, and are used where they lie all the same.
	isApart bool
	// streams says that the results go around the cache, as streams.go explains.
	streams bool
}

// A stripPlan cuts each stretch into strips. It is in the Job, since a closure would be a small call's only allocation.
type stripPlan struct {
	stretches        []stretch
	width, across    int // the lanes of a strip, and the strips that make up all lanes
	isApart, streams bool
}

func stepsOf(stretches []stretch) (steps int) {
	for _, s := range stretches {
		steps += s.to - s.from
	}
	return steps
}

func longestOf(stretches []stretch) (steps int) {
	for _, s := range stretches {
		steps = max(steps, s.to-s.from)
	}
	return steps
}

func (j *Job) runStrips(stretches []stretch) {
	steps := stepsOf(stretches)
	fillsVectors := j.lanes.Len >= narrowStrip || j.areNeighbours(&j.lanes) && j.Family.FillsVectors(j.lanes.Len)
	switch {
	case !fillsVectors && j.repaysOverlap(longestOf(stretches)):
		j.strips.stretches = stretches
		j.share(j.outer.Len()*len(stretches), steps, stripCost, (*worker).runOverlapping)
	case !fillsVectors && j.repaysChunks(steps/len(stretches)):
		j.runChunks(stretches, steps)
	default:
		j.runSideBySide(stretches, steps)
	}
}

func (j *Job) runSideBySide(stretches []stretch, steps int) {
	width, isApart := j.leastWidth(), j.lanes.Stride[dst] != 1 && j.takesApart()
	workers := j.workersFor(steps, stripCost)
	streamed := j.streamedWidth()
	widest := cmp.Or(streamed, min(wideStrip, mostInRuns/j.length()), 1)
	if j.areNeighbours(&j.lanes) && j.lanes.Len <= max(widest, wideStrip) && workers > j.outer.Len() {
		stretches = j.cutInTime(stretches, steps/workers) // threads that split such short rows would share their cache lines
	}
	if isApart || j.areNeighbours(&j.lanes) {
		sharers := layout.CeilDiv(workers, j.outer.Len()*len(stretches))
		strips := layout.RoundUp(layout.CeilDiv(j.lanes.Len, widest), sharers)
		width = layout.RoundUp(layout.CeilDiv(j.lanes.Len, strips), narrowStrip)
	}
	if isApart { // one tile then has whole lanes, which memory delivers fastest
		width = min(width, max(narrowStrip, tile.Direct/layout.RoundUp(j.steps.Len, j.length())&^(narrowStrip-1)))
	}
	j.strips = stripPlan{stretches, width, layout.CeilDiv(j.lanes.Len, width), isApart, streamed > 0}
	j.share(j.outer.Len()*len(stretches)*j.strips.across, steps, stripCost, (*worker).runNumberedStrip)
}

func (w *worker) runNumberedStrip(task int) {
	p := &w.strips
	row := task / p.across
	s := w.stripOf(p.stretches[row%len(p.stretches)], row/len(p.stretches), task%p.across*p.width, p.width)
	s.isApart, s.streams = p.isApart, p.streams
	w.runStrip(&s)
}

// leastWidth returns the lanes of a strip that repay its fixed costs.
func (j *Job) leastWidth() int { return max(j.Family.LanesTogether(j.length()), j.shortLanes()) }

// shortLanes returns how many whole ones, in cache lines, are no more than a small tile.
func (j *Job) shortLanes() int { return min(wideStrip, 2*tile.Staged/j.steps.Len) &^ (narrowStrip - 1) }

// cutInTime returns stretches of about so many steps, unless that is too few runs.
func (j *Job) cutInTime(stretches []stretch, steps int) (parts []stretch) {
	steps = max(chunkRuns, layout.CeilDiv(steps+1, j.length())) * j.length()
	for _, s := range stretches {
		for from := s.from; from < s.to; from += steps {
			parts = append(parts, stretch{from, min(s.to, from+steps), s.primes || from > s.from})
		}
	}
	return parts
}

func (j *Job) areNeighbours(lanes *layout.Loop) bool {
	return lanes.Stride[x] == 1 && lanes.Stride[dst] == 1
}

// liesSideBySide reports whether a kernel can use neighbouring lanes where they lie.
func (j *Job) liesSideBySide(lanes *layout.Loop) bool {
	return j.areNeighbours(lanes) && j.Skip == nil && j.Dst.Kind == j.wide()
}

// takesApart reports whether the Roller can use lanes, or chunks of them, that are not neighbours where they lie.
func (j *Job) takesApart() bool {
	for i, v := range j.views[:skip] {
		isLikeDst := j.steps.Stride[i] == j.steps.Stride[dst] && (j.lanes.Len == 1 || j.lanes.Stride[i] == j.lanes.Stride[dst])
		if v != nil && (v.Kind != j.wide() || v.Bands != nil || !isLikeDst) {
			return false
		}
	}
	return j.Skip == nil && j.Family.TakesLanesApart()
}

// stripOf returns up to width lanes from first on, in a turn of the outer loops.
func (j *Job) stripOf(steps stretch, turn, first, width int) strip {
	s := strip{stretch: steps, at: j.lanes.Move(j.outer.Move(layout.Offsets{}, turn), first), lanes: j.lanes, depth: 1}
	s.lanes.Len = min(width, j.lanes.Len-first)
	return s
}
