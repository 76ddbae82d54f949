package sorting

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Ranker finds the stable order of elements. NaN is last in both directions,
// and the zeros are equal. Its zero value is ready for use.
//
// It sorts words that have as many of a key's leading bits as fit above a
// position. Where those bits tie, it sorts that run again by the rest.
type Ranker[T elem.Native] struct {
	Workers    int // how many goroutines may share one long sort
	Descending bool
	MarksTies  bool

	// A word has 62 bits, and so sorts as a finite float64, whose kernels are the faster.
	words     Sorter[float64]
	assistant []Ranker[T]
}

const wordBits = 62

// Tied marks, under MarksTies, a position whose element equals that of the one before.
const Tied = math.MinInt64

// Rank sets order to the positions of src, by their elements.
func (r *Ranker[T]) Rank(order []int64, src []T) {
	if len(src) <= mostCounted {
		r.count(order, src)
		return
	}
	p, isWidest := r.widestPacking(src)
	switch {
	case r.Workers > 1 && len(src) > r.Workers:
		r.share(order, src, p, isWidest)
		return
	case isWidest:
		r.packWidest(order, src, 0, p.positionMask())
	default:
		p = r.packingFor(pastNumbers[T](r.span(order, src)), len(src))
		p.pack(order, 0)
	}
	r.sort(order, 1)
	r.unpack(order, src, p)
}

// mostCounted is about where a sort repays its setting up.
const mostCounted = 14

// count is Rank for a few elements. It counts those that come before each, which takes no branch.
func (r *Ranker[T]) count(order []int64, src []T) {
	var keys, ranks [mostCounted]int64
	flip := r.flip()
	for i, x := range src {
		key, rank := keyOf(x, flip), int64(i)
		for j, earlier := range keys[:i] {
			passes := int64(kernel.BitOf(key < earlier))
			rank, ranks[j] = rank-passes, ranks[j]+passes
		}
		keys[i], ranks[i] = key, rank
	}
	for i, rank := range ranks[:len(src)] {
		order[rank] = int64(i)
	}
	for i := len(src) - 1; r.MarksTies && i > 0; i-- {
		order[i] |= Tied & -int64(kernel.BitOf(keys[order[i]] == keys[order[i-1]]))
	}
}

func (r *Ranker[T]) sort(words []int64, workers int) {
	r.words.Workers = workers
	r.words.order(mem.Cast[float64](words), nil)
}

// keyOf returns an integer that is ordered as x is. Flip is -1 to descend, and else 0.
func keyOf[T elem.Native](x T, flip int64) int64 {
	if T(1)/2 == 0 {
		return int64(x) ^ flip
	}
	raw := int64(math.Float64bits(float64(x)))
	if x != x {
		raw = math.MaxInt64 ^ flip<<63
	}
	flip ^= raw >> 63
	return raw&math.MaxInt64 ^ flip - flip
}

func (r *Ranker[T]) flip() int64 {
	if r.Descending {
		return -1
	}
	return 0
}

// A span is the least and the greatest of some keys.
type span struct{ least, most int64 }

var noKeys = span{math.MaxInt64, math.MinInt64}

func (s span) with(least, most int64) span { return span{min(s.least, least), max(s.most, most)} }

// withKey is with for the key of a T. It leaves NaN out, which lies so far from most numbers that they would have few bits left.
func withKey[T elem.Native](s span, key int64) span {
	if isFloat[T]() && key == math.MaxInt64 {
		return s
	}
	return s.with(key, key)
}

// span puts the keys of src into keys.
func (r *Ranker[T]) span(keys []int64, src []T) span {
	s, flip := noKeys, r.flip()
	keys = keys[:len(src)]
	for i, x := range src {
		keys[i] = keyOf(x, flip)
		s = withKey[T](s, keys[i])
	}
	return s
}

// pastNumbers returns s with room for NaN, which then takes its greatest key.
func pastNumbers[T elem.Native](s span) span {
	if !isFloat[T]() {
		return s
	}
	if s == noKeys {
		return span{}
	}
	return span{s.least, s.most + 1<<float32Zeros}
}

// float32Zeros are the digits that a float64 has more.
const float32Zeros = 53 - 24

// A packing makes a word of a key's distance from the least, less its last bits, and a position.
type packing struct {
	span
	droppedBits, positionBits uint
	isExact                   bool // the dropped bits tell no keys apart
}

func (r *Ranker[T]) packingFor(s span, positions int) packing {
	positionBits := bits.Len(uint(positions))
	dropped, zeros := max(0, bits.Len64(uint64(s.most-s.least))+positionBits-wordBits), 0
	if elem.KindOf[T]() == elem.Float32 {
		zeros = float32Zeros
	}
	return packing{s, uint(dropped), uint(positionBits), dropped <= zeros}
}

