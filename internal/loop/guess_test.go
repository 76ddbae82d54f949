package loop_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A call in place does not guess.
func TestThreadsThatGuessLeaveTheCarryOfOneThatDoesNot(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	const steps = 200_000
	r, resume := rand.New(rand.NewPCG(1, 2)), scan.Resume(new(scan.Carry))
	a := mat.Must(mat.New(kit.Tabulate([]int{3 * steps}, func(int) float64 { return r.NormFloat64() }).Data, 3*steps))
	pieces := kit.Plain[float64]{Shape: a.Shape()}
	for i := range 3 {
		piece := mat.Must(a.Slice(0, i*steps, (i+1)*steps))
		pieces.Data = append(pieces.Data, mat.Must(scan.EWStd(nil, piece, 0, 0.1, resume, scan.MinCount(100))).Data()...)
	}
	whole, err := scan.EWStd(a, a, 0, 0.1, scan.MinCount(100))
	kit.Expect(t, pieces, whole, err)
}
