package fuse

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/chain"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
)

// A formula is consecutive element-wise steps of one shape. A block goes through
// all of them a tile at a time, straight to the kernels, so that the values
// between them never leave the first-level cache.

// longestFormula bounds the scalars that share that cache, and the time between looks at the context.
const longestFormula = 16

// TileLen is the elements in a tile of a formula: a power of two from 64 on, and few
// enough for eight tiles of float64 to fit in 32 KB. Only tests change it.
var TileLen = 512

// shortestRun is the length of a row from which a call of each kernel is repaid.
const shortestRun = 128

// gatherMappings moves a step ahead of a few element-wise ones that it does not need, so that those can join a later formula.
func (p *pass) gatherMappings(steps graph.Pass) {
	const few = 2 // more would keep many blocks waiting
	for i, number := range steps {
		s, first := &p.Steps[number], i
		if mappingOf(s.Node) != nil {
			continue
		}
		for first > 0 && i-first <= few && mappingOf(p.Steps[steps[first-1]].Node) != nil && !slices.Contains(s.In, p.Steps[steps[first-1]].Out) {
			first--
		}
		if i+1 < len(steps) && i-first <= few {
			copy(steps[first+1:], steps[first:i])
			steps[first] = number
		}
	}
}

// findFormulas sets the end of each step's formula.
func (p *pass) findFormulas() {
	for first := 0; first < len(p.steps); {
		end := first
		for end < min(len(p.steps), first+longestFormula) && p.steps[end].suitsFormula() && slices.Equal(p.steps[end].Shape, p.steps[first].Shape) {
			end++
		}
		for i := first; i < end; i++ {
			p.steps[i].formulaEnd = end
		}
		for i := first; i < end; i++ {
			out := &p.steps[i].out[0]
			out.isInner = !out.isKept && out.lastUse != nil && out.lastUse.formulaEnd == end
		}
		first = max(end, first+1)
	}
}

// suitsFormula reports whether s is a Mapping whose operands need no cast, and are single or have whole rows.
func (s *step) suitsFormula() bool {
	m := mappingOf(s.Node)
	if m == nil || m.Kernel.Out != s.Kind || len(s.Shape) == 0 || s.Len() == 0 {
		return false
	}
	for i, operand := range m.Operands {
		if operand == Scalar {
			if m.ScalarKind != m.Kernel.In(i) {
				return false
			}
			continue
		}
		in, isComputed := s.Node.In(int(operand)), s.in[operand].from != nil
		repeats := in.Kind != elem.Bit && !isComputed && (in.Len() == 1 || in.Shape[len(in.Shape)-1] == s.Shape[len(s.Shape)-1])
		if in.Kind != m.Kernel.In(i) || !slices.Equal(in.Shape, s.Shape) && !repeats {
			return false
		}
	}
	return true
}

// A call is one step of a formula, for the blocks of one size.
type call struct {
	kernel      *kernel.Map
	ports       [4]port // the output, and then the inputs
	nonTemporal bool
	cols        int // in the first step: the length of the runs, or 0 if the layouts allow no formula
	// program has this step and the next ones, so many in all, if that is more than one.
	program *chain.Program
	linked  int
}

// A port is where a kernel finds an operand.
type port struct {
	chain.Place
	bits     int         // of an element; 0 if every tile has the same place
	view     *array.View // nil for a scalar, and for a value that only the formula sees
	isPacked bool        // the view is the block in row-major order
	// repeated is the element that fills the tile, if there is one.
	repeated []byte
}

func (p *port) from(element int) []byte { return p.Data[uint(element*p.bits)/8:] }

// layFormula connects the steps from first to before end, whose views are laid.
func (w *worker) layFormula(first, end int) {
	shape, tiles := w.blocks[first].Out[0].Shape, w.tiles.Take(tileBytes()*3*longestFormula)
	innerSlots := make([]int, 0, 3*longestFormula)
	tileOf := func(slot int) []byte {
		i := slices.Index(innerSlots, slot)
		if i < 0 || slot == graph.None {
			i, innerSlots = len(innerSlots), append(innerSlots, slot)
		}
		return tiles[i*tileBytes():][:tileBytes()]
	}
	cols, hasBits := layout.Len(shape), false
	connect := func(o *operand, v *array.View) port {
		switch {
		case o.isInner || o.from != nil && o.from.isInner:
			return port{Place: chain.Place{Data: tileOf(o.slot), Wrap: TileLen - 1, Value: o.value, Slot: o.slot}}
		case v.Len() == 1 && cols > 1 && v.Bands == nil:
			return port{Place: chain.Place{Data: tileOf(graph.None), Value: o.value, Slot: o.slot}, view: v}
		}
		n := runLen(v, shape)
		cols, hasBits = min(cols, n), hasBits || v.Kind == elem.Bit
		return port{Place: chain.Place{Wrap: -1, Value: o.value, Slot: o.slot}, bits: v.Kind.Bits(), view: v, isPacked: n == layout.Len(shape)}
	}
	for i := first; i < end; i++ {
		s, b, m, scalars := &w.steps[i], &w.blocks[i], mappingOf(w.steps[i].Node), 0
		c := &w.calls[i]
		*c = call{kernel: &m.Kernel, nonTemporal: b.Policy.IsNonTemporal() && s.Kind != elem.Bit}
		c.ports[0] = connect(&s.out[0], &b.Out[0])
		for j, operand := range m.Operands {
			if operand == Scalar {
				c.ports[j+1] = port{Place: chain.Place{Data: tileOf(graph.None), Value: graph.None, Slot: graph.None}, repeated: m.scalar(scalars)}
				scalars++
			} else {
				c.ports[j+1] = connect(&s.in[operand], &b.In[operand])
			}
		}
	}
	isOneRun := cols == layout.Len(shape)
	if cols > 1 && (isOneRun || cols >= shortestRun && (!hasBits || cols%64 == 0)) && (w.blocks[first].IsPart || w.workersFor(layout.Len(shape)) == 1 || layout.Len(shape) <= 2*BlockLen) {
		w.calls[first].cols = cols
		for i := first; i < end; i += w.calls[i].linked {
			w.link(i, end)
		}
	}
}

