// Package oracle measures the errors of the elementary functions and the
// activations against math/big. It is for the tests of every back end.
package oracle

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var samples = flag.Int("samples", 4000, "arguments at which to measure each function's error")

// A Float is a type whose errors are measured.
type Float interface{ float64 | float32 }

// A format gives the significant bits, and the powers of two just outside the range.
type format struct{ bits, tiniest, overflow int }

func formatOf[T Float]() format {
	if _, isWide := any(T(0)).(float64); isWide {
		return format{53, -1074, 1024}
	}
	return format{24, -149, 128}
}

func (f format) anySize(r *rand.Rand) float64 {
	return math.Ldexp(1+r.Float64(), f.tiniest+r.IntN(f.overflow-1-f.tiniest))
}

// ulps measures got against want, in units of the last place of want.
func (f format) ulps(got float64, want *big.Float) float64 {
	switch {
	case math.IsNaN(got):
		return math.Inf(1)
	case math.IsInf(got, 0) && math.Signbit(got) == want.Signbit() && want.MantExp(nil) > f.overflow:
		return 0
	}
	unit := f.tiniest
	if want.Sign() != 0 {
		unit = max(unit, want.MantExp(nil)-f.bits)
	}
	difference := fresh().Sub(exact(got), want)
	ulps, _ := difference.SetMantExp(difference, -unit).Float64()
	return math.Abs(ulps)
}

// A Trial is arguments of a function, and its exact results. A function of one argument ignores Y.
type Trial[T Float] struct {
	X, Y   []T
	wants  []*big.Float
	format format
}

// NewTrial draws arguments for the named function, as many as the flag -samples says.
func NewTrial[T Float](name string) Trial[T] {
	n, fn := *samples, functions[name]
	if testing.Short() {
		n /= 40
	}
	r, trial := rand.New(rand.NewPCG(5, 6)), Trial[T]{make([]T, n), make([]T, n), make([]*big.Float, n), formatOf[T]()}
	for i := range n {
		x, y := fn.draw(r, trial.format)
		trial.X[i], trial.Y[i] = T(x), T(y)
		trial.wants[i] = fn.exact(float64(trial.X[i]), float64(trial.Y[i]))
	}
	if fn.fromOne {
		trial.format.tiniest = 1 - trial.format.bits
	}
	return trial
}

// Check fails the test if a result is off by more than so many ulp, and logs the worst error.
func (trial Trial[T]) Check(t *testing.T, results []T, allowed float64) {
	t.Helper()
	worst := 0.0
	for i, want := range trial.wants {
		worst = max(worst, trial.format.ulps(float64(results[i]), want))
		if worst > allowed {
			t.Fatalf("for (%v, %v) got %v, want %.20g: %.2f ulp", trial.X[i], trial.Y[i], results[i], want, worst)
		}
	}
	t.Logf("%.2f ulp", worst)
}
