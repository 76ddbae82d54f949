package lanes

import (
	"sync"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// Across runs b with the lanes side by side.
func (op *Op) Across(b *Block) {
	head := 0
	if b.Stream {
		head = min(b.Lanes, op.toAlignment(b, 0, 0, 1))
		op.across(b, 0, b.Steps, 0, head)
	}
	op.across(b, 0, b.Steps, head, b.Lanes)
}

func (op *Op) across(b *Block, from, to, lane, end int) {
	if lane >= end || from >= to {
		return
	}
	if k := &op.kernels[op.acrossLevel(b, end-lane)]; b.Marked {
		k.marked(b, from, to, lane, end)
	} else {
		k.across(b, from, to, lane, end)
	}
}

// acrossLevel returns the instruction set that is fastest on so many of b's lanes.
func (op *Op) acrossLevel(b *Block, lanes int) isa.Level {
	const vector = 64 // bytes in AVX-512
	switch bytes := op.State[0].Size() * lanes; {
	case !b.Adjacent || bytes <= vector/2:
	case bytes < vector && (op.Picks || mem.Address(b.Src.Data) == mem.Address(b.Dst.Data)):
		// A lone masked strip would wait: on its comparisons, or for each store
		// to clear the next row, which its vector overlaps.
	default:
		return isa.Active
	}
	return isa.Narrow()
}

// alongKernels returns the kernels that are fastest on lanes of the given
// length. Wider groups leave more steps to take one by one, which only a long
// lane repays.
func (op *Op) alongKernels(steps int) *kernels {
	const fewGroups = 16
	k, narrow := &op.kernels[isa.Active], &op.kernels[isa.Narrow()]
	if narrow.group < k.group && steps < fewGroups*k.group {
		return narrow
	}
	return k
}

// toAlignment returns how many outputs there are, from one element up or down
// memory, before a cache line starts.
func (op *Op) toAlignment(b *Block, step, lane int, direction int64) int {
	size := op.Stored.Size()
	address := int(mem.Address(b.Dst.Data)%mem.CacheLine) + b.Dst.From(step, lane).At*size
	if direction < 0 {
		return (address + size) & (mem.CacheLine - 1) / size
	}
	return -address & (mem.CacheLine - 1) / size
}

// Along runs b, which has no marks and whose steps are neighbours in memory.
func (op *Op) Along(b *Block) {
	if b.Discard && op.Total != nil {
		op = op.Total
		if b.Direction < 0 {
			b.Src = b.Src.From(b.Steps-1, 0)
			b.Src.Row = -b.Src.Row
		}
	}
	k, done := op.alongKernels(b.Steps), 0
	switch {
	case k.along == nil || b.Lanes == 1 && op.Split == Never:
		// A lone lane that must keep its order has nothing to share a vector with.
	case b.Stream && op.Split != Evenly && b.Steps >= 4*mem.CacheLine:
		op.alongAligned(b, k)
		return
	default:
		done = b.Steps &^ (k.group - 1)
		if done > 0 {
			k.along(b, 0, done)
		}
	}
	op.across(b, done, b.Steps, 0, b.Lanes)
}

// alongAligned starts each lane's vectors where its own output is aligned. The
// result of an Op that splits Evenly would change with that place.
func (op *Op) alongAligned(b *Block, k *kernels) {
	whole, together := *b, 1
	if op.Split == Never {
		together = len(b.Lead)
	}
	for first := 0; first < whole.Lanes; first += together {
		b.Lanes = min(together, whole.Lanes-first)
		b.Src, b.Dst, b.Index = whole.Src.From(0, first), whole.Dst.From(0, first), whole.Index.From(0, first)
		for part, kind := range op.State {
			b.State[part] = whole.State[part][kind.Bytes(first):]
		}
		var heads [len(b.Lead)]int
		for lane := range b.Lanes {
			heads[lane] = op.toAlignment(b, 0, lane, b.Direction)
			b.Lead[lane] = (heads[lane] - heads[0]) * int(b.Direction)
			op.across(b, 0, heads[lane], lane, lane+1)
		}
		body := (b.Steps - max(heads[0], heads[1], heads[2], heads[3])) &^ (k.group - 1)
		k.along(b, heads[0], heads[0]+body)
		for lane := range b.Lanes {
			op.across(b, heads[lane]+body, b.Steps, lane, lane+1)
		}
	}
	*b = whole
}

// ShortSteps is the most steps for which EndToEnd, whose work for an element
// grows with them, beats Across.
const ShortSteps = 6

// widestShort is a multiple of the elements that any short kernel takes at a time.
const widestShort = 32

// EndToEnd runs b, whose whole lanes, of 2 to ShortSteps steps, lie end to end
// in Src and Dst. Those do not overlap, there are no marks, the lanes start
// empty, and their last state is not wanted.
func (op *Op) EndToEnd(b *Block) {
	short, n, size := op.kernels[isa.Active].short, b.Steps, op.Stored.Size()
	lowest, reversed := 0, kernel.BitOf(b.Direction < 0)
	if reversed != 0 {
		lowest = n - 1
	}
	// The kernel reads up to a lane's length to either side.
	from, to := op.toAlignment(b, lowest, 1, 1)+n, (b.Lanes-1)*n
	if short == nil || to-from < widestShort {
		op.across(b, 0, n, 0, b.Lanes)
		return
	}
	dst, src := b.Dst.Data[b.Dst.From(lowest, 0).At*size:], b.Src.Data[b.Src.From(lowest, 0).At*size:]
	to = short(b, dst, src, stepNumbers()[reversed][n][from%n:][:n*widestShort], from, to)
	op.across(b, 0, n, 0, from/n+1)
	op.across(b, 0, n, to/n, b.Lanes)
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
