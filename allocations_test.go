package cumulus_test

import (
	"testing"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// One allocation doubles the time of such a call, and a distant change can cause it.
func TestASmallCallIntoDstAllocatesNothing(t *testing.T) {
	a, dst := mat.Must(mat.Zeros[float64](4, 4)), mat.Must(mat.Zeros[float64](4, 4))
	whole, marks := mat.Must(mat.Zeros[int64](4, 4)), mat.Must(mask.Zeros(4, 4))
	for name, call := range map[string]func(){
		"Abs":      func() { mat.Must(mat.Abs(dst, a)) },
		"Add":      func() { mat.Must(mat.Add(dst, a, a)) },
		"Less":     func() { mat.Must(mask.Less(marks, a, a)) },
		"Cast":     func() { mat.Must(convert.Cast(whole, a)) },
		"CumSum":   func() { mat.Must(scan.CumSum(dst, a, 0)) },
		"CumMax":   func() { mat.Must(scan.CumMax(dst, a, 1, scan.Reverse())) },
		"CumCount": func() { mat.Must(scan.CumCount(whole, marks, 0)) },

		"RollingMean": func() { mat.Must(scan.RollingMean(dst, a, 0, 2)) },
		"EWMean":      func() { mat.Must(scan.EWMean(dst, a, 0, 0.5)) },
	} {
		if n := testing.AllocsPerRun(1000, call); n > 0 { // so many that the race detector, which empties pools at random, averages out
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}
