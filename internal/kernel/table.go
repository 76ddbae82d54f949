package kernel

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Table has an element-wise operation's kernels.
type Table interface {
	// For returns the Map for elements of kind k. The halves get float32's.
	For(k elem.Kind) Map
}

// Unary is the Table of an operation on one input.
type Unary struct {
	Float64 unary[float64]
	Float32 unary[float32]
	Int32   unary[int32]
	Int64   unary[int64]
	Vectors *Vectors
	Link    Link
}

// For implements Table.
func (t *Unary) For(k elem.Kind) Map {
	m := pick(k, t.Vectors, t.Float64, t.Float32, t.Int32, t.Int64)
	m.Link = t.Link
	return m
}

type unary[T elem.Native] func(dst, a []T)

func (f unary[T]) Run(dst, a, _, _ []byte, lo, hi int) {
	f(mem.Cast[T](dst)[lo:hi], mem.Cast[T](a)[lo:hi])
}

// Binary is the Table of an operation on two inputs.
type Binary struct {
	Float64 binary[float64]
	Float32 binary[float32]
	Int32   binary[int32]
	Int64   binary[int64]
	Vectors *Vectors
	Link    Link
}

// For implements Table.
func (t *Binary) For(k elem.Kind) Map {
	m := pick(k, t.Vectors, t.Float64, t.Float32, t.Int32, t.Int64)
	m.Link = t.Link
	return m
}

type binary[T elem.Native] func(dst, a, b []T)

func (f binary[T]) Run(dst, a, b, _ []byte, lo, hi int) {
	f(mem.Cast[T](dst)[lo:hi], mem.Cast[T](a)[lo:hi], mem.Cast[T](b)[lo:hi])
}

// Ternary is the Table of an operation on three inputs.
type Ternary struct {
	Float64 ternary[float64]
	Float32 ternary[float32]
	Int32   ternary[int32]
	Int64   ternary[int64]
	Vectors *Vectors
}

// For implements Table.
func (t *Ternary) For(k elem.Kind) Map {
	return pick(k, t.Vectors, t.Float64, t.Float32, t.Int32, t.Int64)
}

type ternary[T elem.Native] func(dst, a, b, c []T)

func (f ternary[T]) Run(dst, a, b, c []byte, lo, hi int) {
	f(mem.Cast[T](dst)[lo:hi], mem.Cast[T](a)[lo:hi], mem.Cast[T](b)[lo:hi], mem.Cast[T](c)[lo:hi])
}

// Predicate is the Table of a test, whose result is a mask. Its functions test
// up to 64 elements and return the answers as bits; one of a single input gets it twice.
type Predicate struct {
	Float64   predicate[float64]
	Float32   predicate[float32]
	Int32     predicate[int32]
	Int64     predicate[int64]
	Vectors   *Vectors
	HasScalar bool // see Map
	Link      Link
}

// For implements Table.
func (t *Predicate) For(k elem.Kind) (m Map) {
	if t.HasScalar {
		m = pick(k, t.Vectors, withScalar[float64](t.Float64), withScalar[float32](t.Float32), withScalar[int32](t.Int32), withScalar[int64](t.Int64))
	} else {
		m = pick(k, t.Vectors, t.Float64, t.Float32, t.Int32, t.Int64)
	}
	m.Out, m.HasScalar, m.Link = elem.Bit, t.HasScalar, t.Link
	return m
}

type (
	predicate[T elem.Native]  func(a, b []T) uint64
	withScalar[T elem.Native] predicate[T]
)

func (f predicate[T]) Run(dst, a, b, _ []byte, lo, hi int) {
	if b == nil {
		b = a
	}
	f.byWords(dst, a, b, 1, lo, hi)
}

func (f withScalar[T]) Run(dst, a, b, _ []byte, lo, hi int) {
	predicate[T](f).byWords(dst, a, b, 0, lo, hi)
}

// byWords tests a word's worth at a time. The second input moves on if bStride is 1.
func (f predicate[T]) byWords(dst, a, b []byte, bStride, lo, hi int) {
	words, x, y := mem.Cast[uint64](dst), mem.Cast[T](a), mem.Cast[T](b)
	for lo < hi {
		n := min(hi-lo, 64-lo&63)
		marks := f(x[lo:lo+n], y[lo*bStride:lo*bStride+n])
		if n == 64 {
			words[lo>>6] = marks
		} else {
			PutBits(words, lo, n, marks)
		}
		lo += n
	}
}

func pick(k elem.Kind, vectors *Vectors, float64s, float32s, int32s, int64s Plain) Map {
	k = k.Computed()
	m := Map{Signature: SignatureOf(k, k, k), Vector: vectors.For(k)}
	switch k {
	case elem.Float64:
		m.Plain = float64s
	case elem.Float32:
		m.Plain = float32s
	case elem.Int32:
		m.Plain = int32s
	default:
		m.Plain = int64s
	}
	return m
}
