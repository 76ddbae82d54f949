package move

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// KeepFrom copies packed rows of cols elements from src to dst, which may be the
// same, but writes 0 for those whose offset in heights is below least. Its columns
// are 1, 0 or -1 apart, or else lie at the given places.
func KeepFrom(k elem.Kind, dst, src []byte, cols int, heights kernel.Plane, places []int, least int) {
	heights.At -= least
	switch k.Size() {
	case 8:
		keepFrom(mem.Cast[uint64](dst), mem.Cast[uint64](src), cols, heights, places)
	case 4:
		keepFrom(mem.Cast[uint32](dst), mem.Cast[uint32](src), cols, heights, places)
	default:
		keepFrom(mem.Cast[uint16](dst), mem.Cast[uint16](src), cols, heights, places)
	}
}

func keepFrom[T kernel.Raw](out, in []T, cols int, heights kernel.Plane, places []int) {
	for first := heights.At; len(in) > 0; out, in, first = out[cols:], in[cols:], first+heights.Row {
		if places != nil {
			for j, place := range places {
				out[j] = in[j] & -T(kernel.BitOf(first+place >= 0))
			}
			continue
		}
		lo, hi := 0, cols
		switch {
		case heights.Col > 0:
			lo = min(max(-first, 0), cols)
		case heights.Col < 0:
			hi = min(max(first+1, 0), cols)
		case first < 0:
			hi = 0
		}
		clear(out[:lo])
		copy(out[lo:hi], in[lo:hi])
		clear(out[hi:cols])
	}
}
