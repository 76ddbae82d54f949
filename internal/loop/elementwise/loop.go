// Package elementwise is the traversal in which each element of the result
// comes from the elements in its place, to which the inputs broadcast.
package elementwise

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
)

// A Loop is a prepared element-wise operation; see package loop. Its operands
// are the output and then the inputs, and those of other kinds than the kernel's
// are cast on the way.
type Loop struct {
	kernel      kernel.Map
	operands    int
	singles     operandSet // have one element, which is repeated
	nonTemporal bool
	division    loop.Division
	traverse    func(l *Loop, s *Scratch, lo, hi int)
	grid        tile.Grid // unless the loop is flat
}

type operandSet uint8

func (s operandSet) has(operand int) bool { return s>>operand&1 != 0 }

// A Scratch is one goroutine's memory for any Loop.
type Scratch struct {
	stages       [tile.GridOperands]tile.Stage
	recast       [tile.GridOperands]mem.Buffer
	marks, drawn mem.Buffer
}

// Close implements loop.Scratch.
func (s *Scratch) Close() {
	for i := range s.stages {
		s.stages[i].Close()
	}
}

var scratches loop.Pool[Scratch, *Scratch]

// A call is pooled, so that one on a single goroutine allocates nothing.
type call struct {
	Loop
	scratch Scratch
}

var calls mem.Pool[call]

// Map sets dst to k applied to the inputs, which may overlap it.
func Map(k kernel.Map, dst *array.View, inputs ...*array.View) {
	var data [3][]byte
	var singles operandSet
	n := dst.ContiguousLen()
	inPlace, isFlat, bits := false, n > 0 && dst.Kind == k.Out, dst.Kind.Bits()+8*k.Cost()
	for i, in := range inputs {
		isDst := DetachUnlessSame(in, dst)
		switch {
		case !isFlat || liesFlat(in, k.In(i), n):
		case n <= fewElements && in.Kind != elem.Bit && liesFlat(in, k.In(i), 1):
			singles |= 1 << i
		default:
			isFlat = false
		}
		inPlace, data[i], bits = inPlace || isDst, in.Data, bits+in.Kind.Bits()
	}
	switch {
	case isFlat && singles != 0:
		mapFew(&k, dst.Data, &data, singles, n)
		return
	case isFlat && int64(n)*int64(bits)/8 < 2*parallel.Grain: // too little for threads
		k.Run(dst.Data, data[0], data[1], data[2], n)
		return
	}
	if dst.Len() == 0 {
		return
	}
	c := calls.Get()
	c.Prepare(k, loop.PolicyFor(dst, inPlace), dst, inputs...)
	c.Run(&c.scratch, dst, inputs...)
	calls.Put(c)
}

// fewElements take less time than preparing a Loop.
const fewElements = kernel.ScalarRun

var repeats mem.Pool[[3][fewElements]uint64]

// mapFew is Map for a few flat elements, where some inputs are a single one.
func mapFew(k *kernel.Map, dst []byte, data *[3][]byte, singles operandSet, n int) {
	room, in := repeats.Get(), *data
	for i := range in {
		if singles.has(i) {
			words := room[i][:]
			if !k.HasScalar {
				words = words[:layout.CeilDiv(k.In(i).Bytes(n), 8)]
			}
			move.FillWords(words, in[i][:k.In(i).Size()])
			in[i] = mem.Cast[byte](words)
		}
	}
	k.Run(dst, in[0], in[1], in[2], n)
	repeats.Put(room)
}

// liesFlat reports whether v's storage is n elements of kind k in row-major order.
func liesFlat(v *array.View, k elem.Kind, n int) bool {
	return v.Kind == k && v.At == 0 && v.Bands == nil && v.ContiguousLen() == n
}

