package grouping

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/chain"
	"github.com/cumulus/cumulus/internal/mem"
)

const (
	// mostRows is how many a rowAdder takes at once.
	mostRows = 1 << 12
	// rowsTogether are read side by side, which keeps memory busy though each is far from the last.
	rowsTogether = 8
	// shortestJoined is the length of a row that repays looking for others of its group.
	shortestJoined = 128
)

// A rowAdder adds whole rows to the sums of their groups, each group's in their order.
type rowAdder struct {
	turns    []int64                     // key*mostRows + row
	starts   []int64                     // of each key's turns
	programs [rowsTogether]chain.Program // for each number of rows
	sum      chain.Place
	rows     [rowsTogether]chain.Place
}

func (a *rowAdder) add(k elem.Kind, sums []byte, keys []int64, rows kernel.Plane, width int) {
	add := arith.Add.For(k)
	_, joins := chain.KindOf(&add)
	groups := len(sums) / 8 / width
	joins = joins && width >= shortestJoined && len(keys) >= rowsTogether/2*groups
	a.turns = mem.Zeroed(a.turns, len(keys))
	if joins {
		a.sortByCounting(keys, groups)
		a.link(&add)
	} else {
		for i, key := range keys {
			a.turns[i] = key*mostRows + int64(i)
		}
	}
	row := func(turn int64) []byte { return rows.Data[8*(rows.At+int(turn%mostRows)*rows.Row):][:8*width] }
	for turns := a.turns; len(turns) > 0; {
		key, together := turns[0]/mostRows, 1
		a.sum.Data = sums[8*width*int(key):][:8*width]
		if joins {
			for together < min(rowsTogether, len(turns)) && turns[together]/mostRows == key {
				together++
			}
			for i, turn := range turns[:together] {
				a.rows[i].Data = row(turn)
			}
			a.addTogether(together, width)
		} else {
			add.Run(a.sum.Data, a.sum.Data, row(turns[0]), nil, width)
		}
		turns = turns[together:]
	}
}

// addTogether adds the first n of a's rows, which are floats, to its sum.
func (a *rowAdder) addTogether(n, width int) {
	done := a.programs[n-1].Run(0, width)
	rest := mem.Cast[float64](a.sum.Data)[done:]
	for i := 0; i < n && done < width; i++ {
		for j, x := range mem.Cast[float64](a.rows[i].Data)[done:][:len(rest)] {
			rest[j] += x
		}
	}
}

func (a *rowAdder) sortByCounting(keys []int64, groups int) {
	a.starts = mem.Zeroed(a.starts, groups+1)
	tally(a.starts[1:], keys)
	for key := range groups {
		a.starts[key+1] += a.starts[key]
	}
	for i, key := range keys {
		a.turns[a.starts[key]] = key*mostRows + int64(i)
		a.starts[key]++
	}
}

func (a *rowAdder) link(add *kernel.Map) {
	if a.sum.Wrap != 0 {
		return // as it was
	}
	a.sum = chain.Place{Wrap: -1}
	for last := range a.programs {
		p := &a.programs[last]
		a.rows[last] = chain.Place{Wrap: -1, Value: -1}
		p.Begin(add.Out)
		for i := range last + 1 {
			p.Append(add.Link, chain.Output{Place: &a.sum, IsWanted: i == last}, [3]*chain.Place{&a.sum, &a.rows[i]})
		}
		p.End()
	}
}
