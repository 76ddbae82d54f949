package main

import (
	"slices"
	"strings"

	"github.com/cumulus/cumulus/mat"
)

// The fair loops, which measure why a row is slower than the obvious one.

const (
	packsBits  = "packs its answers into bits"
	readsBits  = "reads its marks from bits"
	addsWidely = "adds in float64"
)

// because gives a reason to the latest row whose name starts so.
func (s *suite[T]) because(name, reason string, fair func()) {
	for i, r := range slices.Backward(s.rows) {
		if strings.HasPrefix(r.name, name) {
			s.rows[i].reason, s.rows[i].fair = reason, fair
			return
		}
	}
	panic("no row is named " + name)
}

// pack is small enough to be inlined, with its test.
func pack(words []uint64, n int, test func(i int) bool) {
	for w := range words {
		var word uint64
		for i := min(n, 64*w+64) - 1; i >= 64*w; i-- {
			word = 2*word + uint64(one(test(i)))
		}
		words[w] = word
	}
}

func bit(words []uint64, i int) int64 { return int64(words[i>>6] >> (i & 63) & 1) }

// addFairScalars is for an operation that shares its kernel with the one on arrays.
func addFairScalars[T native](s *suite[T], name string, loop func(z, x, first, second []T), first, second T) {
	firsts, seconds := slices.Repeat([]T{first}, s.width), slices.Repeat([]T{second}, s.width)
	s.because(name, "reads its scalars from arrays", func() {
		for i := range s.height {
			loop(rowOf(s, s.dst.data, i), rowOf(s, s.x.data, i), firsts, seconds)
		}
	})
}

func addFairMarkedScans[T native](s *suite[T]) {
	words, none := s.tenth.dense.Words(), make([]T, s.width)
	s.because("CumSum, Skip,"+axisNames[0], readsBits, func() {
		for i, above := 0, none; i < s.height; i++ {
			z := rowOf(s, s.dst.data, i)
			for j, v := range rowOf(s, s.x.data, i) {
				z[j] = above[j] + v*T(1-bit(words, i*s.width+j))
			}
			above = z
		}
	})
	s.because("CumSum, Skip,"+axisNames[1], readsBits, func() {
		for i := range s.height {
			z, sum := rowOf(s, s.dst.data, i), T(0)
			for j, v := range rowOf(s, s.x.data, i) {
				sum += v * T(1-bit(words, i*s.width+j))
				z[j] = sum
			}
		}
	})
	s.because("CumSum, Restart,"+axisNames[1], readsBits, func() {
		for i := range s.height {
			z, sum := rowOf(s, s.dst.data, i), T(0)
			for j, v := range rowOf(s, s.x.data, i) {
				if bit(words, i*s.width+j) != 0 {
					sum = 0
				}
				sum += v
				z[j] = sum
			}
		}
	})
}

func addFairCounts(s *suite[int64]) {
	words, none := s.half.dense.Words(), make([]int64, s.width)
	s.because("CumCount"+axisNames[0], readsBits, func() {
		for i, above := 0, none; i < s.height; i++ {
			z := rowOf(s, s.dst.data, i)
			for j := range z {
				z[j] = above[j] + bit(words, i*s.width+j)
			}
			above = z
		}
	})
	s.because("CumCount"+axisNames[1], readsBits, func() {
		for i := range s.height {
			z, count := rowOf(s, s.dst.data, i), int64(0)
			for j := range z {
				count += bit(words, i*s.width+j)
				z[j] = count
			}
		}
	})
}

func addFairWideSums[T float](s *suite[T]) {
	sums := func(length int) func() {
		return func() {
			for i := 0; i+length <= len(s.x.data); i += length {
				z, sum := s.dst.data[i:], 0.0
				for j, v := range s.x.data[i:][:length] {
					sum += float64(v)
					z[j] = T(sum)
				}
			}
		}
	}
	s.because("CumSum of one lane", addsWidely, sums(len(s.x.data)/3*3))
	s.because("CumSum, Reassociate, of one lane", addsWidely, sums(len(s.x.data)/3*3))
	s.because("CumSum along rows of 3", addsWidely, sums(3))
	s.because("CumSum, Exclusive,", addsWidely, func() {
		for i := range s.height {
			z, sum := rowOf(s, s.dst.data, i), 0.0
			for j, v := range rowOf(s, s.x.data, i) {
				z[j], sum = T(sum), sum+float64(v)
			}
		}
	})
}

// checked returns the row r, whose loop may start only when each part is known to be an array of n elements.
func checked(r row, parts []mat.Matrix[float64], n int) row {
	r.reason, r.fair = "checks all parts before it writes one", func() {
		for _, part := range parts {
			if d, isDense := part.(*mat.Dense[float64]); !isDense || d.Rank() != 1 || d.Len() != n {
				panic("a part has another shape")
			}
		}
		r.loop()
	}
	return r
}
