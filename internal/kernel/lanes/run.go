package lanes

import (
	"sync"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// Across runs t with the lanes side by side.
func (t *Tile) Across() {
	switch {
	case t.Op.Shortcut != nil && formOf(t) == len(usual{}):
		t.Op.Shortcut(t)
	case t.Op.Guessing != nil && t.Lanes == 1 && !t.Marked:
		t.Op.Guessing.loneLane(t)
	case t.NonTemporal:
		t.acrossAll(0, t.Steps)
	default:
		t.across(0, t.Steps, 0, t.Lanes)
	}
}

func (t *Tile) acrossAll(from, to int) {
	head := 0
	if t.NonTemporal {
		head = min(t.Lanes, t.toAlignment(0, 0, 1))
		t.across(from, to, 0, head)
	}
	t.across(from, to, head, t.Lanes)
}

// acrossAs is acrossAll for a lighter family, whose state is t's from a part on.
func (t *Tile) acrossAs(lighter *Family, part, from, to int) {
	own, state := t.Op.Family, t.State.Data
	t.Op.Family, t.State.Data = lighter, t.State.Bytes(part)
	t.acrossAll(from, to)
	t.Op.Family, t.State.Data = own, state
}

func (t *Tile) across(from, to, lane, end int) {
	if lane >= end || from >= to {
		return
	}
	level := isa.Active
	if level == isa.AVX512 && !t.fillsWideVectors(end-lane) {
		level = isa.Narrow()
	}
	switch k := t.Op.kernelsOn(level); {
	case t.IsPlain || !k.goAcross(t.Adjacent):
		t.Op.Plain[t.Op.Stored](t, from, to, lane, end)
	case t.Marked:
		k.marked(t, from, to, lane, end)
	default:
		k.across(t, from, to, lane, end)
	}
}

// goAcross reports whether there is assembly for such lanes. NEON gains nothing on one at a time.
func (k *kernels) goAcross(adjacent bool) bool { return k.across != nil && (adjacent || !isa.IsNEON()) }

// HasAssembly reports whether Tile.Across has more than the plain kernel for lanes that are, or are not, Adjacent.
func (op *Op) HasAssembly(adjacent bool) bool { return op.kernelsOn(isa.Active).goAcross(adjacent) }

// TakesLanesApart reports whether Tile.Across fills its vectors from an unmarked tile that IsApart.
func (op *Op) TakesLanesApart() bool { return op.OnlyAcross && op.Stored.Size() == 8 && isa.IsX86() }

// fillsWideVectors reports whether AVX-512 beats AVX2 on so many of t's lanes.
func (t *Tile) fillsWideVectors(lanes int) bool {
	const vector = 64 // bytes in AVX-512
	bytes := t.Op.Running.Size() * lanes
	// A lone masked strip would wait: on its comparisons, or for each store to
	// clear the next row, which its vector overlaps.
	wouldWait := bytes < vector && (t.Op.Picks() || mem.Address(t.Src[0].Data) == mem.Address(t.Dst.Data))
	return t.Adjacent && bytes > vector/2 && !wouldWait
}

// alongKernels returns the kernels that are fastest on lanes of the given
// length. Wider groups leave more steps to take one by one, which only a long
// lane repays.
func (op *Op) alongKernels(steps int) *kernels {
	const fewGroups = 16
	k, narrow := op.kernelsOn(isa.Active), op.kernelsOn(isa.Narrow())
	if narrow.group < k.group && steps < fewGroups*k.group {
		return narrow
	}
	return k
}

// toAlignment returns how many outputs there are, from one element up or down
// memory, before a cache line starts.
func (t *Tile) toAlignment(step, lane int, direction int64) int {
	size := t.Op.Stored.Size()
	address := int(mem.Address(t.Dst.Data)%mem.CacheLine) + t.Dst.From(step, lane).At*size
	if direction < 0 {
		return (address + size) & (mem.CacheLine - 1) / size
	}
	return -address & (mem.CacheLine - 1) / size
}

// Along runs t, which has no marks and whose steps are neighbours in memory.
func (t *Tile) Along() {
	op := &t.Op
	if t.Discard && op.IntTotal != nil && op.Stored.IsInt() {
		t.alongForTotal()
		return
	}
	if t.Discard && op.Skim != nil {
		op.Skim[op.Stored](t, 0, t.Steps, 0, t.Lanes)
		return
	}
	// A lone lane that must keep its order has nothing to share a vector with.
	k, done, isLoneAndOrdered := op.alongKernels(t.Steps), 0, t.Lanes == 1 && op.Split() == Nowhere
	// Plain Go takes two lanes at a time, which beats a product in parts unless memory sets the pace.
	hasAssembly := k.along != nil && (!op.MultipliesInParts() || t.Lanes == 1 || t.NonTemporal)
	switch {
	case hasAssembly && !isLoneAndOrdered:
		if t.NonTemporal && op.Split() != AtFixedPlaces && t.Steps >= 4*mem.CacheLine {
			t.alongAligned(k)
			return
		}
		done = t.Steps &^ (k.group - 1)
		if done > 0 {
			k.along(t, 0, done)
		}
	case !hasAssembly && op.PlainAlong != nil:
		done = t.Steps
		op.PlainAlong[op.Stored](t, 0, done, 0, t.Lanes)
	case !hasAssembly && !op.Reduces: // plain Go interleaves such lanes, and the assembly across them does not
		done = t.Steps
		op.Plain[op.Stored](t, 0, done, 0, t.Lanes)
	}
	t.across(done, t.Steps, 0, t.Lanes)
}

// alongForTotal runs a scan's reduction in its place, which only goes up memory.
func (t *Tile) alongForTotal() {
	if t.Direction < 0 {
		t.Src[0] = t.Src[0].From(t.Steps-1, 0)
		t.Src[0].Row = -t.Src[0].Row
	}
	scan := t.Op
	t.Op = scan.IntTotal.For(scan.Stored, false)
	t.Along()
	t.Op = scan
}

// alongAligned starts each lane's vectors where its own output is aligned. That
// would change the result of an Op that is cut AtFixedPlaces.
func (t *Tile) alongAligned(k *kernels) {
	whole, together := *t, 1
	if t.Op.Split() == Nowhere {
		together = len(t.Lead)
	}
	for first := 0; first < whole.Lanes; first += together {
		t.Lanes = min(together, whole.Lanes-first)
		for i := range t.Src {
			t.Src[i] = whole.Src[i].From(0, first)
		}
		t.Dst, t.Index = whole.Dst.From(0, first), whole.Index.From(0, first)
		t.State.Data = whole.State.Data[t.Op.Running.Bytes(first):]
		var heads [len(t.Lead)]int
		for lane := range t.Lanes {
			heads[lane] = t.toAlignment(0, lane, t.Direction)
			t.Lead[lane] = (heads[lane] - heads[0]) * int(t.Direction)
			t.across(0, heads[lane], lane, lane+1)
		}
		body := (t.Steps - max(heads[0], heads[1], heads[2], heads[3])) &^ (k.group - 1)
		k.along(t, heads[0], heads[0]+body)
		for lane := range t.Lanes {
			t.across(heads[lane]+body, t.Steps, lane, lane+1)
		}
	}
	*t = whole
}

// ShortSteps is the most steps for which EndToEnd, whose work for an element
// grows with them, beats Across.
const ShortSteps = 6

// widestShort is a multiple of the elements that any short kernel takes at a time.
const widestShort = 32

// EndToEnd runs t, whose whole lanes, of 2 to ShortSteps steps, lie end to end
// in Src and Dst. Those do not overlap, there are no marks, the lanes start
// empty, and their last state is not wanted.
func (t *Tile) EndToEnd() {
	short, n, size := t.Op.kernelsOn(isa.Active).short, t.Steps, t.Op.Stored.Size()
	lowest, reversed := 0, kernel.BitOf(t.Direction < 0)
	if reversed != 0 {
		lowest = n - 1
	}
	// The kernel reads up to a lane's length to either side.
	from, to := t.toAlignment(lowest, 1, 1)+n, (t.Lanes-1)*n
	if short == nil || to-from < widestShort {
		t.across(0, n, 0, t.Lanes)
		return
	}
	dst, src := t.Dst.Data[t.Dst.From(lowest, 0).At*size:], t.Src[0].Data[t.Src[0].From(lowest, 0).At*size:]
	to = short(t, dst, src, stepNumbers()[reversed][n][from%n:][:n*widestShort], from, to)
	t.across(0, n, 0, from/n+1)
	t.across(0, n, to/n, t.Lanes)
}

// stepNumbers has, for each direction and length of lane, the step that each
// element of a flat run is.
var stepNumbers = sync.OnceValue(func() (numbers *[2][ShortSteps + 1][]int32) {
	numbers = new([2][ShortSteps + 1][]int32)
	for n := 2; n <= ShortSteps; n++ {
		for i := range n * (widestShort + 1) {
			numbers[0][n] = append(numbers[0][n], int32(i%n))
			numbers[1][n] = append(numbers[1][n], int32(n-1-i%n))
		}
	}
	return numbers
})
