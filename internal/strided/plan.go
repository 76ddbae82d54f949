package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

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
	// longCostlyLane is the number of steps from which such an operation loses
	// less to its last, scalar steps than to transposing its lanes.
	longCostlyLane = 1024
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
	// page is how far the processor follows a stream, in bytes.
	page = 4096
	// cachedScan is the size of input, in parallel.Grains, up to which a scan was measured to run at the caches' pace.
	cachedScan = 4
)

// costlyStrip is the number of lanes whose chains a costly operation overlaps.
var costlyStrip = [isa.Levels]int{isa.Go: 16, isa.AVX2: 16, isa.AVX512: 32}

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
		return s.lanes.Len == 1 || s.steps.Len > 1 && s.steps.Stride[operand] < s.lanes.Stride[operand]
	}
	few, costly := s.lanes.Len < fewLanes, s.op.Cost >= costlyOp
	switch {
	case few && s.op.Split == lanes.Evenly && !s.marked && (costly || !s.folds),
		costly && !s.marked && s.steps.Len >= longCostlyLane && stepsInner(src):
		s.shape = along
	case costly && !few:
		s.shape = across
	case !stepsInner(src) || !stepsInner(output):
		s.shape = across
		if few && (s.lanes.Stride[src] != 1 || s.lanes.Stride[output] != 1) {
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
	case s.shape == across && crosswise && s.op.Cost >= costlyOp:
		// Its own work hides nothing of the memory's, so the runs must be long.
		s.laneTile = min(s.lanes.Len, roundUp(ceilDiv(capacity, s.steps.Len), costlyStrip[isa.Active]))
		s.stepTile = 4 * capacity / s.laneTile
	case s.shape == across && crosswise:
		s.laneTile = min(s.lanes.Len, max(squareSide, capacity/s.steps.Len))
		s.stepTile = max(squareSide, capacity/s.laneTile)
	case s.shape == across:
		s.laneTile = min(s.lanes.Len, widestTile/len(s.op.State))
		s.stepTile = max(fewestSteps, capacity/s.laneTile)
	case s.shape == endToEnd && capacity == directTile:
		// Its kernel reads no states, and each tile's first and last lanes are slow.
		s.laneTile, s.stepTile = min(s.lanes.Len, capacity/s.steps.Len), s.steps.Len
	default:
		if capacity == stagedTile {
			capacity *= 4 // each of its rows has fixed costs
		}
		together := min(s.lanes.Len, fewLanes)
		s.stepTile = min(s.steps.Len, capacity/together&^63)
		s.laneTile = min(s.lanes.Len, widestTile, max(together, capacity/s.stepTile&^(fewLanes-1)))
	}
	s.chunk = s.pickChunk()
}

// pickChunk returns how many steps a strip of lanes takes before the next strip's turn.
func (s *sweep) pickChunk() int {
	row := s.op.Stored.Bytes(s.steps.Stride[src])
	if s.scansRowsInMemory() && s.lanes.Len >= shortLane {
		// Memory keeps up with rows that share a page only if they are read in
		// order, and rows that start in one cache set evict each other.
		switch conflict := row%(page/2) == 0; {
		case row < page || conflict && s.op.Indexed:
			return 1
		case conflict:
			return 2
		}
	}
	switch {
	case s.lanes.Len == 1:
		return s.stepTile
	case s.shape != across || s.lanes.Len < narrowestShare:
		return shortLane // short enough for the processor to overlap its strips
	case s.folds || s.steps.Stride[src] < 4*conflictStride && s.steps.Stride[src]%conflictStride != 0:
		return 2 * fewestSteps
	}
	return fewestSteps
}

// scansRows reports whether a scan goes down rows where they lie, at the pace of their storage.
func (s *sweep) scansRows() bool {
	return s.shape == across && !s.folds && s.op.Cost < costlyOp && s.lanes.Stride[src] == 1
}

func (s *sweep) scansRowsInMemory() bool {
	return s.scansRows() && int64(s.op.Stored.Bytes(s.views[src].Len())) > cachedScan*parallel.Grain
}

// shortRuns returns how many whole runs of steps, from step "from" on, are best
// packed together. Only a lone lane has nothing else to fill its tiles with.
func (s *sweep) shortRuns(from, to int) int {
	if len(s.more) == 0 || s.lanes.Len > 1 || s.steps.Len >= longRow || s.shape == across || from%s.steps.Len != 0 {
		return 0
	}
	around := s.more[len(s.more)-1].Len
	return min(2*stagedTile, to-from, (around-from/s.steps.Len%around)*s.steps.Len) / s.steps.Len
}
