package convert

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Cast returns a with elements of type To. To a float, the exact value is
// rounded once, to nearest even. From a float to an integer, it is cut toward
// zero and saturates, and NaN gives 0. From int64 to int32 it wraps.
func Cast[To, From mat.Element](dst *mat.Dense[To], a mat.Matrix[From]) (*mat.Dense[To], error) {
	return host.Cast[mat.Dense[From]]("convert", &op.Cast, dst, a)
}

// CastExact is [Cast], but if a value would change it returns [mat.ErrRange],
// naming the first. NaN to NaN is no change, nor is -0 to 0.
func CastExact[To, From mat.Element](dst *mat.Dense[To], a mat.Matrix[From]) (*mat.Dense[To], error) {
	return host.CastExact[mat.Dense[From]]("convert", &op.CastExact, dst, a)
}

// ToMask marks the elements of a that are not zero. A NaN is marked.
func ToMask[T mat.Element](dst *mask.Dense, a mat.Matrix[T]) (*mask.Dense, error) {
	return host.CompareScalar[mat.Dense[T]]("convert", &op.ToMask, dst, a, elem.Int(0))
}

// FromMask returns 1 where m is marked and 0 elsewhere.
func FromMask[T mat.Element](dst *mat.Dense[T], m *mask.Dense) (*mat.Dense[T], error) {
	return host.FromMask("convert", &op.FromMask, dst, m)
}