// widestPacking returns the packing for all the keys that there are, which saves a pass to find their span.
// It reports whether that suits src: a sample lies so far apart that few words will tie.
func (r *Ranker[T]) widestPacking(src []T) (p packing, suits bool) {
	const samples, spareBits = 8, 6
	p, sample := r.packingFor(span{math.MinInt64, math.MaxInt64}, len(src)), noKeys
	for i := range samples {
		sample = withKey[T](sample, keyOf(src[i*(len(src)/samples)], 0))
	}
	return p, sample != noKeys && uint64(sample.most-sample.least)>>(p.droppedBits+p.positionBits+spareBits) > 0
}

// packWidest is span and pack for that packing.
func (r *Ranker[T]) packWidest(words []int64, src []T, first int, mask int64) {
	done, flip := 0, r.flip()
	if pack := kernelsFor[T]().pack; pack != nil {
		done = pack(words[:len(src)], src, int64(first), mask, flip)
	}
	for i := done; i < len(src); i++ {
		words[i] = (keyOf(src[i], flip)>>(64-wordBits)+1<<(wordBits-1))&^mask | int64(first+i)
	}
}

func (p packing) word(key, position int64) int64 {
	return int64(uint64(min(key, p.most)-p.least)>>(p.droppedBits&63))<<(p.positionBits&63) | position
}

func (p packing) positionMask() int64 { return 1<<(p.positionBits&63) - 1 }

// pack turns keys, whose positions count from first, into words.
func (p packing) pack(keys []int64, first int) {
	for i, key := range keys {
		keys[i] = p.word(key, int64(first+i))
	}
}

// unpack turns sorted words into positions.
func (r *Ranker[T]) unpack(words []int64, src []T, p packing) {
	mask := p.positionMask()
	if p.isExact {
		r.finish(words, mask)
		return
	}
	for len(words) > 0 {
		words = words[unpackDistinct(words, mask):]
		run := words[:runEnd(words, 1, mask)]
		r.refine(run, src, mask)
		words = words[len(run):]
	}
}

// finish is unpack for words that have the whole of their keys.
func (r *Ranker[T]) finish(words []int64, mask int64) {
	tied, last := int64(0), int64(-1)
	if r.MarksTies {
		tied = Tied
	}
	for i, word := range words {
		key := word &^ mask
		words[i], last = word&mask|tied&((key^last)&math.MaxInt64-1), key
	}
}

// unpackDistinct stops at a word that ties with the next, and returns how many it has done.
func unpackDistinct(words []int64, mask int64) int {
	i := 0
	if unpack := vectorsFor[float64]().unpack; unpack != nil && len(words) > 1 && words[0]^words[1] > mask {
		i = unpack(words, mask)
	}
	for ; i < len(words) && (i+1 == len(words) || words[i]^words[i+1] > mask); i++ {
		words[i] &= mask
	}
	return i
}

// runEnd returns the first index from i on whose word does not tie with the one before.
func runEnd(words []int64, i int, mask int64) int {
	for i < len(words) && words[i]^words[i-1] <= mask {
		i++
	}
	return min(i, len(words))
}

// refine sorts a run of words by the bits that they lack.
func (r *Ranker[T]) refine(run []int64, src []T, mask int64) {
	s, flip := noKeys, r.flip()
	for _, word := range run {
		key := keyOf(src[word&mask], flip)
		s = s.with(key, key)
	}
	if s.least >= s.most {
		r.finish(run, mask)
		return
	}
	p := r.packingFor(s, len(src))
	for i, word := range run {
		run[i] = p.word(keyOf(src[word&mask], flip), word&mask)
	}
	r.sort(run, 1)
	r.unpack(run, src, p)
}

// share is Rank with each pass in chunks.
func (r *Ranker[T]) share(order []int64, src []T, p packing, isWidest bool) {
	chunks := r.Workers
	if isWidest {
		inChunks(chunks, len(src), func(_, from, to int) { r.packWidest(order[from:], src[from:to], from, p.positionMask()) })
	} else {
		spans, all := make([]span, chunks), noKeys
		inChunks(chunks, len(src), func(i, from, to int) { spans[i] = r.span(order[from:], src[from:to]) })
		for _, s := range spans {
			all = all.with(s.least, s.most)
		}
		p = r.packingFor(pastNumbers[T](all), len(src))
		inChunks(chunks, len(src), func(_, from, to int) { p.pack(order[from:to], from) })
	}
	r.sort(order, chunks)
	if len(r.assistant) < chunks {
		r.assistant = make([]Ranker[T], chunks)
	}
	InRuns(chunks, len(src), func(i int) int { return runEnd(order, i, p.positionMask()) }, func(i, from, to int) {
		own := &r.assistant[i]
		own.Descending, own.MarksTies = r.Descending, r.MarksTies
		own.unpack(order[from:to], src, p)
	})
}
