package sweep

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A segmented is the scan of one long lane that restarts. Its segments are independent, so
// threads share them, and each has the kernels of a lane without marks or is beside others.
// Its positions count in the order of storage.
type segmented struct {
	op      lanes.Op
	course  Course
	inPlace bool
	length  int
	views   [initial]array.View // by slot
	strides [initial]int
}

// A region is whole segments.
type region struct{ lo, hi int }

const (
	// longSegment is the mean length from which segments are quicker one at a time, even where lanes gain much from vectors.
	longSegment = 512
	// A row has segmentsInARow or more, since the one at its end is scanned twice.
	segmentsInARow, shortestRow = 16, 1024
	fewestRows, mostRows        = 8, 64
)

// isSegmented reports whether o is such a scan. Earlier states would need more care.
func (o *Operands) isSegmented(op *lanes.Op, axis int) bool {
	return o.Carry == nil && o.From == nil && o.canTakeSegmentsUnmarked(op, axis) && o.Restart.Len() == o.Dst.Len() && int64(o.Dst.Len()) > parallel.Grain/256
}

func scanSegments(op lanes.Op, course Course, o *Operands, inPlace bool) {
	s := &segmented{op: op, course: course, inPlace: inPlace, length: o.Dst.Len()}
	views := o.bySlot(false)
	for slot, v := range views[:initial] {
		if v != nil {
			s.views[slot], s.strides[slot] = *v, v.StrideAlong(course.Axis, len(o.Dst.Shape))
		}
	}
	s.course.Axis = 1

	var shared []region
	for lo, most := 0, int(parallel.Grain/4); lo < s.length; {
		r := region{lo, s.startOf(min(lo+most, s.length), lo)}
		if r.hi > lo {
			shared = append(shared, r)
		} else { // one segment has work for several threads
			r.hi = s.endOf(lo, s.length)
			s.scanRows(r, 1, false, 0)
		}
		lo = r.hi
	}
	if len(shared) > 0 {
		parallel.Run(parallel.Workers(int64(s.length)*int64(op.Cost())), len(shared), func(q *parallel.Queue, _ bool) {
			for task := range q.Tasks {
				s.scanRegion(shared[task])
			}
		})
	}
}

// scanRegion lays short segments side by side, as rows of one length.
func (s *segmented) scanRegion(r region) {
	n := r.hi - r.lo
	mean := restartListOf(&s.views[restart]).meanSegment(r.lo, n)
	rows := min(mostRows, n/max(shortestRow, segmentsInARow*mean)) &^ (fewestRows - 1)
	if mean >= longSegment || mean >= fewestInSegment && !s.op.OnlyAcross || rows == 0 || s.inPlace {
		s.scanRows(r, 1, true, 1)
		return
	}
	steps := (n/rows - 1) | 1 // an odd length spreads the rows over the sets of the cache
	s.scanRows(region{r.lo, r.lo + rows*steps}, rows, true, 1)
	rest := region{s.startOf(r.lo+rows*steps-1, r.lo), r.hi}
	for cut, mended := r.lo+steps, r.lo; cut < rest.lo; cut += steps {
		if own := (region{s.startOf(cut, mended), cut}); own.lo < cut {
			own.hi = s.endOf(cut, r.hi)
			s.scanRows(own, 1, false, 1)
			mended = own.hi
		}
	}
	s.scanRows(rest, 1, true, 1)
}

// scanRows takes some positions as so many lanes, with or without their restarts.
func (s *segmented) scanRows(r region, rows int, restarts bool, threads int) {
	var views [initial]array.View
	var present [initial]*array.View
	steps := (r.hi - r.lo) / rows
	for slot, stride := range s.strides {
		if v := &s.views[slot]; v.HasElements() && (slot != restart || restarts) {
			views[slot], present[slot] = v.With(layout.Matrix(rows, steps, steps*stride, stride), r.lo*stride), &views[slot]
		}
	}
	o := Operands{Dst: present[dst], Skip: present[skip], Restart: present[restart]}
	for i := range o.Src {
		o.Src[i] = present[slotOfInput(i)]
	}
	policy := loop.PolicyFor(o.Dst, s.inPlace)
	policy.Threads = threads
	scanLanes(s.op, s.course, policy, &o, 0, s.inPlace)
}

// cuts marks each position after the lane's first at which a segment's storage starts.
func (s *segmented) cuts() restartList {
	list := restartListOf(&s.views[restart])
	list.at -= int(kernel.BitOf(s.course.Reverse))
	return list
}

// startOf returns where the segment of a position starts, or lo if that is later. The lane's end starts one too.
func (s *segmented) startOf(position, lo int) int {
	if position >= s.length {
		return position
	}
	return s.cuts().last(lo+1, position+1)
}

// endOf returns where it ends, or hi if that is sooner.
func (s *segmented) endOf(position, hi int) int { return s.cuts().first(position+1, hi) }
