package move

import (
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

var (
	stream func(dst, src []byte)
	fence  func()
)

// CanStream reports whether Stream and Fence may be called.
func CanStream() bool { return isa.Active != isa.Go }

// Stream copies src to dst past the cache, which saves reading dst first.
// Other goroutines see the bytes only after Fence.
func Stream(dst, src []byte) {
	head := min(len(src), int(-mem.Address(dst)%mem.CacheLine))
	tail := len(src) - (len(src)-head)%mem.CacheLine
	copy(dst, src[:head])
	stream(dst[head:tail], src[head:tail])
	copy(dst[tail:], src[tail:])
}

// Fence completes this goroutine's calls of Stream.
func Fence() { fence() }
