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
	rowsTogether = 4
	// shortestJoined is the length of a row that repays looking for others of its group.
	shortestJoined = 128
)

// A rowAdder adds whole rows to the sums of their groups, each group's in their order.
type rowAdder struct {
	turns   []int64 // key*mostRows + row
	starts  []int64 // of each key's turns
	program chain.Program
	sum     chain.Place
	rows    [rowsTogether]chain.Place
}

func (a *rowAdder) add(k elem.Kind, sums []byte, keys []int64, rows kernel.Plane, width int) {
	add := arith.Add.For(k)
	_, joins := chain.KindOf(&add)
	groups := len(sums) / 8 / width
	joins = joins && width >= shortestJoined && len(keys) >= rowsTogether*groups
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
		key, together, done := turns[0]/mostRows, 1, 0
		a.sum.Data = sums[8*width*int(key):][:8*width]
		if joins && len(turns) >= rowsTogether && turns[rowsTogether-1]/mostRows == key {
			for i := range a.rows {
				a.rows[i].Data = row(turns[i])
			}
			together, done = rowsTogether, a.program.Run(0, width)
		}
		for _, turn := range turns[:together] {
			add.Run(a.sum.Data[8*done:], a.sum.Data[8*done:], row(turn)[8*done:], nil, width-done)
		}
		turns = turns[together:]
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
	a.sum = chain.Place{Wrap: -1}
	a.program.Begin(add.Out)
	for i := range a.rows {
		a.rows[i] = chain.Place{Wrap: -1, Value: -1}
		a.program.Append(add.Link, chain.Output{Place: &a.sum, IsWanted: i == rowsTogether-1}, [3]*chain.Place{&a.sum, &a.rows[i]})
	}
	a.program.End()
}
