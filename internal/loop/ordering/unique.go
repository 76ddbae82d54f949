package ordering

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

func (l *loops[T]) Unique(inverse, src *array.View) (values, counts array.View) {
	elements, k := elementwise.Flat[T](src), elem.KindOf[T]()
	var found distinct[T]
	own := l.Get()
	defer l.Put(own)
	if least, spread, isNarrow := narrowRange(&own.Kernel.sorter, elements, len(elements)); isNarrow {
		found = fromTally(mem.Cast[int64](inverse.Data), elements, least, spread)
	} else {
		found = fromRuns(mem.Cast[int64](inverse.Data), elements)
	}
	list := layout.RowMajor([]int{len(found.values)})
	values = array.View{Layout: list, Data: mem.Cast[byte](found.values), Kind: k}
	if wide := values; k != src.Kind {
		values = array.New(src.Kind, list.Shape)
		elementwise.Copy(&values, &wide)
	}
	return values, array.View{Layout: list, Data: mem.Cast[byte](found.counts), Kind: elem.Int64}
}

type distinct[T elem.Native] struct {
	values []T
	counts []int64
}

func roomFor[T elem.Native](n int) distinct[T] {
	return distinct[T]{make([]T, 0, n), make([]int64, 0, n)}
}

// add returns the value's position.
func (d *distinct[T]) add(value T, count int64) int64 {
	d.values, d.counts = append(d.values, value), append(d.counts, count)
	return int64(len(d.values) - 1)
}

func fromTally[T elem.Native](inverse []int64, elements []T, least T, spread int) distinct[T] {
	table, n := tally(nil, elements, least, spread), 0
	for _, count := range table {
		n += int(min(count, 1))
	}
	found := roomFor[T](n)
	for offset, count := range table {
		if count > 0 {
			table[offset] = found.add(T(int64(least)+int64(offset)), count)
		}
	}
	for i, x := range elements {
		inverse[i] = table[int64(x)-int64(least)]
	}
	return found
}

// fromRuns gathers and scatters, which for many elements misses the cache and is worth sharing.
func fromRuns[T elem.Native](inverse []int64, elements []T) distinct[T] {
	if len(elements) == 0 {
		return roomFor[T](0)
	}
	workers := parallel.Workers(int64(len(elements)) * sortCost)
	order, before := new(scratch[T]).ranked(elements, workers), make([]int64, workers+1)
	inRuns(workers, order, func(chunk, from, to int) {
		runs := int64(0)
		for _, position := range order[from:to] {
			runs += 1 + position>>63
		}
		before[chunk+1] = runs
	})
	for chunk := range workers {
		before[chunk+1] += before[chunk]
	}
	values, counts := mem.Make[T](int(before[workers])), mem.Make[int64](int(before[workers]))
	inRuns(workers, order, func(chunk, from, to int) {
		number := before[chunk] - 1
		for _, position := range order[from:to] {
			if position >= 0 {
				number++
				values[number] = elements[position]
			}
			counts[number]++
			inverse[position&^sorting.Tied] = number
		}
	})
	return distinct[T]{values, counts}
}
