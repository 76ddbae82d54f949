package bins

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/mem"
)

// Sums, extremes, and the first and last of any 64 bits.
var (
	Sum    = rule[float64, float64]{fold: add[float64], merge: addAll[float64], result: itself[float64]}
	IntSum = rule[int64, int64]{fold: add[int64], merge: addAll[int64], result: itself[int64]}

	Max    = rule[pick[float64], float64]{empty: lowestFloat, fold: keep[largest, float64], merge: keepAll[largest, float64], result: picked[float64]}
	Min    = rule[pick[float64], float64]{empty: highestFloat, fold: keep[smallest, float64], merge: keepAll[smallest, float64], result: picked[float64]}
	IntMax = rule[pick[int64], int64]{empty: lowestInt, fold: keep[largest, int64], merge: keepAll[largest, int64], result: picked[int64]}
	IntMin = rule[pick[int64], int64]{empty: highestInt, fold: keep[smallest, int64], merge: keepAll[smallest, int64], result: picked[int64]}
	First  = rule[pick[int64], int64]{fold: keep[first, int64], merge: keepAll[first, int64], result: picked[int64]}
	Last   = rule[pick[int64], int64]{fold: keep[last, int64], merge: keepAll[last, int64], result: picked[int64]}
)

func add[T float64 | int64](_ *Params, table []T, slots []int64, elements []T) bool {
	n, i := uint64(len(table)), addInAssembly(table, slots[:len(elements)], elements)
	for slots = slots[:len(elements)]; i < len(elements)-3; i += 4 { // the loop's own instructions would be a third of all
		s, x := slots[i:i+4:i+4], elements[i:i+4:i+4]
		a, b, c, d := uint64(s[0]), uint64(s[1]), uint64(s[2]), uint64(s[3])
		if a >= n || b >= n || c >= n || d >= n {
			return false
		}
		table[a] += x[0]
		table[b] += x[1]
		table[c] += x[2]
		table[d] += x[3]
	}
	for ; i < len(elements); i++ {
		if uint64(slots[i]) >= n {
			return false
		}
		table[slots[i]] += elements[i]
	}
	return true
}

// addInAssembly returns how many elements it has added, in whole cache lines. It stops within a line
// that has a stray slot, after which the table is of no use.
func addInAssembly[T float64 | int64](table []T, slots []int64, elements []T) (done int) {
	var kernels any = &vectorScatterAddInt64
	if elem.KindOf[T]() == elem.Float64 {
		kernels = &vectorScatterAddFloat64
	}
	scatterAdd := kernels.(*[isa.Levels]func([]T, []int64, []T) int)[isa.Active]
	for n := kernel.MostAtOnce; scatterAdd != nil && n == kernel.MostAtOnce; done += n {
		n = scatterAdd(table, slots[done:], elements[done:min(len(elements), done+kernel.MostAtOnce)])
	}
	return done
}

func addAll[T float64 | int64](table, later []T) {
	arith.Add.For(elem.KindOf[T]()).Run(mem.Cast[byte](table), mem.Cast[byte](table), mem.Cast[byte](later), nil, len(table))
}

func itself[T float64 | int64](_ *Params, sum T) (T, bool) { return sum, true }

// A pick is one element of a group.
type pick[T float64 | int64] struct {
	element T
	isKnown bool
}

// The choices are types, told apart by their lengths, so that the compiler makes a loop for each.
type (
	largest  [0]struct{}
	smallest [1]struct{}
	first    [2]struct{}
	last     [3]struct{}
	choice   interface {
		largest | smallest | first | last
	}
)

// with lets an extreme keep NaN, and puts -0 below +0.
func with[C choice, T float64 | int64](p pick[T], x T) pick[T] {
	switch c := len(*new(C)); {
	case c == len(largest{}):
		x = max(p.element, x)
	case c == len(smallest{}):
		x = min(p.element, x)
	case c == len(first{}) && p.isKnown:
		return p
	}
	return pick[T]{x, true}
}

func keep[C choice, T float64 | int64](_ *Params, table []pick[T], slots []int64, elements []T) bool {
	slots = slots[:len(elements)]
	for i, x := range elements {
		if uint64(slots[i]) >= uint64(len(table)) {
			return false
		}
		p := &table[slots[i]]
		*p = with[C](*p, x)
	}
	return true
}

func keepAll[C choice, T float64 | int64](table, later []pick[T]) {
	for i, p := range later[:len(table)] {
		if p.isKnown {
			table[i] = with[C](table[i], p.element)
		}
	}
}

func picked[T float64 | int64](_ *Params, p pick[T]) (T, bool) { return p.element, p.isKnown }

func lowestFloat() pick[float64]  { return pick[float64]{math.Inf(-1), false} }
func highestFloat() pick[float64] { return pick[float64]{math.Inf(1), false} }
func lowestInt() pick[int64]      { return pick[int64]{math.MinInt64, false} }
func highestInt() pick[int64]     { return pick[int64]{math.MaxInt64, false} }
