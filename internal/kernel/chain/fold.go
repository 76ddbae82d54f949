package chain

import (
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
)

// FoldRows is the most rows that a Folder takes at once. Memory delivers them side by side twice as fast as in turn.
const FoldRows = 8

// A Folder combines rows, element by element, with a kernel of two inputs. Its zero value is ready for use.
type Folder struct {
	signature kernel.Signature // that the programs are for
	level     isa.Level
	programs  [FoldRows]Program // for each number of rows
	dst       Place
	first     Place
	rows      [FoldRows]Place
	count     int
}

// Add adds a row for the next Fold, and reports whether that must come now.
func (f *Folder) Add(row []byte) (isFull bool) {
	f.rows[f.count].Data = row
	f.count++
	return f.count == FoldRows
}

// Fold sets n elements of dst to first, which may be dst, combined with each of the rows in turn.
func (f *Folder) Fold(m *kernel.Map, dst, first []byte, n int) {
	done, bytes := 0, m.Out.Bytes(n)
	if _, isLink := KindOf(m); isLink && f.count > 0 {
		f.dst.Data, f.first.Data = dst[:bytes], first[:bytes]
		for i := range f.count {
			_ = f.rows[i].Data[:bytes] // checks the bounds for the assembly
		}
		done = f.program(m).Run(0, n)
		f.dst.Data, f.first.Data = nil, nil
	}
	if f.count == 0 {
		copy(dst[:bytes], first)
	}
	for i := range f.count {
		switch {
		case done == 0:
			m.Run(dst, first, f.rows[i].Data, nil, n)
		case done < n:
			m.Plain.Run(dst, first, f.rows[i].Data, nil, done, n)
		}
		first, f.rows[i].Data = dst, nil
	}
	f.count = 0
}

func (f *Folder) program(m *kernel.Map) *Program {
	if f.signature != m.Signature || f.level != isa.Active {
		f.signature, f.level = m.Signature, isa.Active
		for i := range f.programs {
			f.programs[i].run = nil
		}
	}
	p := &f.programs[f.count-1]
	if p.run == nil {
		f.dst.Wrap, f.first.Wrap, f.first.Value = -1, -1, -1
		p.Begin(m.Out)
		for i, sofar := 0, &f.first; i < f.count; i, sofar = i+1, &f.dst {
			f.rows[i].Wrap, f.rows[i].Value = -1, -1
			p.Append(m.Link, Output{Place: &f.dst, IsWanted: i == f.count-1}, [3]*Place{sofar, &f.rows[i]})
		}
		p.End()
	}
	return p
}
