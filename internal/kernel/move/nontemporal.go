package move

import (
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// HasNonTemporal reports whether NonTemporal and Fence may be called.
func HasNonTemporal() bool { return isa.IsX86() }

// NonTemporal copies src to dst around the cache, which saves reading dst
// first. Other goroutines see the bytes only after Fence.
func NonTemporal(dst, src []byte) {
	head := min(len(src), int(-mem.Address(dst)%mem.CacheLine))
	tail := len(src) - (len(src)-head)%mem.CacheLine
	copy(dst, src[:head])
	vectorNonTemporal(dst[head:tail], src[head:tail])
	copy(dst[tail:], src[tail:])
}

// Fence completes this goroutine's non-temporal writes.
func Fence() { vectorFence() }
