package rolling

import (
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// narrowStrip is the lanes of a strip that is staged: two cache lines.
	narrowStrip = 16
	// wideStrip is the most lanes of a strip that is used where it lies, for windows up to shortWindow.
	wideStrip, shortWindow = 256, 64
	// A lane that is cut into chunks gives each at least chunkRuns runs, since it reads one more, and chunkSteps steps.
	chunkRuns, chunkSteps = 8, 512
	// stripCost is the time for an element, in bytes of memory traffic.
	stripCost = 32
)

// suitsStrips reports whether the assembly gives the results. It counts the
// numbers in a window, and so knows of a NaN only that one is missing.
func (j *Job) suitsStrips() bool {
	seesNaN := !j.isFloat() || j.Has(op.SkipNaN) || j.MinCount >= j.Length
	return seesNaN && len(j.Dst.Shape) > 0 && j.Length < int64(j.Dst.Shape[j.Axis]) &&
		!j.Has(op.Skip|op.Restart|op.Times|op.Resume|op.Center|op.Exclusive|op.KeepGaps)
}

// A strip is lanes that the kernel takes side by side, through some steps.
type strip struct {
	at          layout.Offsets // of position 0 of the lane that is lowest in memory
	lanes       layout.Loop
	first, size int // steps of that lane, in the order of travel; first starts a run
}

func (j *Job) runStrips() {
	width := narrowStrip
	if j.lanes.Stride[x] == 1 && j.lanes.Stride[dst] == 1 && j.Length <= shortWindow {
		width = wideStrip
	}
	each, locate := layout.CeilDiv(j.lanes.Len, width), func(at layout.Offsets, i int) strip {
		s := strip{at: j.lanes.Move(at, i*width), lanes: j.lanes, size: j.steps.Len}
		s.lanes.Len = min(width, j.lanes.Len-i*width)
		return s
	}
	if j.lanes.Len < narrowStrip/2 && j.steps.Len >= narrowStrip*int(j.Length) {
		chunks := j.chunks()
		each, locate = len(chunks)*j.lanes.Len, func(at layout.Offsets, i int) strip {
			s := chunks[i/j.lanes.Len]
			s.at = j.lanes.Move(at, i%j.lanes.Len)
			return s
		}
	}
	j.share(j.outer.Len()*each, stripCost, func(w *worker) func(int) {
		t := &window.Tile{Length: int(j.Length), LaneBytes: 8 * j.Family.Parts * int(j.Length), Params: *j.Params}
		var room mem.Buffer
		return func(task int) {
			s := locate(j.outer.Move(layout.Offsets{}, task/each), task%each)
			t.Suffixes = room.Take(s.lanes.Len * t.LaneBytes)
			w.runStrip(t, &s)
		}
	})
}

// chunks cuts a lane into strips whose lanes are its own consecutive chunks.
func (j *Job) chunks() (strips []strip) {
	run := int(j.Length)
	longest := max(chunkRuns, layout.CeilDiv(chunkSteps, run)) * run
	for first := 0; first < j.steps.Len; {
		left := j.steps.Len - first
		count, size := 1, min(run, left) // the first run has none before it, and the last may be short
		if first > 0 && left >= run {
			count = min(narrowStrip, left/run)
			size = min(longest, left/count/run*run)
		}
		s := strip{lanes: layout.Loop{Len: count}, first: first, size: size}
		for i, stride := range j.steps.Stride {
			s.lanes.Stride[i] = size * stride
		}
		if j.Has(op.Reverse) {
			s.first += (count - 1) * size
		}
		strips, first = append(strips, s), first+count*size
	}
	return strips
}

func (w *worker) runStrip(t *window.Tile, s *strip) {
	clear(t.Suffixes)
	if s.first > 0 {
		t.Primes = true
		w.runTile(t, s, s.first-t.Length, t.Length)
	}
	t.Primes = false
	tileSteps := t.Length * max(1, 2*tile.Staged/(s.lanes.Len*t.Length))
	for done := 0; done < s.size; done += tileSteps {
		w.runTile(t, s, s.first+done, min(tileSteps, s.size-done))
	}
}

func (w *worker) runTile(t *window.Tile, s *strip, first, steps int) {
	rect := func(operand int) tile.Rect {
		stride := w.steps.Stride[operand]
		return tile.RectOf(s.at[operand]+w.lowest(first, steps)*stride, stride, s.lanes.Stride[operand], steps, s.lanes.Len)
	}
	travelled := func(p kernel.Plane) kernel.Plane {
		if w.Has(op.Reverse) {
			p.At, p.Row = p.At+(steps-1)*p.Row, -p.Row
		}
		return p
	}
	// Far apart, the rows of a long window would not stay in cache between the kernel's two passes.
	isShort := t.Length <= shortWindow
	for i := range t.Src {
		switch r := rect(x + i); {
		case w.views[x+i] == nil:
		case isShort:
			t.Src[i] = travelled(w.stages[x+i].Rows(r))
		default:
			t.Src[i] = travelled(r.Packed(w.stages[x+i].Read(r)))
		}
	}
	if t.Primes {
		w.Family.Run(t, steps, s.lanes.Len)
		return
	}
	r, out := rect(dst), &w.stages[dst]
	if own := out.Spaced(r); own != nil && isShort {
		t.Dst = travelled(kernel.Plane{Data: own, Row: r.Row, Col: 1})
		w.Family.Run(t, steps, s.lanes.Len)
		return
	}
	t.Dst = travelled(r.Packed(out.Target(r)))
	w.Family.Run(t, steps, s.lanes.Len)
	out.Write(r, t.Dst.Data)
}
