package conformance

import (
	"math"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

// moments are exact for small whole numbers.
type moments struct{ count, sum, squares float64 }

func variance[T mat.Float](call reduceFunc[T], lost, power float64, skipsNaN bool) func(*trial) {
	return func(t *trial) {
		offset := 100.0
		if numbers[T]().bits == 64 {
			offset = 1e12
		}
		ordinary := kit.Pick(t.Case, []float64{offset + 3}, []float64{offset - 7, offset, offset + 1, offset + 20})
		specials := kit.Pick(t.Case, nil, []float64{math.NaN()}, []float64{math.NaN(), math.Inf(1), math.Inf(-1)})
		a := operandFrom[T](t, t.shape(0), slices.Concat(slices.Repeat(ordinary, kit.Pick(t.Case, 1, 20, 2000)), specials)...)
		axes, reduced, _ := t.reduction(a.Shape)
		lanes := lazily(func() kit.Plain[moments] {
			return kit.Reduce(a.Plain, reduced, moments{}, func(m moments, x T, _ bool) moments {
				if skipsNaN && kit.IsNaN(x) {
					return m
				}
				d := kit.Float(x) - offset
				return moments{m.count + 1, m.sum + d, m.squares + d*d}
			})
		})
		approximate[T]().expect(t, reduced, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in, axes...) }, func(k int) T {
			m := lanes(k)
			return kit.FromFloat[T](math.Pow((m.count*m.squares-m.sum*m.sum)/(m.count*(m.count-lost)), power))
		})
	}
}

func addVariances[T mat.Float](ops table) {
	ops.add("mat.Var", variance(mat.Var[T], 1, 1, false))
	ops.add("mat.Std", variance(mat.Std[T], 1, 0.5, false))
	ops.add("mat.PopVar", variance(mat.PopVar[T], 0, 1, false))
	ops.add("mat.PopStd", variance(mat.PopStd[T], 0, 0.5, false))
	ops.add("mat.NaNVar", variance(mat.NaNVar[T], 1, 1, true))
	ops.add("mat.NaNStd", variance(mat.NaNStd[T], 1, 0.5, true))
	ops.add("mat.NaNPopVar", variance(mat.NaNPopVar[T], 0, 1, true))
	ops.add("mat.NaNPopStd", variance(mat.NaNPopStd[T], 0, 0.5, true))
}
