package sorting

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// partition copies src to dst with the elements below the pivot first, and returns their number.
// The two are apart. NaN is not below anything.
func (s *Sorter[T]) partition(dst, src []T, pivot T) int {
	odd := len(src) % s.vectorLen
	left, right := distribute(dst, src[:odd], 0, len(src), 0, pivot), len(src)
	right -= odd - left
	for src = src[odd:]; len(src) > 0; {
		part := src[:min(len(src), kernel.MostAtOnce)]
		next := s.distribute(dst[:right], part, left, right, 0, pivot)
		src, left, right = src[len(part):], next, right-len(part)+next-left
	}
	return left
}

// partitionInPlace sets the two ends of data aside, and then takes pieces from
// whichever end has less room, so that each always has room for a piece.
func (s *Sorter[T]) partitionInPlace(data []T, pivot T) int {
	const piece = 16 * widestVector
	n := len(data)
	from, to := min(n, 2*piece+n%piece), n-2*piece
	if to < from {
		from, to = n, n
	}
	ends := append(append(s.spare(0, 5*piece)[:0], data[:from]...), data[to:]...)
	left, right := 0, n
	for from < to {
		src, ahead := data[from:][:piece], 2*piece
		if from-left <= right-to {
			from += piece
		} else {
			to -= piece
			src, ahead = data[to:][:piece], -ahead
		}
		next := s.distribute(data[:right], src, left, right, ahead, pivot)
		left, right = next, right-piece+next-left
	}
	return left + s.partition(data[left:right], ends, pivot)
}

// split is partition for a dst that may also be src itself.
func (s *Sorter[T]) split(dst, src []T, pivot T) int {
	switch {
	case s.Workers > 1 && len(src) >= s.Workers*shortestShare():
		return s.splitShared(dst, src, pivot)
	case len(src) > 0 && &dst[0] == &src[0]:
		return s.partitionInPlace(dst, pivot)
	}
	return s.partition(dst, src, pivot)
}

// cut partitions src into dst around one of its elements. Those of dst from lo to hi
// equal it, and so are in their places. That range is empty unless lo is 0.
func (s *Sorter[T]) cut(dst, src []T) (lo, hi int) {
	pivot := s.choosePivot(src)
	if below := s.split(dst, src, pivot); below > 0 {
		return below, below
	}
	if next := successor(pivot); next > pivot {
		return 0, s.split(dst, src, next)
	}
	return 0, len(src)
}

// choosePivot takes the median of a random sample, so that no input is bad for it.
func (s *Sorter[T]) choosePivot(data []T) T {
	const samples, worthSampling = 32, 1024
	if len(data) < worthSampling {
		third := len(data) / 3
		data = data[s.below(third):]
		return median(data[0], data[third], data[2*third])
	}
	sample, stride := s.sample[:min(samples, s.leafLen)], len(data)/min(samples, s.leafLen)
	for i := range sample {
		sample[i] = data[i*stride+s.below(stride)]
	}
	s.networks[bits.Len(uint(len(sample)-1))](sample, sample, len(sample))
	return sample[len(sample)/2]
}

// below returns a random number from 0 to n-1, by Knuth's linear congruence.
func (s *Sorter[T]) below(n int) int {
	if s.random == 0 {
		s.random = rand.Uint64()
	}
	s.random = s.random*6364136223846793005 + 1442695040888963407
	high, _ := bits.Mul64(s.random, uint64(n))
	return int(high)
}

// median takes no branch, which would be mispredicted half the time.
func median[T elem.Native](a, b, c T) T {
	ab, bc, ac := kernel.BitOf(a < b), kernel.BitOf(b < c), kernel.BitOf(a < c)
	return [4]T{b, b, c, a}[(ab^bc)<<1&2|(ab^ac)&1]
}

// successor returns the least value above x. It wraps for the highest integer.
func successor[T elem.Native](x T) T {
	switch elem.KindOf[T]() {
	case elem.Float64:
		return T(math.Nextafter(float64(x), math.Inf(1)))
	case elem.Float32:
		return T(math.Nextafter32(float32(x), float32(math.Inf(1))))
	}
	return x + 1
}

// take returns n elements of scratch.
func take[T any](b *mem.Buffer, n int) []T {
	return mem.Cast[T](b.Take(elem.KindOf[T]().Bytes(n)))
}
