package strided

import (
	"sync"

	"github.com/cumulus/cumulus/internal/elem"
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

	shape              shape
	laneTile, stepTile int
	marked, streams    bool
}

// A shape is the way that a sweep's kernel goes through a tile.
type shape int

const (
	across shape = iota // vectors of neighbouring lanes
	along               // vectors of neighbouring steps
	serial              // one element at a time, with any strides
)

const (
	// fewLanes is the number of lanes that does not fill a vector.
	fewLanes = 4
	// shortLane is the number of steps below which a lane's fixed costs
	// outweigh vectors along it.
	shortLane = 16
	// costlyOp is the Cost from which only full vectors will do.
	costlyOp = 64
	// widestTile keeps the states of a tile's lanes in the first-level cache.
	widestTile = 2048
	// narrowestShare keeps threads that share rows out of each other's cache lines.
	narrowestShare = 64
	// fewestSteps spreads the load and store of a state over several rows,
	// without more streams than a cache set holds.
	fewestSteps = 4
)

func (s *sweep) has(operand int) bool { return s.views[operand].Data != nil }

// pickLanes takes the lanes out of nest, which is in storage order. They are
// its innermost loop, unless that would leave tiles of only a few elements.
func (s *sweep) pickLanes(nest layout.Nest) {
	s.outer, s.lanes = nest.Without(roomiest(nest, s.steps.Len))
}

func roomiest(nest layout.Nest, times int) int {
	const tinyTile = 64
	best := len(nest) - 1
	for i := range nest {
		if nest[len(nest)-1].Len*times < tinyTile && nest[i].Len > nest[best].Len {
			best = i
		}
	}
	return best
}

// pickShape does not look at the number of threads, so results cannot depend on it.
func (s *sweep) pickShape() {
	output := dst
	if s.folds {
		output = src
	}
	stepsInner := func(operand int) bool {
		return s.lanes.Len == 1 || s.steps.Stride[operand] < s.lanes.Stride[operand]
	}
	few, costly := s.lanes.Len < fewLanes, s.op.Cost >= costlyOp
	switch {
	case few && s.op.Split == lanes.Evenly && !s.marked:
		s.shape = along
	case costly && !few && (s.marked || s.steps.Len < 8*shortLane):
		s.shape = across
	case !stepsInner(src) || !stepsInner(output):
		if s.shape = across; few && (s.lanes.Stride[src] != 1 || s.lanes.Stride[output] != 1) {
			s.shape = serial
		}
	case s.steps.Len < shortLane || few && (s.marked || s.steps.Stride[src] != 1):
		s.shape = serial
	case s.marked:
		s.shape = across
	default:
		s.shape = along
	}
}

// wanted returns the kind that the kernel takes an operand in.
func (s *sweep) wanted(operand int) elem.Kind {
	switch {
	case operand == src || operand == dst:
		return s.op.Stored
	case operand == index || operand == edge && s.folds && s.op.Indexed:
		return elem.Int64
	case operand == skip && !s.op.Indexed:
		return elem.Bit
	}
	return s.op.State[0]
}

// direct reports whether the kernel can use an operand where it lies.
func (s *sweep) direct(operand int) bool {
	switch {
	case s.views[operand].Kind != s.wanted(operand), s.streams && operand != src:
		return false
	case s.shape == across:
		return s.lanes.Stride[operand] == 1
	case s.shape == along:
		return s.steps.Stride[operand] == 1
	}
	return true
}

func (s *sweep) pickTiles() {
	capacity, crosswise := directTile, false
	for operand := range edge {
		if s.has(operand) && (operand >= skip || !s.direct(operand)) {
			capacity = 2 * stagedTile
			stepStride := s.steps.Stride[operand]
			crosswise = crosswise || stepStride > 0 && stepStride < s.lanes.Stride[operand]
		}
	}
	switch {
	case s.shape == across && crosswise:
		s.laneTile = min(s.lanes.Len, max(squareSide, capacity/s.steps.Len))
		s.stepTile = max(squareSide, capacity/s.laneTile)
	case s.shape == across:
		// Narrow strips go down the same rows one after another, so those must stay in cache.
		s.laneTile = min(s.lanes.Len, widestTile)
		s.stepTile = max(fewestSteps, stagedTile/s.laneTile)
	default:
		if s.shape == serial {
			capacity = min(capacity, 4*stagedTile)
		}
		together := min(s.lanes.Len, fewLanes)
		s.stepTile = min(s.steps.Len, capacity/together&^63)
		s.laneTile = min(s.lanes.Len, widestTile, max(together, capacity/s.stepTile&^(fewLanes-1)))
	}
}

