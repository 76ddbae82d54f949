package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
)

// A Family is a scan or a reduction, for every element type.
type Family struct {
	// MoreInputs is the number of inputs after the first. All have one kind.
	MoreInputs int
	// Parts is the number of values in a lane's state. The first is what a
	// scan starts From, and the result of a reduction that is not Indexed.
	Parts int
	// Empty is the start of the state before any element. The rest is zeros.
	Empty   [2]Identity
	Reduces bool // there is no output for each step
	Indexed bool // the second part is a position, which is an output
	// ReadsSkip says that no element can stand in for an absent one, so the
	// kernels read Tile.Skip.
	ReadsSkip bool
	// Copies says that the state holds an element as it is, and a count beside it.
	Copies bool
	// OnlyAcross says that a step is too much work to take a lane at a time, so lanes are turned to lie side by side.
	OnlyAcross bool
	// FloatSplit says where a lane of floats may be cut. Integers are exact anywhere.
	FloatSplit Split
	// FloatCost, if not 0, replaces the usual Op.Cost.
	FloatCost int

	Plain *Plain
	// PlainAlong, if not nil, takes the place of Plain where the steps are neighbours in memory.
	PlainAlong *Plain
	vectors    *vectors

	// Merge moves each lane's state past a chunk whose state, begun empty, is
	// next. A family that is cut Nowhere has none.
	Merge func(op *Op, state, next State, lanes int)
	// Vet, if not nil, makes NaN of the first parts that are finite but may be wrong.
	Vet func(state State, lanes int)
	// Finish, if not nil, puts into the first part what the whole state comes to.
	Finish func(op *Op, state State, lanes int, steps int64)
	// IntTotal, if not nil, is a reduction that gives a scan's state sooner, for integers.
	IntTotal *Family
	// Skim, if not nil, finds the state alone, along lanes of which it need read only a part.
	Skim *Plain
	// Shortcut, if not nil, runs a tile that has no options across its lanes. It gives the
	// same bits, but leaves to a lighter family the steps that need less.
	Shortcut func(t *Tile)
	// Guessing, if not nil, lets chunks of a scan that is cut Nowhere run at once all the same.
	Guessing *Guessing
	// Ordered, if not nil, takes the steps in order, for lanes in which this
	// family's own order leaves the range of float64.
	Ordered *Family
}

// A Kernel takes the steps from "from" to "to" of t's lanes from lane to end.
type Kernel func(t *Tile, from, to, lane, end int)

// Plain has a family's definition for each stored kind. It takes any strides.
type Plain [elem.Kinds]Kernel

// vectors has a family's assembly by stored kind, treatment of NaN and instruction set.
type vectors [elem.Kinds][2][isa.Levels]kernels

const keepingNaN, skippingNaN = 0, 1

// kernels are one instruction set's. Any may be nil.
type kernels struct {
	// across is fast if the lanes are Adjacent, and with AVX-512 they must be.
	// Marked is its form for a tile that is Marked.
	across, marked Kernel
	// along takes all lanes, whose steps must be neighbours.
	along func(t *Tile, from, to int)
	group int // along takes so many steps at a time
	// short takes whole lanes that lie end to end, between two elements, and
	// returns where it stopped. Steps numbers the elements from "from" on.
	short func(t *Tile, dst, src []byte, steps []int32, from, to int) int
}

var noKernels kernels

// A Split says where a lane may be cut into chunks that run at the same time.
type Split uint8

// The splits.
const (
	Anywhere      Split = iota // the operation is exactly associative
	AtFixedPlaces              // whatever the number of threads, since it changes the rounding
	Nowhere                    // the order is part of the result
)

// An Identity is a value that a part of the state starts with.
type Identity uint8

// The identities.
const (
	Zero Identity = iota
	// MinusZero lets a leading -0 survive a sum. It is +0 where an exclusive scan shows it.
	MinusZero
	One
	MinusInfinity
	// Lowest and Highest are the limits of the stored kind, but NaN if that is skipped.
	Lowest
	Highest
	// NoPosition is -1.
	NoPosition
	// FirstPosition is 0, which is right if no element beats the first part. It is -1 if NaN is skipped.
	FirstPosition
	// Vacant is a signalling NaN, which no arithmetic gives.
	Vacant
	// FirstParam has the bits of that parameter.
	FirstParam
)

