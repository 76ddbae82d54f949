// Package kernel defines what the kernel families below it share.
//
// Every kernel has a plain Go form, which is its definition. On amd64 the
// files that "make generate" writes add vector forms to the same tables.
package kernel

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Map is an element-wise kernel on up to three contiguous inputs. Its
// output may be exactly one of them.
type Map struct {
	Out elem.Kind
	In  [3]elem.Kind
	// HasScalar says that the second input is one value throughout, and that
	// ScalarRun elements of it serve any length.
	HasScalar bool
	// Cost is the time for an element beyond that of moving it, in bytes of memory traffic.
	Cost int
	// Approximate says that Vector and Plain may differ in the last bits. Such
	// a Map has one or two inputs, of the output's kind.
	Approximate bool
	// Limit, if not 0, is the largest finite size that the Vector of an Approximate Map takes.
	Limit float64
	// Plain computes elements lo to hi. It leaves other bits of a mask alone.
	Plain func(dst, a, b, c []byte, lo, hi int)
	// Vector goes from lo toward hi, and returns where it stopped: at the last
	// whole vector, or at arguments it does not take. With a mask, lo is a
	// multiple of 8.
	Vector [isa.Levels]func(dst, a, b, c []byte, lo, hi int, stream bool) int
}

// ScalarRun is a word of a mask; see Map.HasScalar.
const ScalarRun = 64

// plainStretch is how far Plain goes before Vector is tried again.
const plainStretch = 256

// Run computes the first n elements.
func (m *Map) Run(dst, a, b, c []byte, n int) { m.run(dst, a, b, c, 0, n, false) }

// Stream is Run, writing past the cache where it can; see move.Stream.
func (m *Map) Stream(dst, a, b, c []byte, n int) {
	head := min(n, int(-mem.Address(dst)%mem.CacheLine)/m.Out.Size())
	if m.In[0] == elem.Bit && head%8 != 0 {
		head = 0
	}
	if head > 0 {
		m.Run(dst, a, b, c, head)
	}
	m.run(dst, a, b, c, head, n, true)
}

func (m *Map) run(dst, a, b, c []byte, lo, n int, stream bool) {
	vector := m.Vector[isa.Active]
	if vector == nil {
		m.Plain(dst, a, b, c, lo, n)
		return
	}
	for lo < n {
		lo = vector(dst, a, b, c, lo, n, stream)
		switch {
		case lo == n:
		case m.Approximate:
			m.finish(dst, a, b, lo, min(n, lo+paddedRun))
			lo += paddedRun
		default:
			m.Plain(dst, a, b, c, lo, min(n, lo+plainStretch))
			lo += plainStretch
		}
	}
}

// A Table has an operation's Map for each element type.
type Table [elem.Kinds]*Map

// NewTable files maps by their first input. The halves share float32's.
func NewTable(maps ...*Map) *Table {
	var t Table
	for _, m := range maps {
		t[m.In[0]] = m
	}
	t[elem.Float16], t[elem.BFloat16] = t[elem.Float32], t[elem.Float32]
	return &t
}

// Unary returns the Map that plain defines.
func Unary[D, A any](plain func(dst []D, a []A)) *Map {
	return &Map{
		Out: elem.KindOf[D](), In: [3]elem.Kind{elem.KindOf[A]()},
		Plain: func(dst, a, _, _ []byte, lo, hi int) { plain(mem.Cast[D](dst)[lo:hi], mem.Cast[A](a)[lo:hi]) },
	}
}

// Binary returns the Map that plain defines.
func Binary[T any](plain func(dst, a, b []T)) *Map {
	return uniform[T](func(dst, a, b, _ []byte, lo, hi int) {
		plain(mem.Cast[T](dst)[lo:hi], mem.Cast[T](a)[lo:hi], mem.Cast[T](b)[lo:hi])
	})
}

// Ternary returns the Map that plain defines.
func Ternary[T any](plain func(dst, a, b, c []T)) *Map {
	return uniform[T](func(dst, a, b, c []byte, lo, hi int) {
		plain(mem.Cast[T](dst)[lo:hi], mem.Cast[T](a)[lo:hi], mem.Cast[T](b)[lo:hi], mem.Cast[T](c)[lo:hi])
	})
}

func uniform[T any](plain func(dst, a, b, c []byte, lo, hi int)) *Map {
	k := elem.KindOf[T]()
	return &Map{Out: k, In: [3]elem.Kind{k, k, k}, Plain: plain}
}

// Predicate returns the Map to a mask that plain defines. Plain tests up to
// 64 elements and returns the answers as bits; one of a single input gets it twice.
func Predicate[T any](plain func(a, b []T) uint64) *Map { return predicate(plain, false) }

// ScalarPredicate is Predicate for a second input that is one value.
func ScalarPredicate[T any](plain func(a, b []T) uint64) *Map { return predicate(plain, true) }

func predicate[T any](plain func(a, b []T) uint64, hasScalar bool) *Map {
	m := uniform[T](func(dst, a, b, _ []byte, lo, hi int) {
		if b == nil {
			b = a
		}
		words, x, y := mem.Cast[uint64](dst), mem.Cast[T](a), mem.Cast[T](b)
		for lo < hi {
			end := min(hi, lo|63+1)
			other := y
			if !hasScalar {
				other = y[lo:]
			}
			PutBits(words, lo, end-lo, plain(x[lo:end], other[:end-lo]))
			lo = end
		}
	})
	m.Out, m.HasScalar = elem.Bit, hasScalar
	return m
}

// A Plane is a two-dimensional window on storage. Its element (i, j) is
// element At + i*Row + j*Col of Data.
type Plane struct {
	Data         []byte
	At, Row, Col int
}

// T returns the transpose of p.
func (p Plane) T() Plane { return Plane{p.Data, p.At, p.Col, p.Row} }

// From returns the part of p that starts at (i, j).
func (p Plane) From(i, j int) Plane {
	p.At += i*p.Row + j*p.Col
	return p
}

// Raw are the types that kernels move elements as, whatever they mean.
type Raw interface{ uint16 | uint32 | uint64 }
