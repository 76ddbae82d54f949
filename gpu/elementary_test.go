package gpu_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/oracle"
	"github.com/cumulus/cumulus/mat"
)

// checkWithin tries any bits at all, ordinary arguments, and those near underflow and overflow.
func (ops unaryTwins[T]) checkWithin(r *rig, allowed tolerance) {
	try := func(what string, a twins[T]) {
		dst := twinsOf[T](r, nil, r.anyPlacement(), a.host.Shape()...)
		for name, op := range ops {
			mat.Must(op.host(dst.host, a.host))
			mat.Must(op.device(dst.device, a.device))
			dst.agreeWithin(r, name+" of "+what, allowed)
		}
	}
	forBroadcasts(r, func(what string, a, _ twins[T], _ []int) { try(what, a) })
	for _, deviation := range []float64{0.5, 3, 60, 500} {
		try("normal numbers", twinsOf[T](r, normal(0, deviation), dense, 3001))
	}
}

func TestElementaryFunctionsAgreeWithTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, elementary[float64], elementary[float32], elementary[mat.Float16], elementary[mat.BFloat16])
}

func elementary[T mat.Float](r *rig) {
	allowed := tolerance{ulps: 6} // the host's worst 3, and a card's
	unaryTwins[T]{
		"Exp": {mat.Exp[T], gpu.Exp[T]}, "Log": {mat.Log[T], gpu.Log[T]}, "Tanh": {mat.Tanh[T], gpu.Tanh[T]},
		"Sin": {mat.Sin[T], gpu.Sin[T]}, "Cos": {mat.Cos[T], gpu.Cos[T]}, "Tan": {mat.Tan[T], gpu.Tan[T]},
		"Log1p": {mat.Log1p[T], gpu.Log1p[T]}, "Log2": {mat.Log2[T], gpu.Log2[T]}, "Log10": {mat.Log10[T], gpu.Log10[T]},
		"Expm1": {mat.Expm1[T], gpu.Expm1[T]}, "Sinh": {mat.Sinh[T], gpu.Sinh[T]}, "Cosh": {mat.Cosh[T], gpu.Cosh[T]},
		"Erf": {mat.Erf[T], gpu.Erf[T]}, "Asin": {mat.Asin[T], gpu.Asin[T]}, "Acos": {mat.Acos[T], gpu.Acos[T]},
		"Atan": {mat.Atan[T], gpu.Atan[T]},
	}.checkWithin(r, allowed)

	pow := func(what string, a, b twins[T], _ []int) {
		wantWithin(r, "Pow of "+what, mat.Must(gpu.Pow(nil, a.device, b.device)), mat.Must(mat.Pow(nil, a.host, b.host)), allowed)
		wantWithin(r, "Atan2 of "+what, mat.Must(gpu.Atan2(nil, a.device, b.device)), mat.Must(mat.Atan2(nil, a.host, b.host)), allowed)
		for s, allowed := range map[float64]tolerance{2: {}, 0.3: allowed, -3: allowed} {
			wantWithin(r, "PowScalar of "+what, mat.Must(gpu.PowScalar(nil, a.device, s)), mat.Must(mat.PowScalar(nil, a.host, s)), allowed)
		}
	}
	forBroadcasts(r, pow)
	pow("normal numbers", twinsOf[T](r, normal(2, 1), dense, 70, 1), twinsOf[T](r, normal(0, 20).sprinkled(4, 3, -2), dense, 1, 50), nil)

	// These results are exact, so the sign of a zero counts too.
	special := uploaded(r, mat.Must(convert.Cast[T](nil, mat.Vector([]float64{0, negativeZero, math.Inf(1), math.Inf(-1), math.NaN(), 1, -1}))))
	bases, exponents := uploaded(r, mat.Must(special.host.Reshape(-1, 1))), uploaded(r, mat.Must(special.host.Reshape(1, -1)))
	wantSameArray(r, "Pow", mat.Must(gpu.Pow(nil, bases.device, exponents.device)), mat.Must(mat.Pow(nil, bases.host, exponents.host)))
	special = special.slice(0, 0, 5)
	wantSameArray(r, "Sin", mat.Must(gpu.Sin(nil, special.device)), mat.Must(mat.Sin(nil, special.host)))
	wantSameArray(r, "Tan", mat.Must(gpu.Tan(nil, special.device)), mat.Must(mat.Tan(nil, special.host)))
	wantSameArray(r, "Tanh", mat.Must(gpu.Tanh(nil, special.device)), mat.Must(mat.Tanh(nil, special.host)))
}

// On the stand-in the approximate instructions also err as far as PTX allows. Run with -v for the worst errors.
func TestFunctionsAreWithinFourUlp(t *testing.T) {
	forTypes(t, elem.Float64, withinFourUlp[float64], withinFourUlp[float32])
}

func withinFourUlp[T oracle.Float](r *rig) {
	type array = *gpu.Dense[T]
	single := func(f func(dst, a array) (array, error)) func(dst, a, b array) (array, error) {
		return func(dst, a, _ array) (array, error) { return f(dst, a) }
	}
	for name, f := range map[string]func(dst, a, b array) (array, error){
		"Exp": single(gpu.Exp[T]), "Log": single(gpu.Log[T]), "Tanh": single(gpu.Tanh[T]), "Pow": gpu.Pow[T],
		"Sin": single(gpu.Sin[T]), "Cos": single(gpu.Cos[T]), "Tan": single(gpu.Tan[T]), "Atan2": gpu.Atan2[T],
		"Log1p": single(gpu.Log1p[T]), "Log2": single(gpu.Log2[T]), "Log10": single(gpu.Log10[T]), "Expm1": single(gpu.Expm1[T]),
		"Sinh": single(gpu.Sinh[T]), "Cosh": single(gpu.Cosh[T]), "Erf": single(gpu.Erf[T]), "Asin": single(gpu.Asin[T]),
		"Acos": single(gpu.Acos[T]), "Atan": single(gpu.Atan[T]),
	} {
		trial := oracle.NewTrial[T](name)
		x, y := uploaded(r, mat.Vector(trial.X)).device, uploaded(r, mat.Vector(trial.Y)).device
		for skew := int64(-1); skew <= 1; skew++ {
			r.Run(fmt.Sprintf("%s/skew=%d", name, skew), func(t *testing.T) {
				if skew != 0 {
					cudatest.Skew(t, skew)
				}
				trial.Check(t, mat.Must(mat.Must(f(nil, x, y)).Download(nil)).Data(), 4)
			})
		}
	}
}
