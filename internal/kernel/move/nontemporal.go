package move

import (
	"cmp"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// HasNonTemporal reports whether NonTemporal and Fence may be called.
func HasNonTemporal() bool { return isa.IsX86() }

// NonTemporal copies the rows of src to dst, where they lie a pitch apart, around the cache. That
// saves reading dst first. Other goroutines see the bytes only after Fence. Unless ahead is 0, it
// prefetches what lies so many bytes from each line of dst.
func NonTemporal(dst, src []byte, rows, pitch, ahead int) {
	rowBytes := len(src) / rows
	split := func(i int) (to, from []byte, head, tail int) {
		to, from = dst[i*pitch:][:rowBytes], src[i*rowBytes:][:rowBytes]
		head = min(rowBytes, int(-mem.Address(to)%mem.CacheLine))
		return to, from, head, rowBytes - (rowBytes-head)%mem.CacheLine
	}
	for i := range rows { // parts of lines must be read, and so wait together
		to, from, head, tail := split(i)
		copy(to, from[:head])
		copy(to[tail:], from[tail:])
	}
	for i := range rows {
		to, from, head, tail := split(i)
		vectorNonTemporal(to[head:tail], from[head:tail], cmp.Or(ahead, int(mem.Address(from)-mem.Address(to))))
	}
}

// Fence completes this goroutine's non-temporal writes.
func Fence() { vectorFence() }
