package elementwise

import (
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/tile"
)

// flat is the traversal for operands that are contiguous or single, which is
// so light that a grid's bookkeeping would show.
func (l *Loop) flat(s *Scratch, lo, hi int) {
	out, inputs, run := &s.stages[0], s.stages[1:l.operands], tile.Direct
	var data, repeated [3][]byte
	for i := range inputs {
		if l.isScalar(i + 1) {
			repeated[i] = inputs[i].Read(scalarRun)
		} else if l.singles.has(i + 1) {
			run = tile.Staged
			repeated[i] = inputs[i].Read(tile.Run(0, 0, min(run, hi-lo)))
		}
	}
	for ; lo < hi; lo += run {
		for i := range inputs {
			data[i] = repeated[i]
			if data[i] == nil {
				data[i] = inputs[i].DataFrom(lo)
			}
		}
		out.Apply(&l.kernel, out.DataFrom(lo), &data, min(run, hi-lo))
	}
}

// recast is flat for operands of which some have other kinds than the kernel's.
func (l *Loop) recast(s *Scratch, lo, hi int) {
	k, out, inputs := &l.kernel, &s.stages[0], s.stages[1:l.operands]
	run := min(hi-lo, l.tileLen())
	var data [3][]byte
	var casts [tile.GridOperands]kernel.Map
	for i := range inputs {
		switch have := inputs[i].Kind(); {
		case l.isScalar(i + 1):
			data[i] = inputs[i].Read(scalarRun)
		case l.singles.has(i + 1):
			data[i] = inputs[i].Read(tile.Run(0, 0, run))
		case have != k.In(i):
			casts[i+1], data[i] = cast.Staging(k.In(i), have), s.recast[i+1].Take(k.In(i).Bytes(run))
		}
	}
	var result [3][]byte // as the input of its cast
	if out.Kind() != k.Out {
		casts[0], result[0] = cast.Staging(out.Kind(), k.Out), s.recast[0].Take(k.Out.Bytes(run))
	}
	for ; lo < hi; lo += run {
		n := min(run, hi-lo)
		for i := range inputs {
			switch {
			case l.isScalar(i+1) || l.singles.has(i+1):
			case casts[i+1].Plain == nil:
				data[i] = inputs[i].DataFrom(lo)
			default:
				casts[i+1].Run(data[i], inputs[i].DataFrom(lo), nil, nil, n)
			}
		}
		if result[0] == nil {
			out.Apply(k, out.DataFrom(lo), &data, n)
		} else {
			k.Run(result[0], data[0], data[1], data[2], n)
			out.Apply(&casts[0], out.DataFrom(lo), &result, n)
		}
	}
}