// An Op is a family's form for one element type. Like a kernel.Map, it fits in registers.
type Op struct {
	*Family
	Kinds
	SkipNaN bool
	Params  *Params // may be nil
}

// Kinds are the element types of an Op.
type Kinds struct {
	Given   elem.Kind // of the operation's arrays
	Stored  elem.Kind // of a Tile's Src and Dst
	Running elem.Kind // of the state, but for a position
}

// Params are the numbers that a family's kernels take beside the elements.
type Params [maxParams]float64

// For returns the Op for elements of kind k.
func (f *Family) For(k elem.Kind, skipNaN bool) Op {
	op := Op{Family: f, Kinds: Kinds{k, k, elem.Float64}, SkipNaN: skipNaN && !k.IsInt()}
	switch {
	case f.Picks():
		op.Stored = k.Computed()
	case k.IsHalf():
		op.Stored = elem.Float64
	}
	switch {
	case (f.Indexed || f.Copies) && k.IsInt():
		op.Running = elem.Int64
	case !f.Indexed && (k.IsInt() || f.Picks()):
		op.Running = op.Stored
	}
	return op
}

// Picks reports whether the running value is one of the elements.
func (f *Family) Picks() bool { return f.Empty[0] == Lowest || f.Empty[0] == Highest }

// Split returns where a lane may be cut.
func (op *Op) Split() Split {
	if op.Stored.IsInt() && !op.Copies {
		return Anywhere
	}
	return op.FloatSplit
}

// MultipliesInParts reports whether op is a running product of int64, for which AVX2 has no instruction.
func (op *Op) MultipliesInParts() bool {
	return op.Stored == elem.Int64 && op.Empty[0] == One && !op.Reduces && isa.Active == isa.AVX2
}

// Cost returns the time for an element, in bytes of memory traffic.
func (op Op) Cost() int {
	switch traffic := (2 + op.MoreInputs) * op.Stored.Size(); {
	case op.FloatCost != 0:
		return op.FloatCost
	case op.Indexed:
		return traffic + elem.Int64.Size()
	default:
		return traffic
	}
}

// KindOfPart returns the kind of a part of the state.
func (op *Op) KindOfPart(part int) elem.Kind {
	if op.Indexed && part == 1 {
		return elem.Int64
	}
	return op.Running
}

// ResultPart returns the part of a finished state that is a reduction's result.
func (op *Op) ResultPart() int {
	if op.Indexed {
		return 1
	}
	return 0
}

// Absent returns an element that leaves the state as a skipped one must.
func (op *Op) Absent() elem.Number {
	if op.ReadsSkip { // there is one only under SkipNaN
		return elem.Float(math.NaN())
	}
	return op.empty(0, true)
}

// empty returns a part of the empty state, which an output may show.
func (op *Op) empty(part int, isShown bool) elem.Number {
	switch identity := op.Empty[part]; identity {
	case MinusZero:
		if !isShown {
			return elem.Float(math.Copysign(0, -1))
		}
	case One:
		return elem.Int(1)
	case MinusInfinity:
		return elem.Float(math.Inf(-1))
	case Lowest, Highest:
		lowest, highest := elem.Limits(op.Stored)
		switch {
		case op.SkipNaN:
			return elem.Float(math.NaN())
		case identity == Lowest:
			return lowest
		}
		return highest
	case NoPosition, FirstPosition:
		if identity == NoPosition || op.SkipNaN {
			return elem.Int(-1)
		}
	}
	return elem.Int(0)
}

// kernelsOn returns op's assembly for an instruction set.
func (op *Op) kernelsOn(level isa.Level) *kernels {
	switch {
	case op.vectors == nil:
		return &noKernels
	case op.SkipNaN:
		return &op.vectors[op.Stored][skippingNaN][level]
	}
	return &op.vectors[op.Stored][keepingNaN][level]
}