func (s *sweep) run(w *walker) {
	s.pickShape()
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
	s.parallel(workers, ceilDiv(units, each), func(w *walker, task int) {
		w.whole(task*each, min(units, (task+1)*each), tiles)
	})
}

func (s *sweep) parallel(workers, tasks int, work func(w *walker, task int)) {
	parallel.Run(workers, tasks, func(q *parallel.Queue) {
		w := newWalker()
		defer w.release()
		w.open(s)
		for task := range q.Tasks {
			work(w, task)
		}
	})
}

// smallestShare returns the fewest lanes that are worth a thread.
func (s *sweep) smallestShare() int {
	if s.shape == across && s.lanes.Stride[src] == 1 {
		return narrowestShare
	}
	return fewLanes
}

// share narrows the tiles so that the workers get as many as each other.
func (s *sweep) share(workers, rectangles int) {
	if tiles := ceilDiv(s.lanes.Len, s.laneTile); rectangles*tiles < workers*tasksPerWorker {
		each, unit := ceilDiv(workers, rectangles), s.smallestShare()
		s.laneTile = min(s.laneTile, ceilDiv(s.lanes.Len, ceilDiv(tiles, each)*each*unit)*unit)
	}
}

const (
	// evenStretch and evenAbove are part of the order that Reassociate
	// promises. A stretch stays in the second-level cache between its two passes.
	evenStretch = 1 << 14
	evenAbove   = 1 << 17
)

// stretch returns how many steps a thread should take at a time, or 0 to
// leave each lane to one thread.
func (s *sweep) stretch(workers, rectangles, steps int) int {
	switch {
	case s.has(restart) || s.op.Split == lanes.Never:
	case s.op.Split == lanes.Evenly:
		if rectangles*s.lanes.Len < fewLanes && steps > evenAbove {
			return evenStretch
		}
	case workers > 1 && s.lanes.Len <= s.laneTile && rectangles*ceilDiv(s.lanes.Len, s.smallestShare()) < workers:
		elements := int(parallel.Grain / 64)
		if s.folds {
			elements *= 8 // there is no second pass
		}
		return elements/s.lanes.Len | 63 + 1
	}
	return 0
}

// chain gives stretches of the same lanes to several threads. Each finds its
// stretch's own total, waits for the state before it and passes on the state
// after it. A scan then goes over the stretch again, in cache, to write.
func (s *sweep) chain(workers int, at layout.Offsets, steps, stretch int) {
	var (
		turn    parallel.Turn
		buffers [2]mem.Buffer
		carry   = s.newState(buffers[:], s.lanes.Len)
		tasks   = ceilDiv(steps, stretch)
	)
	s.parallel(workers, tasks, func(w *walker, task int) {
		from, to, last := task*stretch, min(steps, (task+1)*stretch), task == tasks-1
		w.clear(s.lanes.Len)
		if s.folds || !last {
			w.advance(at, from, to, true)
		}
		total := w.block.State
		w.block.State = s.newState(w.buffers[2:], s.lanes.Len)
		turn.Wait(task)
		if task == 0 {
			w.begin(at)
			copyState(carry, w.block.State)
		}
		copyState(w.block.State, carry)
		s.op.Merge(carry, total, s.lanes.Len)
		turn.Done()
		if !s.folds {
			w.advance(at, from, to, false)
		} else if last {
			w.finish(at, carry)
		}
	})
}

func (s *sweep) newState(buffers []mem.Buffer, n int) (state [2][]byte) {
	for part, k := range s.op.State {
		state[part] = buffers[part].Take(k.Size() * (n + 3))
	}
	return state
}

func copyState(to, from [2][]byte) {
	copy(to[0], from[0])
	copy(to[1], from[1])
}

// A sweeper is the memory of one call, which is pooled so that a small call allocates nothing.
type sweeper struct {
	sweep
	walker
	loops [2][4]layout.Loop
}

var sweepers = sync.Pool{New: func() any { return new(sweeper) }}

func newSweeper(op *lanes.Op) *sweeper {
	s := sweepers.Get().(*sweeper)
	s.sweep.op = op
	return s
}

func (s *sweeper) runAndRelease() {
	s.sweep.run(&s.walker)
	s.walker.close()
	s.sweep = sweep{}
	sweepers.Put(s)
}
