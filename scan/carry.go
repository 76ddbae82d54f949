package scan

import "github.com/cumulus/cumulus/internal/op"

// A Carry is where a scan of a series in pieces has got to; see [Resume]. The
// zero Carry has seen nothing. Copy one with Clone, and give it to one call at a time.
type Carry op.Carry

// Clone returns a Carry that goes on from the same place, whatever becomes of c.
func (c *Carry) Clone() *Carry { return (*Carry)((*op.Carry)(c).Clone()) }

// Resume continues from the state in c, and leaves the new state there. Any cut
// of a series into pieces, empty ones too, gives the bits of one call: float32
// sums keep their float64 totals, and positions count from the first piece.
// [LogCumSumExp] and [Reassociate] agree within rounding.
//
// [From] applies to the first piece alone. Under [Reverse] the last piece comes
// first, and so positions are not known: [CumMaxIndex] and [CumMinIndex] then
// give [mat.ErrArgument]. So does a call whose function, element type, axis,
// lanes or options without an argument differ from the first call's. After any
// error c is as it was.
//
// Package gpu's scans take it too. The state is then on the first piece's device,
// until that is closed or c is forgotten, and float sums and products agree within
// rounding. A series cannot change sides: that is [mat.ErrArgument] here, and
// gpu.ErrDevice there.
func Resume(c *Carry) Option {
	return Option(op.With(op.Resume, op.Argument{Value: (*op.Carry)(c)}))
}
