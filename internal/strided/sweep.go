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

	shape                       shape
	laneTile, stepTile, chunk   int
	marked, streams, overwrites bool
}

// A shape is the way that a sweep's kernel goes through a tile.
type shape int

const (
	across   shape = iota // vectors of neighbouring lanes
	along                 // vectors of neighbouring steps
	serial                // one element at a time, with any strides
	endToEnd              // vectors over short lanes that follow one another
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
	// conflictStride is a multiple of elements that puts rows into few cache
	// sets. A few times that, each row is also a stream of its own.
	conflictStride = 128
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
	case costly && !few:
		s.shape = across
	case !stepsInner(src) || !stepsInner(output):
		if s.shape = across; few && (s.lanes.Stride[src] != 1 || s.lanes.Stride[output] != 1) {
			s.shape = serial
		}
	case s.isEndToEnd():
		s.shape = endToEnd
	case s.steps.Len < shortLane || few && (s.marked || s.steps.Stride[src] != 1):
		s.shape = serial
	case s.marked:
		s.shape = across
	default:
		s.shape = along
	}
}

func (s *sweep) isEndToEnd() bool {
	n := s.steps.Len
	packed := func(operand int) bool { return s.steps.Stride[operand] == 1 && s.lanes.Stride[operand] == n }
	return n >= 2 && n <= lanes.ShortSteps && s.lanes.Len >= narrowestShare && packed(src) && packed(dst) &&
		!s.folds && !s.marked && !s.overwrites && !s.has(edge)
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

// canStream reports whether the kernel's vectors fill long runs of whole cache
// lines. A lone ordered lane and a costly operation leave memory time to spare.
func (s *sweep) canStream() bool {
	const longRun = 256
	switch {
	case !s.direct(dst) || s.op.Cost >= costlyOp:
		return false
	case s.shape == across:
		return s.lanes.Len >= longRun && s.op.Stored.Bytes(s.steps.Stride[dst])%mem.CacheLine == 0
	case s.shape == along:
		return s.steps.Len >= longRun && (s.lanes.Len > 1 || s.op.Split != lanes.Never)
	}
	return s.shape == endToEnd
}

// direct reports whether the kernel can use an operand where it lies.
func (s *sweep) direct(operand int) bool {
	switch {
	case s.views[operand].Kind != s.wanted(operand):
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
			capacity = stagedTile
			stepStride := s.steps.Stride[operand]
			crosswise = crosswise || stepStride > 0 && stepStride < s.lanes.Stride[operand]
		}
	}
	switch {
	case s.shape == across && crosswise:
		s.laneTile = min(s.lanes.Len, max(squareSide, capacity/s.steps.Len))
		s.stepTile = max(squareSide, capacity/s.laneTile)
	case s.shape == across:
		s.laneTile = min(s.lanes.Len, widestTile/len(s.op.State))
		s.stepTile = max(fewestSteps, capacity/s.laneTile)
	default:
		together := min(s.lanes.Len, fewLanes)
		s.stepTile = min(s.steps.Len, capacity/together&^63)
		s.laneTile = min(s.lanes.Len, widestTile, max(together, capacity/s.stepTile&^(fewLanes-1)))
	}
	// A chunk of few lanes is short enough for the processor to overlap its strips.
	switch {
	case s.lanes.Len == 1:
		s.chunk = s.stepTile
	case s.shape != across || s.lanes.Len < narrowestShare:
		s.chunk = shortLane
	case s.folds || s.steps.Stride[src] < 4*conflictStride && s.steps.Stride[src]%conflictStride != 0:
		s.chunk = 2 * fewestSteps
	default:
		s.chunk = fewestSteps
	}
}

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
		carry   [2][]byte
		tasks   = ceilDiv(steps, stretch)
	)
	s.op.Allot(&carry, buffers[:], s.lanes.Len)
	s.parallel(workers, tasks, func(w *walker, task int) {
		from, to, last := task*stretch, min(steps, (task+1)*stretch), task == tasks-1
		w.clear(s.lanes.Len)
		if s.folds || !last {
			w.advance(at, from, to, true)
		}
		total := w.block.State
		s.op.Allot(&w.block.State, w.buffers[2:], s.lanes.Len)
		turn.Wait(task)
		if task == 0 {
			w.begin(at)
			copyState(carry, w.block.State)
		}
		copyState(w.block.State, carry)
		s.op.Merge(carry, total, s.lanes.Len)
		turn.Done()
		if !s.folds {
			// Writing overlaps with reading the stretch that this thread will likely get next.
			w.block.Ahead = int(w.block.Direction) * workers * stretch * s.op.Stored.Size()
			w.advance(at, from, to, false)
		} else if last {
			w.finish(at, carry)
		}
	})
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
