package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/lag"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// A maskLag is one launch on masks of one shape; lag_masks.cu describes its fields. Here distances are in steps.
type maskLag struct {
	marks, restarts view
	distance, reach int
}

// queueWords fills a whole mask.
func (l lagging) queueWords(name string, dst view, m maskLag) {
	if dst.Len() == 0 {
		return
	}
	step := layout.StepLen(dst.Shape, l.s.Axis)
	p := newParams()
	p.words(dst.Address, m.marks.Address, m.restarts.Address)
	p.ints(dst.Len())
	p.flags(l.s.Has(op.Reverse))
	p.maskRows(step * l.s.Steps(dst.Shape))
	p.ints(m.distance*step, step, m.reach*step)
	p.flags(l.marksBlanks())
	const threadWords = 4 // which share the cost of starting a thread
	l.c.each(kernel{"lag_masks", name}, ceilDiv(dst.Len(), threadWords*packWidth(elem.Bit)), p)
}

func (l lagging) marksBlanks() bool { return scalar(elem.Int32, l.blank).value != 0 }

// longestInWord returns the steps of the longest trail that a thread makes from its own word and the one before.
func (l lagging) longestInWord(shape []int) int {
	return ceilDiv(packWidth(elem.Bit), max(1, layout.StepLen(shape, l.s.Axis)))
}

// Young doubles the trails, which begin as the restarts, until they are long enough.
func (l lagging) Young(restarts lagged, n int64) lagged {
	trails, longest := l.c.contiguous(restarts.view), int(min(n, int64(l.s.Steps(restarts.Shape))))
	lengthen := func(name string, m maskLag) {
		trails = l.c.temporary(elem.Bit, trails.Shape)
		l.queueWords(name, trails, m)
	}
	length := min(longest, l.longestInWord(trails.Shape))
	if length > 1 {
		lengthen("start_trails", maskLag{restarts: trails, reach: length - 1})
	}
	for ; length < longest; length *= 2 {
		lengthen("extend_trails", maskLag{marks: trails, distance: min(length, longest-length)})
	}
	return laggedOf(trails)
}

// lagMarks queues the lag of a mask that is not in pieces.
func (l lagging) lagMarks() {
	out := l.s.operands[scanDst]
	steps := int64(l.s.Steps(out.Shape))
	m := maskLag{marks: l.c.detach(l.s.operands[scanSrc], out), distance: int(max(-steps, min(steps, l.s.Distance())))}
	if n := max(m.distance, -m.distance); n > 0 && l.s.Has(op.Restart) {
		restarts := l.restarts()
		if n <= l.longestInWord(out.Shape) {
			m.reach = n - 1
		} else {
			restarts = l.Young(restarts, int64(n))
		}
		m.restarts = l.c.detach(l.c.whole(restarts.view, out.Shape), out)
	}
	l.queueWords("lag_marks", out, m)
}

// markLagging is the lag.Backend for a mask in pieces. It adds marks to a result of zeros, since slices share words.
type markLagging struct{ lagging }

func (l markLagging) ready(*lag.Call[lagged]) {
	out, restarts := l.s.operands[scanDst], &l.s.operands[scanRestart]
	*restarts = l.c.detach(*restarts, out)
	l.c.setBytes(out.Address, 0, out.bytes())
}

func (l markLagging) Pair(dst, _, earlier lagged) { l.c.addMarks(dst.view, earlier.view) }

func (l markLagging) FillBlank(dst lagged) {
	if l.marksBlanks() {
		marked := l.c.temporary(elem.Bit, nil)
		l.c.setBytes(marked.Address, 1, 1)
		l.c.addMarks(dst.view, marked)
	}
}

// BlankMarked puts the marks of a part in their place in a whole mask, since only that can be combined.
func (l markLagging) BlankMarked(dst, young lagged) {
	out, rule := l.s.operands[scanDst], firstAlone
	if l.marksBlanks() {
		rule |= secondAlone | both
	}
	if dst.Len() < out.Len() {
		blanks := out
		blanks.Address = l.c.zeroedScratch(out.bytes())
		l.c.addMarks(blanks.with(dst.Layout, dst.At), young.view)
		young.view = blanks
	}
	l.c.combine(rule, out, term{view: out}, young.term)
}
