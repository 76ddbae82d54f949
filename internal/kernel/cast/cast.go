// Package cast holds the kernels that change the element type.
package cast

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// To returns the kernel that converts to a different kind, with one rounding.
// From Bit it gives 0 or 1.
func To(to, from elem.Kind) kernel.Map {
	if to.IsInt() && !from.IsInt() && from != elem.Bit {
		return truncation(to, from)
	}
	return Staging(to, from)
}

// Staging is To between the kind of an operand and that of a kernel, which never takes a float
// to an integer. It is apart, so that a program which asks for no such cast links none.
func Staging(to, from elem.Kind) kernel.Map {
	m := kernel.Map{Signature: kernel.SignatureOf(to, from, from), Vector: vectorTo[to].For(from)}
	switch {
	case from == elem.Bit:
		m.Plain = fromBits(to)
	case direct[from][to] != nil:
		m.Plain = direct[from][to]
	default:
		m.Plain = twoSteps{to, from}
	}
	return m
}

// Changes returns the kernel that marks the elements whose value To does not
// keep. It is for a kind that does not include the other.
func Changes(to, from elem.Kind) kernel.Map {
	return kernel.Map{Signature: kernel.SignatureOf(elem.Bit, from, from), Plain: changes{to, from}, Vector: vectorChanges[to].For(from)}
}

// direct has a row for each source, with the targets in the order of their kinds.
var direct = [elem.Kinds][elem.Kinds]kernel.PlainFunc{
	elem.Float64:  {nil, convert[float32, float64], float64ToHalf, float64ToBFloat},
	elem.Float32:  {convert[float64, float32], nil, float32ToHalf, float32ToBFloat},
	elem.Float16:  {elem.Float32: halfToFloat32},
	elem.BFloat16: {elem.Float32: bfloatToFloat32},
	elem.Int32:    {convert[float64, int32], convert[float32, int32], nil, nil, nil, convert[int64, int32]},
	elem.Int64:    {convert[float64, int64], convert[float32, int64], nil, nil, convert[int32, int64], nil},
}

func run[T any](data []byte, lo, hi int) []T { return mem.Cast[T](data)[lo:hi] }

func convert[D, A elem.Native](dst, a, _, _ []byte, lo, hi int) {
	out, in := run[D](dst, lo, hi), run[A](a, lo, hi)
	for i, x := range in {
		out[i] = D(x)
	}
}

// widenLongs gives float64s that round to a narrower float as the integers do.
func widenLongs(dst, a, _, _ []byte, lo, hi int) {
	out, in := run[float64](dst, lo, hi), run[int64](a, lo, hi)
	for i, x := range in {
		out[i] = elem.Widen(x)
	}
}

func float32ToHalf(dst, a, _, _ []byte, lo, hi int) {
	out, in := run[elem.Half](dst, lo, hi), run[float32](a, lo, hi)
	for i, x := range in {
		out[i] = elem.HalfOf(x)
	}
}

func float32ToBFloat(dst, a, _, _ []byte, lo, hi int) {
	out, in := run[elem.BFloat](dst, lo, hi), run[float32](a, lo, hi)
	for i, x := range in {
		out[i] = elem.BFloatOf(x)
	}
}

func float64ToHalf(dst, a, _, _ []byte, lo, hi int) {
	out, in := run[elem.Half](dst, lo, hi), run[float64](a, lo, hi)
	for i, x := range in {
		out[i] = elem.NewHalf(x)
	}
}

func float64ToBFloat(dst, a, _, _ []byte, lo, hi int) {
	out, in := run[elem.BFloat](dst, lo, hi), run[float64](a, lo, hi)
	for i, x := range in {
		out[i] = elem.NewBFloat(x)
	}
}

func halfToFloat32(dst, a, _, _ []byte, lo, hi int) {
	out, in := run[float32](dst, lo, hi), run[elem.Half](a, lo, hi)
	for i, x := range in {
		out[i] = x.Float32()
	}
}

func bfloatToFloat32(dst, a, _, _ []byte, lo, hi int) {
	out, in := run[float32](dst, lo, hi), run[elem.BFloat](a, lo, hi)
	for i, x := range in {
		out[i] = x.Float32()
	}
}

// twoSteps casts halves through float32, and integers to halves through float64. Only the second step rounds.
type twoSteps struct{ to, from elem.Kind }

func (c twoSteps) Run(dst, a, _, _ []byte, lo, hi int) {
	middle := elem.Float32
	if c.from.IsInt() {
		middle = elem.Float64
	}
	first := direct[c.from][middle]
	if c.from == elem.Int64 {
		first = widenLongs
	}
	c.through(first, direct[middle][c.to], dst, a, lo, hi)
}

func (c twoSteps) through(first, second kernel.PlainFunc, dst, a []byte, lo, hi int) {
	inRuns(lo, hi, func(scratch []byte, at, n int) {
		first(scratch, a[c.from.Bytes(at):], nil, nil, 0, n)
		second(dst[c.to.Bytes(at):], scratch, nil, nil, 0, n)
	})
}

// fromBits casts to the kind that it is.
type fromBits elem.Kind

func (to fromBits) Run(dst, a, _, _ []byte, lo, hi int) {
	switch k := elem.Kind(to); k.Size() {
	case 8:
		spread(k, mem.Cast[uint64](dst), mem.Cast[uint64](a), lo, hi)
	case 4:
		spread(k, mem.Cast[uint32](dst), mem.Cast[uint64](a), lo, hi)
	default:
		spread(k, mem.Cast[uint16](dst), mem.Cast[uint64](a), lo, hi)
	}
}

func spread[T kernel.Raw](k elem.Kind, out []T, words []uint64, lo, hi int) {
	var one [1]T
	elem.Int(1).Store(k, mem.Cast[byte](one[:]))
	if hi-lo >= 64 {
		var fours [16][4]T // by their marks
		for i := range 64 {
			fours[i/4][i%4] = one[0] * T(i/4>>(i%4)&1)
		}
		for ; lo+64 <= hi; lo += 64 {
			word, run := kernel.GetBits(words, lo, 64), (*[64]T)(out[lo:])
			for i := 0; i <= 60; i, word = i+4, word>>4 {
				*(*[4]T)(run[i:]) = fours[word&15]
			}
		}
	}
	for i := lo; i < hi; i++ {
		out[i] = one[0] * T(kernel.Bit(words, i))
	}
}

type changes struct{ to, from elem.Kind }

func (c changes) Run(dst, a, _, _ []byte, lo, hi int) {
	cast := To(c.to, c.from).Plain
	inRuns(lo, hi, func(scratch []byte, at, n int) {
		cast.Run(scratch, a[c.from.Bytes(at):], nil, nil, 0, n)
		var marks uint64
		for i := range n {
			marks |= kernel.BitOf(!elem.Load(c.from, a, at+i).Same(elem.Load(c.to, scratch, i))) << i
		}
		kernel.PutBits(mem.Cast[uint64](dst), at, n, marks)
	})
}

// scratchRun is a word of a mask.
const scratchRun = 64

var scratchPool mem.Pool[[scratchRun]uint64]

// inRuns covers lo to hi with calls of body, which gets room for its n elements.
func inRuns(lo, hi int, body func(scratch []byte, at, n int)) {
	scratch := scratchPool.Get()
	for at := lo; at < hi; at += scratchRun {
		body(mem.Cast[byte](scratch[:]), at, min(scratchRun, hi-at))
	}
	scratchPool.Put(scratch)
}
