package stored

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// RunLen is how many numbers are converted at a time. They stay in the cache,
// and fill whole words of a mask.
const RunLen = 1 << 15

// A Converter applies the readers' rule: a float may be rounded to a narrower
// float, and no other value may change. A mask holds only 0 and 1.
type Converter struct {
	From Type
	To   elem.Kind
	// Index returns the position of the k-th number, for an error.
	Index func(k int) []int

	scratch mem.Buffer
}

// Array returns a new array of the numbers in src, which are in row-major order.
func Array(c *layout.Check, to elem.Kind, shape []int, from Type, src []byte) (v array.View) {
	c.Holds(shape, to, len(src)/from.Size())
	array.CheckRoom(c, shape, to)
	if c.Err != nil {
		return v
	}
	v = array.New(to, shape)
	converter := Converter{From: from, To: to, Index: func(k int) []int { return layout.Unravel(k, shape) }}
	converter.Convert(c, v.Data, src, 0)
	return v
}

// Convert fills dst from src, whose numbers are the first-th and those after it.
func (v *Converter) Convert(c *layout.Check, dst, src []byte, first int) {
	done := 0
	for run := range slices.Chunk(src, RunLen*v.From.Size()) {
		n := len(run) / v.From.Size()
		out := list(v.To, dst[v.To.Bytes(done):][:v.To.Bytes(n)], n)
		if k, value := v.convertRun(&out, run); k >= 0 {
			op.InexactAt(c, v.To, value, v.Index(first+done+k))
			return
		}
		done += n
	}
}

// convertRun returns the first number that would change, with its value, or -1.
func (v *Converter) convertRun(dst *array.View, run []byte) (k int, value any) {
	if v.From == Uint64 && slices.Max(mem.Cast[uint64](run)) > math.MaxInt64 {
		return convertHuge(dst, mem.Cast[uint64](run))
	}
	src := list(types[v.From].kind, v.widened(run), dst.Len())
	if dst.Kind == elem.Bit {
		return convertToBits(dst, &src)
	}
	mayRound := !src.Kind.IsInt() && !dst.Kind.IsInt()
	if !mayRound && !dst.Kind.Includes(src.Kind) {
		if k, found := elementwise.Find(cast.Changes(dst.Kind, src.Kind), &src); found {
			return k, src.Load(k)
		}
	}
	elementwise.Copy(dst, &src)
	return -1, nil
}

func list(k elem.Kind, data []byte, n int) array.View {
	return array.View{Layout: layout.RowMajor([]int{n}), Data: data, Kind: k}
}

// widened returns run as elements of the kind that its type is taken as.
func (v *Converter) widened(run []byte) []byte {
	var fill func(dst []int64, src []byte)
	switch v.From {
	case Int8:
		fill = widen[int8]
	case Int16:
		fill = widen[int16]
	case Uint8:
		fill = widen[uint8]
	case Uint16:
		fill = widen[uint16]
	case Uint32:
		fill = widen[uint32]
	case Bool:
		fill = widenBools
	default:
		return run
	}
	wide := v.scratch.Take(elem.Int64.Bytes(len(run) / v.From.Size()))
	fill(mem.Cast[int64](wide), run)
	return wide
}

func widen[N int8 | int16 | uint8 | uint16 | uint32](dst []int64, src []byte) {
	for i, x := range mem.Cast[N](src) {
		dst[i] = int64(x)
	}
}

func widenBools(dst []int64, src []byte) {
	for i, x := range src {
		dst[i] = int64(min(x, 1))
	}
}

// convertHuge takes numbers past int64, which only a float may hold.
func convertHuge(dst *array.View, src []uint64) (k int, value any) {
	if dst.Kind == elem.Bit {
		k = slices.IndexFunc(src, func(x uint64) bool { return x > 1 })
		return k, src[k]
	}
	for k, x := range src {
		n := elem.Int(int64(x))
		if x > math.MaxInt64 {
			n = elem.Float(float64(x))
			if n.Float64() >= 1<<64 || uint64(n.Float64()) != x {
				return k, x
			}
		}
		if !n.Fits(dst.Kind) {
			return k, x
		}
		n.Store(dst.Kind, dst.Data[dst.Kind.Bytes(k):])
		if !dst.Load(k).Same(n) {
			return k, x
		}
	}
	return -1, nil
}

func convertToBits(dst, src *array.View) (k int, value any) {
	words := mem.Cast[uint64](dst.Data)
	clear(words)
	for k := range src.Len() {
		n := elem.Load(src.Kind, src.Data, k)
		x := n.Float64()
		if x != 0 && x != 1 {
			return k, n
		}
		words[k/64] |= kernel.BitOf(x == 1) << (k % 64)
	}
	return -1, nil
}

// converted returns v, a new row-major array, as one of the given kind.
func converted(c *layout.Check, to elem.Kind, v array.View) array.View {
	if c.Err != nil || v.Kind == to {
		return v
	}
	src := v.Data
	if v.Kind == elem.Bit {
		src = Bools(make([]byte, v.Len()), mem.Cast[uint64](v.Data))
	}
	return Array(c, to, v.Shape, OfKind(v.Kind), src)
}

// Bools fills dst with a byte for each of the first bits of words, and returns it.
func Bools(dst []byte, words []uint64) []byte {
	for k := range dst {
		dst[k] = byte(kernel.Bit(words, k))
	}
	return dst
}
