package gpu

import "github.com/cumulus/cumulus/internal/op"

// runCopied takes the piece behind a copy of what is inherited.
func (r *rolling) runCopied() {
	r.gather()
	s := r.survey()
	r.rollWindows(s)
	r.bequeath(r.trimmed(s.oldest))
}

// From so many elements, and windows, it pays to copy only the ends of a piece.
const longPiece, longPieceWindows = 1 << 13, 4

func (r *rolling) isShortPiece() bool {
	steps, window := r.positions-r.inherited, int64(r.inherited)
	if !r.Has(op.Times) {
		window = r.Length
	}
	return r.lanes*steps < longPiece || int64(steps/longPieceWindows) < window
}

// runLongPiece rolls one where it lies, as if nothing came before, and then corrects the outputs that reach back to its start.
func (r *rolling) runLongPiece() {
	steps := r.positions - r.inherited
	body := r.part(0, steps)
	s := body.surveyOperands()
	if r.Err != nil {
		return
	}
	if s.farthest >= steps/2 {
		r.runCopied()
		return
	}
	// The head checks the first of the Times against the Carry's last, so it comes first.
	head := r.part(0, s.farthest+1)
	head.past, head.inherited, head.positions = r.past, r.inherited, r.inherited+head.positions
	outputs := head.operands[scanDst]
	if r.inherited > 0 {
		head.operands[scanDst] = r.temporary(outputs.Kind, outputs.Shape)
		head.gather()
		head.rollWindows(head.survey())
	}
	body.joinRows()
	body.rollWindows(s)
	r.copy(outputs, head.operands[scanDst])
	tail := r.part(s.oldest, steps)
	tail.gather()
	r.bequeath(tail.trimmed(0))
}

// part returns the rolling of some steps of the piece, in the order of travel, with nothing inherited.
func (r *rolling) part(start, end int) *rolling {
	part, own, steps := *r, *r.scanning, r.positions-r.inherited
	part.scanning, part.past, part.inherited, part.positions = &own, [seriesArrays]view{}, 0, end-start
	if start == 0 && end == steps {
		return &part
	}
	if r.Has(op.Reverse) {
		start, end = steps-end, steps-start
	}
	for _, v := range [...]*view{&own.operands[scanSrc], &own.operands[scanDst], &own.operands[scanSkip], &own.operands[scanRestart], &part.second} {
		if v.Address != 0 {
			*v = v.with(r.Slice(v.Stretched(r.shape()), own.Axis, start, end))
		}
	}
	if r.Has(op.Times) {
		part.times = r.times.with(r.Slice(r.times.Layout, 0, start, end))
	}
	return &part
}
