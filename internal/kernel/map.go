// Package kernel defines what the kernel families below it share.
//
// Every kernel has a plain Go form, which is its definition. On amd64 the
// files that "make generate" writes hold vector forms. All tables are static
// literals, with no constructor or init, so that the linker keeps only those
// that a program uses.
package kernel

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Map is an element-wise kernel on up to three contiguous inputs, for one
// element type and instruction set. Its output may be exactly one of them.
//
// It is four words with no array, which Go passes in registers; a small call
// would otherwise spend a fifth of its time copying it.
type Map struct {
	Signature
	Plain  Plain
	Vector Vector // may be nil
}

// A Signature is what a loop needs to know of a Map.
type Signature struct {
	in  uint32 // a byte for each input
	Out elem.Kind
	Traits
}

// Traits are apart, since the compiler keeps only structs of up to four fields in registers.
type Traits struct {
	// HasScalar says that the second input is one value throughout, and that
	// ScalarRun elements of it serve any length.
	HasScalar bool
	// Approximate says that Vector and Plain may differ in the last bits. Such
	// a Map has one or two inputs, of the output's kind.
	Approximate bool
	Link        Link // may be NoLink
}

// SignatureOf returns the Signature with the given kinds for the output, the first input and any others.
func SignatureOf(out, first, others elem.Kind) Signature {
	return Signature{Out: out, in: uint32(first) | uint32(others)<<8 | uint32(others)<<16}
}

// In returns the kind of input i.
func (s Signature) In(i int) elem.Kind { return elem.Kind(s.in >> (8 * i & 31)) }

// A Limited is the Plain of an Approximate Map whose Vector takes only finite sizes up to Limit.
type Limited interface{ Limit() float64 }

// Plain is the definition of a Map.
type Plain interface {
	// Run computes elements lo to hi. It leaves other bits of a mask alone.
	Run(dst, a, b, c []byte, lo, hi int)
}

// A PlainFunc is a Plain that is written on bytes.
type PlainFunc func(dst, a, b, c []byte, lo, hi int)

// Run calls f.
func (f PlainFunc) Run(dst, a, b, c []byte, lo, hi int) { f(dst, a, b, c, lo, hi) }

// A Vector goes from lo toward hi, and returns where it stopped: at the last
// whole vector, or at arguments it does not take. With a mask, lo is a
// multiple of 8.
type Vector func(dst, a, b, c []byte, lo, hi int, nonTemporal bool) int

// Vectors has an operation's Vector for each element type and instruction set.
type Vectors [elem.Kinds][isa.Levels]Vector

// For returns the Vector for kind k on the active instruction set, or nil.
func (v *Vectors) For(k elem.Kind) Vector {
	if v == nil {
		return nil
	}
	return v[k][isa.Active]
}

// ScalarRun is a word of a mask; see Map.HasScalar.
const ScalarRun = 64

// MostAtOnce is how many elements of a long lane to give to assembly, which cannot be preempted.
const MostAtOnce = 1 << 16

// RowsTogether is how many rows to read side by side. Memory delivers them twice as fast that way as in turn.
const RowsTogether = 8

// plainRun is how far Plain goes before Vector is tried again.
const plainRun = 256

// Cost returns the time for an element beyond that of moving it, in bytes of memory traffic.
func (s Signature) Cost() int {
	if s.Approximate {
		return 4 * s.Out.Size()
	}
	return 0
}

// Run computes the first n elements. The inputs that m does not have are nil.
func (m Map) Run(dst, a, b, c []byte, n int) { m.run(dst, a, b, c, n, false) }

// RunNonTemporal is Run, writing around the cache where it can; see move.NonTemporal.
func (m *Map) RunNonTemporal(dst, a, b, c []byte, n int) { m.run(dst, a, b, c, n, true) }

// alignedRun is the length from which it pays to start the vectors at a cache line of the output.
const alignedRun = 2048

// toAlignment returns how many of n outputs come before a cache line, if a Vector can start after those.
func (m *Map) toAlignment(dst []byte, n int) int {
	if m.Out == elem.Bit {
		return 0
	}
	head := min(n, int(-mem.Address(dst)%mem.CacheLine)/m.Out.Size())
	if m.In(0) == elem.Bit && head%8 != 0 {
		return 0
	}
	return head
}

func (m *Map) run(dst, a, b, c []byte, n int, nonTemporal bool) {
	lo := 0
	if nonTemporal || n >= alignedRun {
		lo = m.toAlignment(dst, n)
		m.run(dst, a, b, c, lo, false)
	}
	if m.Vector == nil {
		m.Plain.Run(dst, a, b, c, lo, n)
		return
	}
	isShort := func(data []byte, k elem.Kind) bool { return len(data) < k.Bytes(n) }
	if isShort(dst, m.Out) || isShort(a, m.In(0)) || b != nil && !m.HasScalar && isShort(b, m.In(1)) || c != nil && isShort(c, m.In(2)) {
		panic("kernel: an operand is shorter than the run")
	}
	for lo < n {
		lo = m.Vector(dst, a, b, c, lo, n, nonTemporal)
		switch {
		case lo == n:
			return
		case m.Approximate:
			m.finish(dst, a, b, lo, min(n, lo+paddedRun))
			lo += paddedRun
		default:
			m.Plain.Run(dst, a, b, c, lo, min(n, lo+plainRun))
			lo += plainRun
		}
	}
}
