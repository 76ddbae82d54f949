// Package sweep is the traversal that carries a state along each lane of an
// array: scans, which write at every step, and reductions, which write at the end.
//
// A sweep sees its operands as rectangles of lanes and steps, one for each turn
// of some outer loops, and cuts those into tiles for the kernels of package lanes.
package sweep

import (
	"sync/atomic"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// Operands are the arrays of a scan or a reduction. All but the first of Src
// broadcast to it, and any that the operation does not have is nil.
type Operands struct {
	Src [lanes.MaxInputs]*array.View
	// Dst has Src's shape, but length 1 on the axes of a reduction.
	Dst *array.View
	// Index is the second output of a scan.
	Index *array.View
	// Skip and Restart are masks, and From has a value for each lane. Only scans have them.
	Skip, Restart, From *array.View
	Carry               *Carry
}

// The slots of the operands in a layout.Loop. Those before initial have an
// element for each step, and the rest one for each lane.
const (
	src = iota + lanes.MaxInputs - 1 // the further inputs come before the first
	dst
	index
	skip
	restart
	initial
	carried
	slots

	result = initial // a reduction's Dst
)

const _ = uint(layout.MaxOperands - slots)

// slotOfInput returns the slot of Src[i].
func slotOfInput(i int) int { return src - i }

// bySlot returns the operands of a scan or, if reduces, a reduction.
func (o *Operands) bySlot(reduces bool) (views [slots]*array.View) {
	for i, in := range &o.Src {
		views[slotOfInput(i)] = in
	}
	views[dst], views[index], views[skip], views[restart], views[initial] = o.Dst, o.Index, o.Skip, o.Restart, o.From
	if reduces {
		views[dst], views[result] = nil, o.Dst
	}
	if o.Carry != nil {
		views[carried] = &o.Carry.parts
	}
	return views
}

// A Loop is a prepared scan or reduction; see package loop.
type Loop struct {
	plan
	outerRoom, moreRoom [4]layout.Loop
}

// Run carries l out on operands with the layouts and kinds that it was prepared
// for. The first input is exactly a scan's output, or all are apart from it.
//
// The operands are a block of a whole, in which position steps came before. A
// Carry has the state from those, and gets the state after these. A reduction's
// result is that of all the steps so far, and its Dst may be nil until that is wanted.
//
// Run reports whether a reduction gave any lane a result that is not finite, and
// that might be in the loop's order; see Reduce.
func (l *Loop) Run(s *Scratch, o *Operands, position int64) (isDoubtful bool) {
	views := o.bySlot(l.op.Reduces)
	b := block{position: position, resumes: o.Carry != nil && o.Carry.isSet, hasDst: o.Dst != nil}
	if l.workers == 1 && l.chunkSteps == 0 {
		s.open(l, &views, b)
		s.runLanes(0, l.outer.Len()*l.laneTiles)
		isDoubtful = s.isDoubtful
		s.Close()
	} else {
		isDoubtful = l.runShared(s, &views, b)
	}
	if o.Carry != nil {
		o.Carry.isSet = true
	}
	return isDoubtful
}

// A block is what one run knows of its place in the whole.
type block struct {
	position int64
	resumes  bool // the carried state comes first, not From
	hasDst   bool
}

// A team is the goroutines of one run. It has copies of the views, so that the
// caller's can stay on its stack.
type team struct {
	*Loop
	block
	own        *Scratch
	views      [slots]*array.View
	copies     [slots]array.View
	isDoubtful atomic.Bool
}

func (l *Loop) runShared(own *Scratch, views *[slots]*array.View, b block) (isDoubtful bool) {
	t := &team{Loop: l, block: b, own: own}
	for slot, v := range views {
		if v != nil {
			t.copies[slot], t.views[slot] = *v, &t.copies[slot]
		}
	}
	if l.chunkSteps == 0 {
		t.shareLanes()
		return t.isDoubtful.Load()
	}
	for rectangle := range l.outer.Len() {
		switch at := l.outer.Move(layout.Offsets{}, rectangle); {
		case l.op.Reduces:
			t.reduceInChunks(at)
		case l.takesSegments:
			t.shareSegments(at)
		default:
			t.scanInChunks(at)
		}
	}
	return t.isDoubtful.Load()
}

// shareLanes gives each goroutine whole lanes.
func (t *team) shareLanes() {
	d := loop.Apportion(t.outer.Len()*t.laneTiles, t.workers)
	t.run(d.Workers, d.Tasks, func(s *Scratch, q *parallel.Queue, _ bool) {
		for task := range q.Tasks {
			s.runLanes(task*d.Size, min(d.Len, (task+1)*d.Size))
		}
	})
}

func (t *team) run(workers, tasks int, work func(s *Scratch, q *parallel.Queue, isCaller bool)) {
	scratches.Share(workers, tasks, t.own, func(s *Scratch, q *parallel.Queue, isCaller bool) {
		s.open(t.Loop, &t.views, t.block)
		work(s, q, isCaller)
		if s.isDoubtful {
			t.isDoubtful.Store(true)
		}
	})
}

var scratches loop.Pool[Scratch, *Scratch]

// A call is pooled, so that one on a single goroutine allocates nothing.
type call struct {
	Loop
	scratch Scratch
}

var calls mem.Pool[call]
