package mat_test

import (
	"math"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

// activations are here to share the oracles of the elementary functions.
func activations[T mat.Float]() map[string]function[T] {
	gate := func(x float64) float64 { return max(x, 0) }
	return map[string]function[T]{
		"Sigmoid":  single(nn.Sigmoid[T], func(x float64) float64 { return min(gate(x), 1) }),
		"SiLU":     single(nn.SiLU[T], gate),
		"GELU":     single(nn.GELU[T], gate),
		"GELUTanh": single(nn.GELUTanh[T], gate),
	}
}

func TestActivationsTakeTheirLimits(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		limits[float64](t, math.MaxFloat64)
		limits[float32](t, math.MaxFloat32)
		limits[mat.Float16](t, 65504)
	})
}

func limits[T mat.Float](t *testing.T, largest float64) {
	for name, fn := range activations[T]() {
		for _, x := range []float64{math.Inf(-1), -largest, largest, math.Inf(1), math.NaN()} {
			got, want := mat.Must(fn.call(nil, mat.Scalar(kit.FromFloat[T](x)), nil)).At(0, 0), fn.rough(x, 0)
			if kit.Float(got) != want && (!kit.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("%s(%v) is %T %v, want %v", name, x, got, got, want)
			}
		}
	}
}

// Adding erf to 1 would give 0 here.
func TestGELUKeepsItsLeftTail(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		const want = -10 * 7.619853024160526e-24 // the normal distribution's tail beyond 10
		wide, narrow := mat.Must(nn.GELU(nil, mat.Scalar(-10.0))).At(0, 0), mat.Must(nn.GELU(nil, mat.Scalar[float32](-10))).At(0, 0)
		if math.Abs(wide/want-1) > 1e-13 || math.Abs(float64(narrow)/want-1) > 1e-5 {
			t.Errorf("got %v and %v, want %v", wide, narrow, want)
		}
	})
}
