package strided

import (
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/scanopt"
)

// The operands of a sweep. The edge has an element for each lane: a scan's
// initial values, or a reduction's result.
const (
	src = iota
	dst
	index
	skip
	restart
	edge
	absent // a stage only: the element that stands in for skipped ones
)

// A sweep is the plan of a scan or a reduction: for each turn of outer, a
// rectangle of lanes and steps, cut into tiles.
type sweep struct {
	op    *lanes.Op
	views [layout.MaxOperands]View
	flags scanopt.Flags
	folds bool

	outer        layout.Nest
	lanes, steps layout.Loop
	more         layout.Nest // further steps, for a reduction over axes that do not merge

	shape                       shape
	laneTile, stepTile, chunk   int
	marked, streams, overwrites bool
}

func (s *sweep) has(operand int) bool { return s.views[operand].Data != nil }

func (s *sweep) run(w *walker) {
	s.pickShape()
	s.streams = s.streams && s.canStream()
	s.pickTiles()
	rectangles, steps := s.outer.Len(), s.steps.Len*s.more.Len()
	workers := parallel.Workers(int64(rectangles) * int64(s.lanes.Len) * int64(steps) * int64(s.op.Cost))
	if stretch := s.stretch(workers, rectangles, steps); stretch > 0 {
		for i := range rectangles {
			s.chain(workers, s.outer.Move(layout.Offsets{}, i), steps, stretch)
		}
		return
	}
	if workers > 1 {
		s.share(workers, rectangles)
	}
	tiles := (s.lanes.Len-1)/s.laneTile + 1
	if workers == 1 {
		w.open(s)
		w.whole(0, rectangles*tiles, tiles)
		return
	}
	units := rectangles * tiles
	each := ceilDiv(units, workers*tasksPerWorker)
	s.parallel(workers, ceilDiv(units, each), func(w *walker, q *parallel.Queue) {
		for task := range q.Tasks {
			w.whole(task*each, min(units, (task+1)*each), tiles)
		}
	})
}

func (s *sweep) parallel(workers, tasks int, work func(w *walker, q *parallel.Queue)) {
	parallel.Run(workers, tasks, func(q *parallel.Queue) {
		w := walkers.Get()
		defer w.release()
		w.open(s)
		work(w, q)
	})
}

// smallestShare returns the fewest lanes that are worth a thread.
func (s *sweep) smallestShare() int {
	// The processor fetches ahead into the next thread's part of a row, and has to give it back.
	run := int(min(page, parallel.Grain)) / s.op.Stored.Size()
	switch {
	case s.scansRowsInMemory():
		return run
	case s.scansRows():
		return 2 * run
	case s.shape == across && s.lanes.Stride[src] == 1:
		return narrowestShare
	}
	return fewLanes
}

// share narrows the tiles so that the workers get as many as each other.
func (s *sweep) share(workers, rectangles int) {
	if tiles := ceilDiv(s.lanes.Len, s.laneTile); rectangles*tiles < workers*tasksPerWorker && s.lanes.Len >= s.smallestShare()*3/2 {
		each, unit := ceilDiv(workers, rectangles), s.smallestShare()
		s.laneTile = min(s.laneTile, ceilDiv(s.lanes.Len, ceilDiv(tiles, each)*each*unit)*unit)
	}
}

// A sweeper is the memory of one call, which is pooled so that a call on one
// goroutine allocates nothing.
type sweeper struct {
	sweep
	own   walker
	loops [2][4]layout.Loop
}

var sweepers mem.Pool[sweeper]

func newSweeper(op *lanes.Op) *sweeper {
	s := sweepers.Get()
	s.op = op
	return s
}

func (s *sweeper) runAndRelease() {
	s.run(&s.own)
	s.own.close()
	s.sweep = sweep{}
	sweepers.Put(s)
}
