package mat_test

import (
	"flag"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

var samples = flag.Int("samples", 4000, "arguments at which to measure each function's error")

type float interface{ float64 | float32 }

// A function of one argument ignores the second.
type function[T mat.Float] struct {
	call   func(dst *mat.Dense[T], a, b mat.Matrix[T]) (*mat.Dense[T], error)
	rough  func(x, y float64) float64 // right at the special values
	oracle func(x, y float64) *big.Float
	draw   func(r *rand.Rand, f format) (x, y float64)

	fromOne bool // errors are in units of the last place of 1 where the result is smaller
}

// A format gives the significant bits, and the powers of two just outside the range.
type format struct{ bits, tiniest, overflow int }

func (f format) anySize(r *rand.Rand) float64 {
	return math.Ldexp(1+r.Float64(), f.tiniest+r.IntN(f.overflow-1-f.tiniest))
}

func oneOf(r *rand.Rand, choices ...float64) float64 { return choices[r.IntN(len(choices))] }

func single[T mat.Float](call func(*mat.Dense[T], mat.Matrix[T]) (*mat.Dense[T], error), rough func(float64) float64,
	oracle func(float64) *big.Float, draw func(*rand.Rand, format) float64) function[T] {
	return function[T]{
		func(dst *mat.Dense[T], a, _ mat.Matrix[T]) (*mat.Dense[T], error) { return call(dst, a) },
		func(x, _ float64) float64 { return rough(x) },
		func(x, _ float64) *big.Float { return oracle(x) },
		func(r *rand.Rand, f format) (float64, float64) { return draw(r, f), 0 },
		false,
	}
}

func functions[T mat.Float]() map[string]function[T] {
	logOfResult := func(r *rand.Rand, f format) float64 {
		return oneOf(r, r.NormFloat64(), (float64(f.tiniest-2)+r.Float64()*float64(f.overflow+4-f.tiniest))*math.Ln2)
	}
	positive := func(r *rand.Rand, f format) float64 {
		return oneOf(r, f.anySize(r), 0.6+r.Float64(), 1+math.Ldexp(r.Float64()-0.5, -r.IntN(f.bits)))
	}
	angle := func(r *rand.Rand, f format) float64 {
		nearAZero := float64(r.Int64N(2<<r.IntN(45))) * math.Pi / 2
		return oneOf(r, 1, -1) * oneOf(r, f.anySize(r), 8*r.Float64(), math.Ldexp(r.Float64(), r.IntN(45)), nearAZero)
	}
	return map[string]function[T]{
		"Exp": single(mat.Exp[T], math.Exp, func(x float64) *big.Float { return bigExp(exact(x)) }, logOfResult),
		"Log": single(mat.Log[T], math.Log, bigLog, positive),
		"Sin": single(mat.Sin[T], math.Sin, func(x float64) *big.Float { return bigSin(x, 0) }, angle),
		"Cos": single(mat.Cos[T], math.Cos, func(x float64) *big.Float { return bigSin(x, 1) }, angle),
		"Tan": single(mat.Tan[T], math.Tan, func(x float64) *big.Float { return fresh().Quo(bigSin(x, 0), bigSin(x, 1)) }, angle),
		"Tanh": single(mat.Tanh[T], math.Tanh, bigTanh, func(r *rand.Rand, f format) float64 {
			return oneOf(r, r.NormFloat64()/2, 10*r.NormFloat64(), min(50, f.anySize(r)))
		}),
		"Pow": {mat.Pow[T], math.Pow, func(x, y float64) *big.Float { return bigExp(fresh().Mul(bigLog(x), exact(y))) },
			func(r *rand.Rand, f format) (x, y float64) {
				x = kit.Float(kit.FromFloat[T](positive(r, f)))
				if x == 1 {
					x = 2
				}
				log, _ := bigLog(x).Float64()
				return x, logOfResult(r, f) / log
			}, false},
	}
}

// ulps measures got against want, in units of the last place of want.
func (f format) ulps(got float64, want *big.Float) float64 {
	switch {
	case math.IsNaN(got):
		return math.Inf(1)
	case math.IsInf(got, 1) && want.MantExp(nil) > f.overflow:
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

// Run with -v for the worst errors.
func TestFunctionsAreWithinFourUlp(t *testing.T) {
	t.Run("float64", testUlps[float64](format{53, -1074, 1024}))
	t.Run("float32", testUlps[float32](format{24, -149, 128}))
}

func testUlps[T float](f format) func(*testing.T) {
	return func(t *testing.T) {
		all := functions[T]()
		maps.Copy(all, activations[T]())
		for name, fn := range all {
			t.Run(name, func(t *testing.T) { measure(t, fn, f) })
		}
	}
}

func measure[T float](t *testing.T, fn function[T], f format) {
	n := *samples
	if testing.Short() {
		n /= 40
	}
	r, xs, ys, wants := rand.New(rand.NewPCG(5, 6)), make([]T, n), make([]T, n), make([]*big.Float, n)
	for i := range xs {
		x, y := fn.draw(r, f)
		xs[i], ys[i] = T(x), T(y)
		wants[i] = fn.oracle(float64(xs[i]), float64(ys[i]))
	}
	if fn.fromOne {
		f.tiniest = 1 - f.bits
	}
	kit.Paths(t, func(t *testing.T) {
		worst := 0.0
		for i, got := range mat.Must(fn.call(nil, mat.Vector(xs), mat.Vector(ys))).Data() {
			worst = max(worst, f.ulps(float64(got), wants[i]))
			if worst > 4 {
				t.Fatalf("for (%v, %v) got %v, want %.20g: %.2f ulp", xs[i], ys[i], got, wants[i], worst)
			}
		}
		t.Logf("%.2f ulp", worst)
	})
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
