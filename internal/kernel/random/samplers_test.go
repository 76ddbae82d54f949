package random

import (
	"math/rand/v2"
	"testing"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/oracle"
)

// The draws lie near each eighth of their range, the ends included, where a stream seldom goes.
func TestNormalNumbersAreWithinEightUlp(t *testing.T) {
	defer func() { isa.Active = isa.Best }()
	r, draws := rand.New(rand.NewPCG(1, 2)), make([]uint64, 960/Run()*Run())
	fractions := make([]float64, len(draws))
	for i := range draws {
		draws[i] = r.Uint64N(8)<<61 + uint64(int64(r.Uint64())>>r.IntN(64))
		fractions[i] = float64(draws[i]>>11) * 0x1p-53
	}
	for isa.Active = range isa.Best + 1 {
		wide, narrow := make([]float64, len(draws)), make([]float32, len(draws))
		Normal(elem.Float64).Sample(mem.Cast[byte](wide), draws)
		Normal(elem.Float32).Sample(mem.Cast[byte](narrow), draws)
		oracle.CheckNormal(t, fractions, wide)
		oracle.CheckNormal(t, fractions, narrow)
	}
}
