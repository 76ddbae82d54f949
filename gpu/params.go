package gpu

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
)

// These mirror constants of the kernels' headers.
const (
	blockThreads = 256 // unless a family has its own
	warpThreads  = 32
	packBytes    = 16 // the widest access that a thread can make
	sectorBytes  = 32 // the least that a card reads or writes
)

// busyBlocks is how many blocks it takes to keep a large card busy: about four
// for each multiprocessor. It is not the device's own figure, so that the order
// of a float sum is the same on every card.
const busyBlocks = 512

// maxStridingBlocks bounds the grid of a kernel that strides over its work.
// At many times busyBlocks, the last, partial wave of blocks costs little.
const maxStridingBlocks = 16 * busyBlocks

// A kernel names one in package kernels.
type kernel struct{ family, name string }

// of returns the form of k for an element type.
func (k kernel) of(kind elem.Kind) kernel { return kernel{k.family, k.name + "_" + kind.String()} }

// moving returns the form of k that moves elements of a type's size.
func (k kernel) moving(kind elem.Kind) kernel {
	return kernel{k.family, k.name + "_uint" + strconv.Itoa(8*kind.Size())}
}

// params are the fields of a kernel's parameter, in the order of its C++ struct.
type params []uint64

// divisorWords is the size of a Divisor.
const divisorWords = 3

// newParams has room for the largest parameter, a scan's.
func newParams() params { return make(params, 0, layout.MaxRank*(divisorWords+scanOperands)+72) }

func (p *params) words(words ...uint64) { *p = append(*p, words...) }

func (p *params) ints(values ...int) {
	for _, v := range values {
		p.words(uint64(v))
	}
}

// list adds the address and the stride of a view of rank 1, or zeros for one that was left out.
func (p *params) list(v view) {
	p.words(v.Address)
	p.ints(v.StrideAlong(0, 1))
}

// port adds an operand that is travelled from a position on, one way or the other.
func (p *params) port(v view, stride, first, direction int) {
	p.words(v.Address)
	p.ints(v.At+first*stride, direction*stride)
}

func (p *params) flags(flags ...bool) {
	for _, flag := range flags {
		p.words(flagBits(flag))
	}
}

// flagBits has the first flag in bit 0.
func flagBits(flags ...bool) (word uint64) {
	for bit, flag := range flags {
		if flag {
			word |= 1 << bit
		}
	}
	return word
}

// divisor adds a Divisor, by the round-up method of Granlund and Montgomery.
func (p *params) divisor(n int) {
	d := uint64(n)
	shift := bits.Len64(d - 1)
	magic, _ := bits.Div64(1<<shift-d, 0, d)
	p.words(d, magic+1, uint64(shift))
}

// nest adds a Nest over so many operands, which has its innermost loop first.
func (p *params) nest(n layout.Nest, operands int) {
	p.ints(len(n))
	for _, loop := range slices.Backward(n) {
		p.divisor(loop.Len)
		p.ints(loop.Stride[:operands]...)
	}
	*p = append(*p, make(params, (layout.MaxRank-len(n))*(divisorWords+operands))...)
}

// packWidth returns how many elements of kind k a thread takes at a time.
func packWidth(k elem.Kind) int {
	if k == elem.Bit {
		return 64
	}
	return packBytes / k.Size()
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

// powerOfTwoFor returns the least power of two that is at least n.
func powerOfTwoFor(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// powerOfTwoWithin returns the greatest power of two that is at most n, or 1.
func powerOfTwoWithin(n int) int { return 1 << log2(max(n, 1)) }

func log2(n int) int { return bits.Len(uint(n)) - 1 }
