package kernel

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// paddedRun is a whole number of vectors on every instruction set.
const paddedRun = 16

var paddings mem.Pool[[3][paddedRun]uint64]

// finish computes elements lo to hi, at most paddedRun, of an Approximate Map.
// Each gets the vector form if that takes it, so that no result depends on
// where an element lies or how the work was shared out.
func (m *Map) finish(dst, a, b []byte, lo, hi int) {
	scratch := paddings.Get()
	defer paddings.Put(scratch)
	*scratch = [3][paddedRun]uint64{}
	out, x, y := mem.Cast[byte](scratch[0][:]), mem.Cast[byte](scratch[1][:]), mem.Cast[byte](scratch[2][:])
	from, to := m.Out.Bytes(lo), m.Out.Bytes(hi)
	copy(x, a[from:to])
	if b != nil {
		copy(y, b[from:to])
	}
	var declined uint
	switch limited, isLimited := m.Plain.(Limited); {
	case isLimited && m.Out == elem.Float64:
		declined = decline(mem.Cast[float64](x)[:hi-lo], limited.Limit())
	case isLimited:
		declined = decline(mem.Cast[float32](x)[:hi-lo], limited.Limit())
	}
	m.Vector(out, x, y, nil, 0, paddedRun, false)
	for ; declined != 0; declined &= declined - 1 {
		i := bits.TrailingZeros(declined)
		m.Plain.Run(out, a[from:], nil, nil, i, i+1)
	}
	copy(dst[from:to], out)
}

// decline zeroes the finite elements that are larger than limit, and marks them.
func decline[T float64 | float32](elements []T, limit float64) (marks uint) {
	for i, x := range elements {
		if size := math.Abs(float64(x)); size > limit && size <= math.MaxFloat64 {
			elements[i], marks = 0, marks|1<<i
		}
	}
	return marks
}
