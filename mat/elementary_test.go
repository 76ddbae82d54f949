package mat_test

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/internal/oracle"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

// A function of one argument ignores the second.
type function[T mat.Float] struct {
	call  func(dst *mat.Dense[T], a, b mat.Matrix[T]) (*mat.Dense[T], error)
	rough func(x, y float64) float64 // right at the special values
}

func single[T mat.Float](call func(*mat.Dense[T], mat.Matrix[T]) (*mat.Dense[T], error), rough func(float64) float64) function[T] {
	return function[T]{
		func(dst *mat.Dense[T], a, _ mat.Matrix[T]) (*mat.Dense[T], error) { return call(dst, a) },
		func(x, _ float64) float64 { return rough(x) },
	}
}

func functions[T mat.Float]() map[string]function[T] {
	return map[string]function[T]{
		"Exp": single(mat.Exp[T], math.Exp), "Log": single(mat.Log[T], math.Log), "Tanh": single(mat.Tanh[T], math.Tanh),
		"Sin": single(mat.Sin[T], math.Sin), "Cos": single(mat.Cos[T], math.Cos), "Tan": single(mat.Tan[T], math.Tan),
		"Pow": {mat.Pow[T], math.Pow}, "Erf": single(mat.Erf[T], math.Erf),
		"Log1p": single(mat.Log1p[T], math.Log1p), "Log2": single(mat.Log2[T], math.Log2), "Log10": single(mat.Log10[T], math.Log10),
		"Expm1": single(mat.Expm1[T], math.Expm1), "Sinh": single(mat.Sinh[T], math.Sinh), "Cosh": single(mat.Cosh[T], math.Cosh),
		"Asin": single(mat.Asin[T], math.Asin), "Acos": single(mat.Acos[T], math.Acos), "Atan": single(mat.Atan[T], math.Atan),
		"Atan2": {mat.Atan2[T], func(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }},
	}
}

// Run with -v for the worst errors.
func TestFunctionsAreWithinFourUlp(t *testing.T) {
	t.Run("float64", testUlps[float64])
	t.Run("float32", testUlps[float32])
}

func testUlps[T oracle.Float](t *testing.T) {
	all := functions[T]()
	maps.Copy(all, activations[T]())
	for name, fn := range all {
		t.Run(name, func(t *testing.T) {
			trial := oracle.NewTrial[T](name)
			kit.Paths(t, func(t *testing.T) {
				trial.Check(t, mat.Must(fn.call(nil, mat.Vector(trial.X), mat.Vector(trial.Y))).Data(), 4)
			})
		})
	}
}

func TestFunctionsHaveTheSpecialValuesOfC(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		specialValues[float64](t)
		specialValues[float32](t)
		specialValues[mat.Float16](t)
		specialValues[mat.BFloat16](t)
	})
}

func specialValues[T mat.Float](t *testing.T) {
	values := []float64{math.NaN()}
	for _, v := range []float64{0, 0.5, 1, 2, 3, 2049, 0x1p100, math.MaxFloat64, math.Inf(1)} {
		values = append(values, v, -v)
	}
	n := len(values)
	xs := kit.Tabulate([]int{n * n}, func(k int) T { return kit.FromFloat[T](values[k/n]) }).Data
	ys := kit.Tabulate([]int{n * n}, func(k int) T { return kit.FromFloat[T](values[k%n]) }).Data
	for name, fn := range functions[T]() {
		for i, got := range mat.Must(fn.call(nil, mat.Vector(xs), mat.Vector(ys))).Data() {
			want := kit.FromFloat[T](fn.rough(kit.Float(xs[i]), kit.Float(ys[i])))
			w := kit.Float(want)
			isSpecial := w == 0 || math.Abs(w) == 1 || math.IsInf(w, 0) || math.IsNaN(w)
			if isSpecial && !kit.Same(got, want) || !isSpecial && !(math.Abs(kit.Float(got)/w-1) < 0.01) {
				t.Errorf("%s(%v, %v) is %T %v, want %v", name, xs[i], ys[i], got, got, want)
			}
		}
	}
}

func TestLogarithmsOfPowersOfTheirBaseAreWhole(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		for n := -1074; n < 1024; n++ {
			if got := mat.Must(mat.Log2(nil, mat.Scalar(math.Ldexp(1, n)))).At(0, 0); got != float64(n) {
				t.Fatalf("Log2 of 2^%d is %v", n, got)
			}
		}
		for n := range 23 {
			wide, narrow := mat.Must(mat.Log10(nil, mat.Scalar(math.Pow10(n)))), mat.Must(mat.Log10(nil, mat.Scalar(float32(math.Pow10(n)))))
			if wide.At(0, 0) != float64(n) || narrow.At(0, 0) != float32(n) {
				t.Fatalf("Log10 of 1e%d is %v, and in float32 %v", n, wide, narrow)
			}
		}
	})
}

func BenchmarkFunctions(b *testing.B) {
	b.Run("float64", benchmarkFunctions[float64])
	b.Run("float32", benchmarkFunctions[float32])
}

func benchmarkFunctions[T oracle.Float](b *testing.B) {
	a, all := mat.Must(mat.Linspace[T](0.01, 0.99, 10_000)), functions[T]()
	dst := a.Clone()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(2 * int64(binary.Size(a.Data())))
			for b.Loop() {
				mat.Must(all[name].call(dst, a, a))
			}
		})
	}
}
