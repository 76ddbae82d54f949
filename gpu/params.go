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
	blockThreads = 256
	warpThreads  = 32
	maxOperands  = 6  // of a Nest
	packBytes    = 16 // the widest access that a thread can make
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

const (
	loopWords = 3 + maxOperands
	nestWords = 1 + layout.MaxRank*loopWords
)

// newParams has room for a nest and the other fields of any kernel.
func newParams() params { return make(params, 0, nestWords+64) }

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

func (p *params) flags(flags ...bool) {
	for _, flag := range flags {
		p.words(0)
		if flag {
			(*p)[len(*p)-1] = 1
		}
	}
}

// divisor adds a Divisor, by the round-up method of Granlund and Montgomery.
func (p *params) divisor(n int) {
	d := uint64(n)
	shift := bits.Len64(d - 1)
	magic, _ := bits.Div64(1<<shift-d, 0, d)
	p.words(d, magic+1, uint64(shift))
}

// nest adds a Nest, which has its innermost loop first.
func (p *params) nest(n layout.Nest) {
	p.ints(len(n))
	for _, loop := range slices.Backward(n) {
		p.divisor(loop.Len)
		p.ints(loop.Stride[:maxOperands]...)
	}
	*p = append(*p, make(params, (layout.MaxRank-len(n))*loopWords)...)
}

// packWidth returns how many elements of kind k a thread takes at a time.
func packWidth(k elem.Kind) int {
	if k == elem.Bit {
		return 64
	}
	return packBytes / k.Size()
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }
