package expr_test

import (
	"math"
	"testing"

	"github.com/cumulus/cumulus/expr"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

// A term is an expression, and its elements by a plain loop.
type term[T float64 | float32] struct {
	expr.Array[T]
	want []T
}

// combined returns a random element-wise operation on a and b, and perhaps d.
func combined[T float64 | float32](c kit.Case, a, b, d term[T]) term[T] {
	if c.Rand.IntN(3) == 0 {
		return paired(c, a, b, d)
	}
	s := kit.Pick(c, 0, -1, 2.5)
	choices := []struct {
		array   expr.Array[T]
		element func(x, y T) T
	}{
		{a.Add(b.Array), func(x, y T) T { return x + y }},
		{a.Sub(b.Array), func(x, y T) T { return x - y }},
		{a.MulElem(b.Array), func(x, y T) T { return x * y }},
		{a.DivElem(b.Array), func(x, y T) T { return x / y }},
		{a.Maximum(b.Array), func(x, y T) T { return max(x, y) }},
		{a.Minimum(b.Array), func(x, y T) T { return min(x, y) }},
		{a.NaNMaximum(b.Array), func(x, y T) T { return either(x != x, y, either(y != y, x, max(x, y))) }},
		{a.NaNMinimum(b.Array), func(x, y T) T { return either(x != x, y, either(y != y, x, min(x, y))) }},
		{a.Scale(s), func(x, _ T) T { return x * T(s) }},
		{a.FillNaN(s), func(x, _ T) T { return either(x != x, T(s), x) }},
		{a.Neg(), func(x, _ T) T { return -x }},
		{a.Abs(), func(x, _ T) T { return T(math.Abs(float64(x))) }},
		{a.Sqrt(), func(x, _ T) T { return T(math.Sqrt(float64(x))) }},
		{a.Floor(), func(x, _ T) T { return T(math.Floor(float64(x))) }},
		{a.Where(a.Less(b.Array), b.Array), func(x, y T) T { return either(x < y, x, y) }},
		{b.Where(a.GreaterEqual(b.Array), a.Array), func(x, y T) T { return either(x >= y, y, x) }},
		{a.Fill(a.Equal(b.Array), s), func(x, y T) T { return either(x == y, T(s), x) }},
		{a.Fill(b.NotEqualScalar(s), 7), func(x, y T) T { return either(y != T(s), 7, x) }},
		{a.Where(b.GreaterScalar(s).Not(), b.Array), func(x, y T) T { return either(y > T(s), y, x) }},
	}
	choice := kit.Pick(c, choices...)
	return term[T]{choice.array, kit.Tabulate([]int{len(a.want)}, func(i int) T { return choice.element(a.want[i], b.want[i]) }).Data}
}

// paired returns an operation on d that multiplies or compares a and b.
func paired[T float64 | float32](c kit.Case, a, b, d term[T]) term[T] {
	choices := []struct {
		array   expr.Array[T]
		element func(x, y, z T) T
	}{
		{a.MulElem(b.Array).Add(d.Array), func(x, y, z T) T { return times(x, y) + z }},
		{d.Sub(a.MulElem(b.Array)), func(x, y, z T) T { return z - times(x, y) }},
		{a.MulElem(b.Array).Sub(d.Scale(3)), func(x, y, z T) T { return times(x, y) - times(z, 3) }},
		{d.Where(a.Less(b.Array), a.Neg()), func(x, y, z T) T { return either(x < y, z, -x) }},
		{d.Abs().Where(a.LessEqual(b.Array), a.Array), func(x, y, z T) T { return either(x <= y, T(math.Abs(float64(z))), x) }},
		{d.Where(a.Greater(b.Array), b.Array), func(x, y, z T) T { return either(x > y, z, y) }},
		{d.Where(a.GreaterEqualScalar(1), b.Neg()), func(x, y, z T) T { return either(x >= 1, z, -y) }},
		{d.Where(a.Equal(b.Array), b.Neg()), func(x, y, z T) T { return either(x == y, z, -y) }},
		{d.Where(a.NotEqual(b.Array), b.Neg()), func(x, y, z T) T { return either(x != y, z, -y) }},
	}
	choice := kit.Pick(c, choices...)
	return term[T]{choice.array, kit.Tabulate([]int{len(a.want)}, func(i int) T { return choice.element(a.want[i], b.want[i], d.want[i]) }).Data}
}

// times rounds the product, which arm64 would otherwise fuse with a sum.
func times[T float64 | float32](x, y T) T { return T(float64(x) * float64(y)) }

func either[T any](holds bool, yes, no T) T {
	if holds {
		return yes
	}
	return no
}

func formulaMatchesLoops[T float64 | float32](c kit.Case) {
	shape := []int{1 + c.Rand.IntN(300)}
	var terms []term[T]
	for range 2 {
		elements := append(kit.Guarded[T](c, shape[0])[:0], kit.Values[T](c, shape).Data...)
		terms = append(terms, term[T]{expr.Of(mat.Vector(elements)), elements})
	}
	recent := func() term[T] { return kit.Pick(c, terms[max(0, len(terms)-kit.Pick(c, 1, 2, 9)):]...) }
	for range 2 + c.Rand.IntN(12) {
		terms = append(terms, combined(c, recent(), recent(), recent()))
	}
	last, other := terms[len(terms)-1], kit.Pick(c, terms[2:]...)
	lastGot, otherGot := mat.Vector(kit.Guarded[T](c, shape[0])), (*mat.Dense[T])(nil)
	var err error
	inSmallBlocks(kit.Pick(c, 128, 1000), func() { err = expr.CPU{}.Eval(ctx, last.To(&lastGot), other.To(&otherGot)) })
	kit.Expect(c, kit.Plain[T]{Shape: shape, Data: last.want}, lastGot, err)
	kit.Expect(c, kit.Plain[T]{Shape: shape, Data: other.want}, otherGot, err)
}

func TestFormulasOfFloatsHaveTheBitsOfLoops(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		for range 4 {
			formulaMatchesLoops[float64](c)
			formulaMatchesLoops[float32](c)
		}
	})
}
