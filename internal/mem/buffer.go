package mem

import "slices"

// CacheLine is the alignment that keeps a vector access within one line.
const CacheLine = 64

// A Buffer is scratch memory that grows on demand. The zero Buffer is empty.
type Buffer struct{ data []byte }

// Take returns n bytes that start on a cache line. They keep their contents
// from call to call unless the buffer has to grow.
func (b *Buffer) Take(n int) []byte {
	if n > len(b.data) {
		b.grow(n)
	}
	return b.data[:n]
}

func (b *Buffer) grow(n int) {
	data := Alloc(n + CacheLine)
	b.data = data[-Address(data)%CacheLine:]
}

// hugeFrom is large, since each range of huge pages may use up two of the
// 65,530 mappings that Linux allows a process.
const hugeFrom = 16 << 20

// Alloc returns n zero bytes, aligned for any element type.
func Alloc(n int) []byte { return Cast[byte](Make[uint64]((n + 7) / 8))[:n] }

// Make is Alloc for n elements, which have no pointers.
func Make[E any](n int) []E {
	elements := make([]E, n)
	if data := Cast[byte](elements); len(data) >= hugeFrom {
		preferHugePages(data)
	}
	return elements
}

// Zeroed returns n zero elements, in the memory of s if they fit.
func Zeroed[E any](s []E, n int) []E {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
