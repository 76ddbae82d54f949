package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// These mirror constants of sort.cu and sort_merge.cu.
const (
	sortTile  = 2048
	digitBits = 8
)

// sortedLanes are row-major arrays with the lanes last. The keys are unsigned, whatever their kind.
type sortedLanes struct {
	keys      view
	positions view // has no address unless they are wanted
}

func (s sortedLanes) steps() int { return s.keys.Shape[len(s.keys.Shape)-1] }

// lanesLast returns v with the axis moved to the end.
func lanesLast(v view, axis int) view {
	moved := func(list []int) []int { return slices.Concat(list[:axis], list[axis+1:], list[axis:axis+1]) }
	v.Layout = layout.Layout{Shape: moved(v.Shape), Strides: moved(v.Strides)}
	return v
}

// inRowMajor has queue write a row-major array, and sees that its elements reach out.
func (c *call) inRowMajor(out view, queue func(flat view)) {
	flat := out
	if !out.IsContiguous() {
		flat = c.temporary(out.Kind, out.Shape)
	}
	if c.Err == nil {
		queue(flat)
		c.copy(out, flat)
	}
}

// each queues a kernel that has work for so many threads.
func (c *call) each(k kernel, threads int, p params) {
	c.start(k, c.stridingBlocks(k, threads), p)
}

// anyArray adds an AnyArray for each view, which is row-major.
func (p *params) anyArray(views ...view) {
	for _, v := range views {
		p.words(v.Address, uint64(v.Kind))
	}
}

// keyKind returns the kind that holds keys of so many bits.
func keyKind(bits int) elem.Kind {
	if bits > 32 {
		return elem.Int64
	}
	return elem.Int32
}

// sortLanes sorts the last axis of src, which has elements. Without positions it tells -0 from +0.
func (c *call) sortLanes(src view, descends, withPositions bool) sortedLanes {
	s := sortedLanes{keys: c.temporary(keyKind(src.Kind.Bits()), src.Shape)}
	if withPositions {
		s.positions = c.temporary(elem.Int64, src.Shape)
	}
	c.code("encode", c.contiguous(src), s, descends)
	return c.sortKeys(s, src.Kind.Bits())
}

// code turns elements into keys, or back.
func (c *call) code(name string, elements view, s sortedLanes, descends bool) {
	if c.Err != nil {
		return
	}
	p := newParams()
	p.words(elements.Address, s.keys.Address, s.positions.Address, uint64(elements.Len()))
	p.flags(descends)
	p.divisor(s.steps())
	c.each(kernel{"order", name}.of(elements.Kind), ceilDiv(s.keys.bytes(), packBytes), p)
}

// sortKeys sorts by so many low bits, stably. The result may be in s or in other arrays.
func (c *call) sortKeys(s sortedLanes, bits int) sortedLanes {
	if c.Err != nil {
		return s
	}
	steps, named := s.steps(), func(name string) kernel { return kernel{"sort", name}.moving(s.keys.Kind) }
	lanes, tiles := s.keys.Len()/steps, ceilDiv(steps, sortTile)
	if tiles == 1 {
		p, room := newParams(), powerOfTwoFor(steps)
		p.words(s.keys.Address, s.positions.Address)
		p.ints(lanes, steps, log2(room))
		k := named("sort_short")
		if s.positions.Address != 0 {
			k = named("sort_short_placed")
		}
		c.start(k, min(ceilDiv(lanes, sortTile/room), maxStridingBlocks), p)
		return s
	}
	// A merge moves less than a pass for a digit does.
	if s.positions.Address == 0 && bits == elem.Int64.Bits() && tiles <= 1<<(bits/digitBits) {
		return sortedLanes{keys: c.mergeSort(s.keys, lanes, tiles)}
	}
	next, counts := sortedLanes{keys: c.temporary(s.keys.Kind, s.keys.Shape)}, c.temporary(elem.Int64, []int{lanes, tiles << digitBits})
	if s.positions.Address != 0 {
		next.positions = c.temporary(elem.Int64, s.keys.Shape)
	}
	for shift := 0; shift < bits; shift += digitBits {
		p := newParams()
		p.words(next.keys.Address, s.keys.Address, next.positions.Address, s.positions.Address, counts.Address)
		p.ints(lanes, steps, tiles, shift)
		c.start(named("count_digits"), lanes*tiles, p)
		c.sumAlongRows(counts, op.Exclusive)
		c.start(named("scatter_digits"), lanes*tiles, p)
		s, next = next, s
	}
	return s
}

// mergeSort returns the sorted keys, in their own array or another.
func (c *call) mergeSort(keys view, lanes, tiles int) view {
	steps, spare := keys.Len()/lanes, c.temporary(keys.Kind, keys.Shape)
	pass := func(name string, sortedSteps int) {
		p := newParams()
		p.words(spare.Address, keys.Address)
		p.ints(steps, tiles, sortedSteps)
		c.start(kernel{"sort_merge", name}, lanes*tiles, p)
		keys, spare = spare, keys
	}
	pass("sort_tiles", 1)
	for sortedSteps := sortTile; sortedSteps < steps; sortedSteps *= 2 {
		pass("merge_pairs", sortedSteps)
	}
	return keys
}

// sumAlongRows replaces v by its running sums on the last axis.
func (c *call) sumAlongRows(v view, options op.Options) {
	c.scan(cumSum, plainScan(v, v, len(v.Shape)-1, options))
}

// runs returns the parameter that order.cu calls Runs, and the numbers of the runs if they are wanted.
func (c *call) runs(s sortedLanes, areNumbered bool) (p params, numbers view) {
	if areNumbered {
		numbers = c.temporary(elem.Int64, s.keys.Shape)
	}
	if c.Err != nil {
		return nil, numbers
	}
	p.anyArray(s.keys)
	p.words(s.positions.Address, numbers.Address, uint64(s.keys.Len()))
	p.divisor(s.steps())
	if areNumbered {
		c.each(kernel{"order", "mark_runs"}, numbers.Len(), p)
		c.sumAlongRows(numbers, 0)
	}
	return p, numbers
}
