package nn

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Conv holds the settings of [Conv1D]. The zero value is stride 1, dilation 1,
// one group and no padding.
type Conv struct {
	// Stride is the step from one output's window to the next, and Dilation
	// the step between the taps of a window. Groups splits the channels into
	// that many independent convolutions. For each, 0 means 1.
	Stride, Dilation, Groups int

	// PadLeft and PadRight are numbers of zeros put before and after the input.
	PadLeft, PadRight int

	// Same pads for ceil(length/Stride) outputs, the odd zero on the right.
	// PadLeft and PadRight must then be 0.
	Same bool
}

// Conv1D returns the cross-correlation of a, shaped [batch, in, length], with
// weight, shaped [out, in/Groups, kernel]. The result is [batch, out, outputs].
// An a of rank 2 has no batch axis, and then neither has the result. Bias is a
// list of out elements, or nil. It adds in T, or in float32 for the half types.
//
// Groups that do not divide the channels, and a kernel that spans more than the
// padded input, give [mat.ErrShape].
func Conv1D[T mat.Float](dst *mat.Dense[T], a, weight, bias mat.Matrix[T], c Conv) (*mat.Dense[T], error) {
	return host.Conv1D("nn", &op.Conv1D, dst, a, weight, bias, op.ConvOptions(c))
}
