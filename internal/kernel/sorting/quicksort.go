package sorting

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Sorter has one goroutine's scratch. Its zero value is ready for use.
type Sorter[T elem.Native] struct {
	// Workers is how many goroutines may share one long sort.
	Workers int

	kernels[T]
	level   isa.Level // of the kernels
	leafLen int
	random  uint64
	wanted  []int // the positions that must come out right, ascending; nil for all

	sample    [largestNetwork]T
	spares    [2][]T
	scratch   mem.Buffer
	ranks     []int
	finite    sieve[T]
	brackets  []bracket[T] // for each chunk
	assistant []Sorter[T]
}

// blockLen is the longest range that goes back and forth between two spare buffers.
// That is faster than partitioning in place, while all three stay in the second cache.
const blockLen = 1 << 12

func (s *Sorter[T]) prepare() {
	if s.distribute == nil || s.level != isa.Active {
		s.kernels, s.level = kernelsFor[T](), isa.Active
		s.leafLen = 1 << (len(s.networks) - 1)
	}
}

// spare returns n elements of a buffer, beyond which a network may read and write.
func (s *Sorter[T]) spare(i, n int) []T {
	if len(s.spares[i]) < n+largestNetwork {
		s.spares[i] = make([]T, n+largestNetwork)
	}
	return s.spares[i][:n]
}

// Sort puts src into dst in ascending order, with -0 before +0 and NaN last. The two are
// the same or apart. It returns how many are not NaN.
func (s *Sorter[T]) Sort(dst, src []T) (numbers int) {
	const short = 64 // for which a look at each element costs less than the two steps below
	s.prepare()
	if len(src) > 0 && len(src) <= min(short, s.leafLen) && areOrdinary(src) {
		s.leaf(dst, append(s.spare(0, len(src))[:0], src...))
		return len(src)
	}
	finite, numbers := s.setAside(dst, src)
	s.order(dst[:finite], nil)
	if isFloat[T]() {
		orderZeros(dst[:finite])
	}
	if len(src) >= 2*shortestShare() {
		orderPayloads(dst[numbers:])
	}
	return numbers
}

// setAside copies src to dst with +Inf and then NaN last, and returns where each begins.
func (s *Sorter[T]) setAside(dst, src []T) (infinities, nans int) {
	s.prepare()
	if !isFloat[T]() {
		if len(src) > 0 && &dst[0] != &src[0] {
			copy(dst, src)
		}
		return len(src), len(src)
	}
	infinity := T(math.Inf(1))
	infinities = s.split(dst, src, infinity)
	nans = infinities
	for i := infinities; i < len(src); i++ {
		if dst[i] == infinity {
			dst[i], dst[nans] = dst[nans], infinity
			nans++
		}
	}
	return infinities, nans
}

// areOrdinary reports whether no float is zero, infinite or NaN.
func areOrdinary[T elem.Native](elements []T) bool {
	const infinity = 0x7ff << 53 // without the sign
	for i := 0; isFloat[T]() && i < len(elements); i++ {
		if math.Float64bits(float64(elements[i]))<<1-1 >= infinity-1 {
			return false
		}
	}
	return true
}

func isFloat[T elem.Native]() bool { return T(1)/2 != 0 }

// orderZeros puts the negative ones first, in data that is otherwise sorted.
func orderZeros[T elem.Native](data []T) {
	zeros := data[countBelow(data, 0):]
	for i, negatives := 0, 0; i < len(zeros) && zeros[i] == 0; i++ {
		if math.Signbit(float64(zeros[i])) {
			zeros[i], zeros[negatives] = zeros[negatives], zeros[i]
			negatives++
		}
	}
}

// order sorts data, which has neither NaN nor +Inf. If some positions are wanted, it leaves junk at the others.
func (s *Sorter[T]) order(data []T, wanted []int) {
	s.prepare()
	s.wanted = wanted
	levels := mostLevels(len(data))
	if s.Workers > 1 && wanted == nil {
		s.share(data, levels)
	} else {
		s.quicksort(data, 0, levels)
	}
}

// mostLevels makes it certain that a sort ends soon. Random pivots are all but sure to need fewer.
func mostLevels(n int) int { return 4 * bits.Len(uint(n)) }

// selectFrom is order for the wanted positions of dst, from a src that is longer than a leaf and stays as it is.
func (s *Sorter[T]) selectFrom(dst, src []T, wanted []int) {
	s.wanted = wanted
	b := block[T]{Sorter: s, out: dst}
	b.descend(0, len(src), src, s.spare(0, len(src)), s.spare(1, len(src)), mostLevels(len(src)))
}

// wants reports whether a position from lo to hi is wanted.
func (s *Sorter[T]) wants(lo, hi int) bool {
	if len(s.wanted) == 0 {
		return lo < hi
	}
	if first, last := s.wanted[0], s.wanted[len(s.wanted)-1]; lo <= first || lo > last {
		return lo <= first && first < hi
	}
	return s.wanted[countBelow(s.wanted, lo)] < hi
}

// quicksort sorts data, which starts at the given position of the whole.
func (s *Sorter[T]) quicksort(data []T, first, levels int) {
	for ; len(data) > blockLen && levels > 0 && s.wants(first, first+len(data)); levels-- {
		lo, hi := s.cut(data, data)
		s.quicksort(data[:lo], first, levels-1)
		data, first = data[hi:], first+hi
	}
	switch n := len(data); {
	case !s.wants(first, first+n):
	case n > blockLen:
		slices.Sort(data)
	case n <= s.leafLen:
		s.leaf(data, append(s.spare(0, n)[:0], data...))
	default:
		b := block[T]{Sorter: s, out: data, first: first}
		b.descend(0, n, data, s.spare(0, n), s.spare(1, n), levels)
	}
}

// A block is a range whose parts are written to out as they are finished, from left
// to right. So a network may write past the end of its part.
type block[T elem.Native] struct {
	*Sorter[T]
	out   []T
	first int
}

// descend sorts the elements of src from lo to hi. They move to next, and then between that and after.
func (b *block[T]) descend(lo, hi int, src, next, after []T, levels int) {
	for ; b.wants(b.first+lo, b.first+hi); levels-- {
		if hi-lo <= b.leafLen {
			b.leaf(b.out[lo:], src[lo:hi])
			return
		}
		if levels <= 0 {
			slices.Sort(append(b.out[lo:lo], src[lo:hi]...))
			return
		}
		below, above := b.cut(next[lo:hi], src[lo:hi])
		if below > 0 {
			b.descend(lo, lo+below, next, after, next, levels-1)
		} else {
			copy(b.out[lo:], next[lo:lo+above])
		}
		lo, src, next, after = lo+above, next, after, next
	}
}

// leaf sorts src, which is in a spare buffer, to the start of dst.
func (s *Sorter[T]) leaf(dst, src []T) {
	log := bits.Len(uint(len(src) - 1))
	if len(dst) >= max(smallestReach, 1<<log) {
		s.networks[log](dst, src, len(src))
		return
	}
	s.networks[log](s.sample[:], src, len(src))
	copy(dst, s.sample[:len(src)])
}
