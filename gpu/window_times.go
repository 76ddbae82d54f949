package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// sampledSteps is how far apart the windows are whose lengths check_times measures. With more lanes
// to repay it, and less room for each in a tile, it takes one in closelySampledSteps.
const sampledSteps, closelySampledSteps = 64, 8

// checkTimes returns the first position that a later piece may need, and a bound on how far back a window starts.
func (r *rolling) checkTimes() (oldest int64, farthest int) {
	found, apart := r.temporary(elem.Int64, []int{2}), sampledSteps
	r.fill(found, scalar(elem.Int64, elem.Int(math.MaxInt64)))
	check := *r
	check.found = found.Address
	if r.series[seriesStarts].Address == 0 { // so all lanes have the same windows
		check.lanes = 1
	}
	if check.lanes < r.lanes {
		apart = closelySampledSteps
	}
	check.launch("check_times", apart, check.lanes*ceilDiv(r.positions, apart)+1)
	var least [2]int64
	r.read(mem.Cast[byte](least[:]), found.Address)
	if r.Err == nil && least[0] == 0 {
		r.descriptor.TimesDecrease(&r.Check)
	}
	return least[0] - 1, min(r.positions-1, int(math.MaxInt64-least[1])+apart-1)
}
