package oracle

import (
	"math"
	"testing"
)

// CheckNormal fails the test unless each two results are Box and Muller's pair for
// the same two fractions, within 8 ulp of the larger of their radius and 1.
func CheckNormal[T Float](t *testing.T, fractions []float64, results []T) {
	t.Helper()
	worst := 0.0
	for k, got := range results {
		radius := fresh().Sqrt(fresh().Abs(fresh().Mul(bigLog(1-fractions[k&^1]), exact(2))))
		quarters := math.Round(4 * fractions[k|1])
		want := sinOfReduced(fresh().Mul(exact(4*fractions[k|1]-quarters), halfPi()), int64(quarters)+int64(1-k%2))
		f := formatOf[T]()
		f.tiniest = max(1, radius.MantExp(nil)) - f.bits
		worst = max(worst, f.ulps(float64(got), want.Mul(want, radius)))
		if worst > 8 {
			t.Fatalf("element %d is %v, want %.20g: %.2f ulp", k, got, want, worst)
		}
	}
	t.Logf("%.2f ulp", worst)
}