// Prepare plans the application of k to operands like these, which have elements.
func (l *Loop) Prepare(k kernel.Map, p loop.Policy, dst *array.View, inputs ...*array.View) {
	n, bits := dst.Len(), dst.Kind.Bits()+8*k.Cost()
	isFlat, recasts := liesFlat(dst, dst.Kind, n), dst.Kind != k.Out
	l.kernel, l.operands, l.singles = k, 1+len(inputs), 0
	for i, in := range inputs {
		if n > 1 && in.Len() == 1 {
			l.singles |= 1 << (i + 1)
		} else {
			isFlat, recasts, bits = isFlat && liesFlat(in, in.Kind, n), recasts || in.Kind != k.In(i), bits+in.Kind.Bits()
		}
	}
	l.nonTemporal, l.division = p.IsNonTemporal() && dst.Kind != elem.Bit, p.Divide(n, bits)
	switch {
	case !isFlat:
		l.traverse = (*Loop).tiled
		l.planGrid(orderOf(dst), dst, inputs)
	case recasts:
		l.traverse = (*Loop).recast
	default:
		l.traverse = (*Loop).flat
	}
}

// Run carries l out on operands with the layouts and kinds that it was prepared
// for. An input is exactly dst, or apart from it.
func (l *Loop) Run(s *Scratch, dst *array.View, inputs ...*array.View) {
	if l.division.Tasks == 1 {
		l.open(s, dst, inputs)
		l.traverse(l, s, 0, l.division.Len)
		s.Close()
		return
	}
	l.share(s, dst, inputs)
}

// share runs l on several goroutines. They get copies of the views, so
// that the caller's can stay on its stack.
func (l *Loop) share(own *Scratch, dst *array.View, inputs []*array.View) {
	views := [tile.GridOperands]array.View{*dst}
	for i, in := range inputs {
		views[i+1] = *in
	}
	scratches.Run(l.division, own, func(s *Scratch, _, lo, hi int) {
		l.open(s, &views[0], []*array.View{&views[1], &views[2], &views[3]}[:l.operands-1])
		l.traverse(l, s, lo, hi)
	})
}

func (l *Loop) open(s *Scratch, dst *array.View, inputs []*array.View) {
	s.stages[0].Open(dst, l.kernel.Out)
	s.stages[0].NonTemporal = l.nonTemporal
	for i, in := range inputs {
		s.stages[i+1].Open(in, l.kernel.In(i))
	}
}

func orderOf(dst *array.View) tile.Order {
	if dst.Kind == elem.Bit {
		return tile.ByWords
	}
	return tile.AnyOrder
}

// isScalar reports whether the kernel takes an operand as one value; see kernel.Map.HasScalar.
func (l *Loop) isScalar(operand int) bool { return operand == 2 && l.kernel.HasScalar }

var scalarRun = tile.Rect{Rows: 1, Cols: kernel.ScalarRun}

// tileLen returns how many elements are staged at once.
func (l *Loop) tileLen() int {
	widest := l.kernel.Out.Bits()
	for i := range l.operands - 1 {
		widest = max(widest, l.kernel.In(i).Bits())
	}
	return tile.Staged * 64 / widest
}

func (l *Loop) planGrid(o tile.Order, dst *array.View, inputs []*array.View) {
	k, layouts, capacity := &l.kernel, [tile.GridOperands]*layout.Layout{&dst.Layout}, l.tileLen()
	if k.Out == elem.Bit || k.In(0) == elem.Bit {
		capacity *= 4 // every tile ends in a part of a word, which is slow
	}
	for i, in := range inputs {
		layouts[i+1] = &in.Layout
	}
	strides := &l.grid.Plan(dst.Shape, o, capacity, layouts[:]...).Cols().Stride
	isDirect := dst.Kind == k.Out && strides[0] == 1
	for i, in := range inputs {
		isDirect = isDirect && (l.isScalar(i+1) || in.Kind == k.In(i) && strides[i+1] == 1 && in.Bands == nil)
	}
	if isDirect {
		l.grid.LengthenRows()
	}
}

func (l *Loop) tiled(s *Scratch, lo, hi int) {
	out := &s.stages[0]
	for t := range l.grid.Tiles(lo, hi) {
		result := out.Target(t.Rect(0))
		l.apply(s, t, result)
		out.Write(t.Rect(0), result)
	}
}

func (l *Loop) apply(s *Scratch, t *tile.Tile, result []byte) {
	var data [3][]byte
	for operand := 1; operand < l.operands; operand++ {
		part := t.Rect(operand)
		if l.isScalar(operand) {
			part = scalarRun
		}
		data[operand-1] = s.stages[operand].Read(part)
	}
	s.stages[0].Apply(&l.kernel, result, &data, t.Len())
}
