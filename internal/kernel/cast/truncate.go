package cast

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// truncation is To from a float to an integer.
func truncation(to, from elem.Kind) kernel.Map {
	m := kernel.Map{Signature: kernel.SignatureOf(to, from, from), Plain: saturating[from][to], Vector: vectorTruncate[to].For(from)}
	if from.IsHalf() {
		m.Plain = truncatedHalves{to, from}
	}
	return m
}

// saturating is like direct.
var saturating = [elem.Kinds][elem.Kinds]kernel.PlainFunc{
	elem.Float64: {elem.Int32: saturate[int32, float64], elem.Int64: saturate[int64, float64]},
	elem.Float32: {elem.Int32: saturate[int32, float32], elem.Int64: saturate[int64, float32]},
}

type truncatedHalves twoSteps

func (c truncatedHalves) Run(dst, a, _, _ []byte, lo, hi int) {
	twoSteps(c).through(direct[c.from][elem.Float32], saturating[elem.Float32][c.to], dst, a, lo, hi)
}

func saturate[D int32 | int64, A float64 | float32](dst, a, _, _ []byte, lo, hi int) {
	out, in := run[D](dst, lo, hi), run[A](a, lo, hi)
	lowest, i := D(1)<<(8*elem.KindOf[D]().Size()-1), 0
	// One comparison shows that four elements are in range, which is usual.
	for outs, ins, limit := mem.FoursOf(out), mem.FoursOf(in), A(lowest)*A(lowest); i < len(in)-3; i += 4 {
		x, z := ins.At(i), outs.At(i)
		if p, q, r, s := x[0], x[1], x[2], x[3]; p*p+q*q+r*r+s*s < limit {
			z[0], z[1], z[2], z[3] = D(p), D(q), D(r), D(s)
		} else {
			z[0], z[1], z[2], z[3] = saturated(p, lowest), saturated(q, lowest), saturated(r, lowest), saturated(s, lowest)
		}
	}
	for ; i < len(in); i++ {
		out[i] = saturated(in[i], lowest)
	}
}

func saturated[D int32 | int64, A float64 | float32](x A, lowest D) D {
	switch {
	case x < -A(lowest) && x > A(lowest):
		return D(x)
	case x > 0:
		return ^lowest
	case x < 0:
		return lowest
	}
	return 0
}