// link joins as many steps as it can, from first to before end, in a program.
func (w *worker) link(first, end int) {
	lead := &w.calls[first]
	kind, _ := chain.KindOf(lead.kernel)
	if n := slices.IndexFunc(w.calls[first:end], func(c call) bool {
		k, isLink := chain.KindOf(c.kernel)
		return !isLink || k != kind
	}); n >= 0 {
		end = first + n
	}
	lead.linked = max(1, end-first)
	if lead.linked == 1 {
		return
	}
	lead.program = &w.programs[first]
	lead.program.Begin(kind)
	for i := first; i < end; i++ {
		c, out := &w.calls[i], &w.steps[i].out[0]
		var inputs [3]*chain.Place
		for j := range mappingOf(w.steps[i].Node).Operands {
			inputs[j] = &c.ports[j+1].Place
		}
		isWanted := !out.isInner || out.lastUse.Out > w.steps[end-1].Out
		lead.program.Append(c.kernel.Link, chain.Output{Place: &c.ports[0].Place, IsWanted: isWanted, NonTemporal: c.nonTemporal}, inputs)
	}
	lead.program.End()
}

// tileBytes keeps tiles off the same place in a page, where a load would wait for a store to another.
func tileBytes() int { return elem.Float64.Bytes(TileLen + 40) }

// runLen returns how many elements of v, broadcast to shape, lie side by side.
func runLen(v *array.View, shape []int) int {
	if v.Bands != nil {
		return 0
	}
	n := 1
	for axis := len(shape) - 1; axis >= 0 && (shape[axis] == 1 || v.StrideAlong(axis, len(shape)) == n); axis-- {
		n *= shape[axis]
	}
	return n
}

// runFormula takes a block of the given shape through the calls.
func runFormula(calls []call, shape []int) {
	cols, isFenced := calls[0].cols, false
	for i := 0; i < len(calls); i += calls[i].linked {
		longest := min(cols, TileLen)
		if calls[i].program != nil {
			longest = cols % TileLen // a program leaves the kernels only the end of the last tile
		}
		for j := range calls[i].linked {
			calls[i+j].fillTiles(longest)
			isFenced = isFenced || calls[i+j].nonTemporal
		}
	}
	for start, n := 0, layout.Len(shape); start < n; start += cols {
		for i := range calls {
			calls[i].moveTo(start, cols, shape)
		}
		lo := 0
		if program := calls[0].program; program != nil && calls[0].linked == len(calls) { // nothing waits for a tile
			lo = program.Run(0, cols-cols%TileLen)
		}
		for ; lo < cols; lo += TileLen {
			runTile(calls, lo, min(TileLen, cols-lo))
		}
	}
	if isFenced {
		move.Fence()
	}
}

// runTile calls the assembly itself where it can, since moveTo has checked the bounds of the whole run.
func runTile(calls []call, lo, n int) {
	for i := 0; i < len(calls); i += calls[i].linked {
		done := 0
		if program := calls[i].program; program != nil {
			done = program.Run(lo, lo+n) - lo
		}
		for j := i; done < n && j < i+calls[i].linked; j++ {
			calls[j].run(lo, done, n)
		}
	}
}

// run computes the tile that starts at lo, from its element done to n. Only exact kernels start past 0.
func (c *call) run(lo, done, n int) {
	k, dst, a, b, third := c.kernel, c.ports[0].from(lo), c.ports[1].from(lo), c.ports[2].from(lo), c.ports[3].from(lo)
	switch {
	case c.nonTemporal && done == 0:
		k.RunNonTemporal(dst, a, b, third, n)
	case k.Vector == nil || k.Approximate:
		k.Run(dst, a, b, third, n)
	default:
		done = k.Vector(dst, a, b, third, done, n, false)
		if done < n {
			k.Plain.Run(dst, a, b, third, done, n)
		}
	}
}

// fillTiles repeats each single element n times, or as often as a kernel reads a scalar.
func (c *call) fillTiles(n int) {
	for i := range c.ports[1:] {
		p, k := &c.ports[i+1], c.kernel.In(i)
		if p.view != nil && p.bits == 0 {
			p.repeated = p.view.Data
		}
		if p.repeated != nil {
			move.Rect(k, kernel.Plane{Data: p.Data, Col: 1}, kernel.Plane{Data: p.repeated}, 1, max(n, kernel.ScalarRun))
		}
	}
}

// moveTo points the ports at the run of n that starts with an element, in row-major order, of shape.
func (c *call) moveTo(element, n int, shape []int) {
	for i := range c.ports {
		p := &c.ports[i]
		if p.bits == 0 {
			continue
		}
		offset, data := element, p.view.Data
		if !p.isPacked {
			offset = 0
			for axis, k := len(shape)-1, element; k > 0; axis-- {
				offset, k = offset+k%shape[axis]*p.view.StrideAlong(axis, len(shape)), k/shape[axis]
			}
		}
		p.Data = data[p.view.Kind.Bytes(offset):len(data):len(data)][:p.view.Kind.Bytes(n)]
	}
}
