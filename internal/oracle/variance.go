package oracle

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// hardLanes gives element i of lanes that lose a variance its digits or its range.
var hardLanes = map[string]func(r *rand.Rand, i int) float64{
	"equal":         func(*rand.Rand, int) float64 { return 0.1 },
	"equal, huge":   func(*rand.Rand, int) float64 { return -math.MaxFloat64 },
	"offset":        func(r *rand.Rand, _ int) float64 { return 1e9 + r.NormFloat64() },
	"last digit":    func(r *rand.Rand, _ int) float64 { return 1 + float64(r.IntN(2))*0x1p-52 },
	"outlier first": func(r *rand.Rand, i int) float64 { return r.Float64() + 1e9*float64(1-min(i, 1)) },
	"trend":         func(_ *rand.Rand, i int) float64 { return 0.1 * float64(i) },
	"jump":          func(r *rand.Rand, i int) float64 { return r.Float64() + 1e7*float64(min(i/20, 1)) },
	"late start":    func(r *rand.Rand, i int) float64 { return 1e6 + r.Float64()*math.Sqrt(float64(i-70)) },
	"near overflow": func(r *rand.Rand, _ int) float64 { return 1e154 * r.Float64() },
	"past overflow": func(r *rand.Rand, _ int) float64 { return math.MaxFloat64 * (2*r.Float64() - 1) },
	"huge late":     func(r *rand.Rand, i int) float64 { return r.Float64() * math.Pow(1e200, float64(min(i/90, 1))) },
}

// CheckVariances holds the variance and the deviation, with NaN left out, to math/big. They
// are asked for of a table whose every column is one hard lane, and must be within 256 ulp.
func CheckVariances(t *testing.T, rows, cols int, of func(table []float64) (variances, deviations []float64)) {
	t.Helper()
	wide := func() *big.Float { return new(big.Float).SetPrec(2 * oracleBits) }
	for name, element := range hardLanes {
		r, table := rand.New(rand.NewPCG(1, 2)), make([]float64, 0, rows*cols)
		n, sum, squares := 0.0, wide(), wide()
		for i := range rows {
			x := element(r, i)
			for range cols {
				table = append(table, x)
			}
			if !math.IsNaN(x) {
				n++
				sum.Add(sum, exact(x))
				squares.Add(squares, wide().Mul(exact(x), exact(x)))
			}
		}
		scatter := wide().Sub(squares.Mul(squares, exact(n)), sum.Mul(sum, sum))
		variance := fresh().Quo(scatter, exact(n*(n-1)))
		variances, deviations := of(table)
		for j := range cols {
			f := formatOf[float64]()
			if worst := max(f.ulps(variances[j], variance), f.ulps(deviations[j], fresh().Sqrt(variance))); worst > 256 || scatter.Sign() == 0 && worst > 0 {
				t.Errorf("%s, %d×%d: got %v and %v, want %.17g and its root: %.0f ulp", name, rows, cols, variances[j], deviations[j], variance, worst)
				break
			}
		}
	}
}
