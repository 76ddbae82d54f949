package mask_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/mat"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func TestOperationsOnElementsEqualThePlainLoop(t *testing.T) {
	t.Run("float64", testElements[float64])
	t.Run("float32", testElements[float32])
	t.Run("float16", testElements[mat.Float16])
	t.Run("bfloat16", testElements[mat.BFloat16])
	t.Run("int32", testElements[int32])
	t.Run("int64", testElements[int64])
}

// holds gives the six comparisons, in the order of the tables below.
func holds(less, greater, unordered bool) [6]bool {
	equal := !less && !greater && !unordered
	return [6]bool{equal, !equal, less, less || equal, greater, greater || equal}
}

func scalarForms[T mat.Element, S mat.Number]() []func(*mask.Dense, mat.Matrix[T], S) (*mask.Dense, error) {
	return []func(*mask.Dense, mat.Matrix[T], S) (*mask.Dense, error){
		mask.EqualScalar[T, S], mask.NotEqualScalar[T, S], mask.LessScalar[T, S],
		mask.LessEqualScalar[T, S], mask.GreaterScalar[T, S], mask.GreaterEqualScalar[T, S],
	}
}

func testElements[T mat.Element](t *testing.T) {
	compared := func(shape []int, a, b kit.Plain[T], which int) kit.Plain[bool] {
		return kit.Tabulate(shape, func(k int) bool {
			x, y := a.At(shape, k), b.At(shape, k)
			return holds(kit.Less(x, y), kit.Less(y, x), kit.IsNaN(x) || kit.IsNaN(y))[which]
		})
	}
	t.Run("compare", func(t *testing.T) {
		forms := []func(*mask.Dense, mat.Matrix[T], mat.Matrix[T]) (*mask.Dense, error){
			mask.Equal[T], mask.NotEqual[T], mask.Less[T], mask.LessEqual[T], mask.Greater[T], mask.GreaterEqual[T],
		}
		kit.Check(t, func(c kit.Case) {
			shape, which := c.Shape(0), c.Rand.IntN(6)
			a, b, s := kit.Values[T](c, shape), kit.Values[T](c, c.Shrunk(shape)), kit.Values[T](c, nil)
			got, err := scalarForms[T, T]()[which](c.MaskDst(shape), kit.Matrix(c, a), s.Data[0])
			if kit.ExpectMask(c, compared(shape, a, s, which), got, err); c.OneIn(2) {
				a, b = b, a
			}
			got, err = forms[which](c.MaskDst(shape), kit.Matrix(c, a), kit.Matrix(c, b))
			kit.ExpectMask(c, compared(shape, a, b, which), got, err)
		})
	})
	t.Run("Where and Fill", func(t *testing.T) {
		kit.Check(t, func(c kit.Case) {
			shape := c.Shape(0)
			m, a, b := c.Bools(c.Shrunk(shape)), kit.Values[T](c, c.Shrunk(shape)), kit.Values[T](c, shape)
			want := func(k int) T { return map[bool]T{true: a.At(shape, k), false: b.Data[k]}[m.At(shape, k)] }
			dst, in := kit.WithDst(c, b, shape)
			got, err := mask.Where(dst, c.Mask(m), kit.Matrix(c, a), in)
			kit.Expect(c, kit.Tabulate(shape, want), got, err)
			a = kit.Values[T](c, nil)
			dst, in = kit.WithDst(c, b, shape)
			got, err = mask.Fill(dst, in, c.Mask(m), a.Data[0])
			kit.Expect(c, kit.Tabulate(shape, want), got, err)
		})
	})
	t.Run("Select, Compress and FromFunc", func(t *testing.T) { kit.Check(t, selects[T]) })
}

func selects[T mat.Element](c kit.Case) {
	a := kit.Values[T](c, c.Shape(1))
	in := kit.Matrix(c, a)
	kept := func(m kit.Plain[bool]) (data []T) {
		for k, x := range a.Data {
			if m.At(a.Shape, k) {
				data = append(data, x)
			}
		}
		return data
	}
	m := c.Bools(c.Shrunk(a.Shape))
	got, err := mask.Select(in, c.Mask(m))
	kit.Expect(c, kit.Plain[T]{Shape: []int{len(kept(m))}, Data: kept(m)}, got, err)

	axis, named := c.Axis(a.Shape)
	n, shape := a.Shape[axis], slices.Clone(a.Shape)
	m = c.Bools(kit.Pick(c, []int{n}, []int{n, 1}, []int{1, n}))
	got, err = mask.Compress(in, c.Mask(m), named)
	shape[axis], m.Shape = c.Mask(m).Count(), append([]int{n}, slices.Repeat([]int{1}, len(shape)-1-axis)...)
	kit.Expect(c, kit.Plain[T]{Shape: shape, Data: kept(m)}, got, err)

	var seen []T
	marks, err := mask.FromFunc(c.MaskDst(a.Shape), in, func(x T) bool {
		seen = append(seen, x)
		return kit.Float(x) > 0
	})
	kit.ExpectMask(c, kit.Tabulate(a.Shape, func(k int) bool { return kit.Float(a.Data[k]) > 0 }), marks, err)
	if !slices.EqualFunc(seen, a.Data, kit.Same) {
		c.Fatal("keep did not see the elements in row-major order")
	}
}

func TestClassesOfFloats(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		kit.Pick(c, classes[float64], classes[float32], classes[mat.Float16], classes[mat.BFloat16])(c)
	})
}

func classes[T mat.Float](c kit.Case) {
	a := kit.Values[T](c, c.Shape(0))
	for i, f := range []func(*mask.Dense, mat.Matrix[T]) (*mask.Dense, error){mask.IsNaN[T], mask.IsInf[T], mask.IsFinite[T]} {
		got, err := f(c.MaskDst(a.Shape), kit.Matrix(c, a))
		kit.ExpectMask(c, kit.Tabulate(a.Shape, func(k int) bool {
			nan, inf := kit.IsNaN(a.Data[k]), math.IsInf(kit.Float(a.Data[k]), 0)
			return []bool{nan, inf, !nan && !inf}[i]
		}), got, err)
	}
}

func TestIntegersCompareExactlyWithAnyScalar(t *testing.T) {
	scalars := []float64{2.5, -2.5, -0.5, 3, 1 << 31, 1<<31 - 0.5, -1<<31 - 0.5, 1 << 53, 1 << 63, -1 << 63, -1e30, math.Inf(1), math.NaN()}
	elements := []int64{math.MinInt64, math.MinInt32, -3, -2, -1, 0, 2, 3, math.MaxInt32, 1<<53 + 1, math.MaxInt64}
	for _, s := range scalars {
		for _, x := range elements {
			order := 0
			if !math.IsNaN(s) {
				order = new(big.Float).SetInt64(x).Cmp(big.NewFloat(s))
			}
			for which, want := range holds(order < 0, order > 0, math.IsNaN(s)) {
				got := mat.Must(scalarForms[int64, float64]()[which](nil, mat.Scalar(x), s)).Any()
				narrow := mat.Must(scalarForms[int32, float64]()[which](nil, mat.Scalar(int32(x)), s)).Any()
				if got != want || x == int64(int32(x)) && narrow != want {
					t.Errorf("comparison %d of %d and %v: int64 gives %t and int32 %t, want %t", which, x, s, got, narrow, want)
				}
			}
		}
	}
	if !mat.Must(mask.LessScalar(nil, mat.Scalar[int32](math.MaxInt32), int64(1)<<40)).All() {
		t.Error("MaxInt32 is not below 1<<40")
	}
}

func TestLogicEqualsThePlainLoop(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		shape, which := c.Shape(0), c.Rand.IntN(5)
		a, b := c.Bools(shape), c.Bools(c.Shrunk(shape))
		not := func(dst, a, _ *mask.Dense) (*mask.Dense, error) { return mask.Not(dst, a) }
		in := c.Mask(a)
		got, err := []func(dst, a, b *mask.Dense) (*mask.Dense, error){mask.And, mask.Or, mask.Xor, mask.AndNot, not}[which](
			kit.Pick(c, in, c.MaskDst(shape)), in, c.Mask(b))
		kit.ExpectMask(c, kit.Tabulate(shape, func(k int) bool {
			x, y := a.Data[k], b.At(shape, k)
			return [...]bool{x && y, x || y, x != y, x && !y, !x}[which]
		}), got, err)
	})
}

func TestCountsEqualThePlainLoop(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		marks := c.Bools(c.Shape(0))
		m := c.Mask(marks)
		axes, reduced := c.Axes(marks.Shape)
		counts, err := mask.Count(kit.Dst[int64](c, reduced), m, axes...)
		kit.Expect(c, kit.Reduce(marks, reduced, 0, func(n int64, x, _ bool) int64 { return n + map[bool]int64{true: 1}[x] }), counts, err)
		got, err := mask.Any(c.MaskDst(reduced), m, axes...)
		kit.ExpectMask(c, kit.Reduce(marks, reduced, false, func(some, x, _ bool) bool { return some || x }), got, err)
		got, err = mask.All(c.MaskDst(reduced), m, axes...)
		kit.ExpectMask(c, kit.Reduce(marks, reduced, true, func(all, x, _ bool) bool { return all && x }), got, err)

		places := kit.Plain[int64]{Shape: []int{0, len(marks.Shape)}}
		for k, marked := range marks.Data {
			for axis := 0; marked && axis < len(marks.Shape); axis++ {
				places.Data = append(places.Data, int64(k/kit.Len(marks.Shape[axis+1:])%marks.Shape[axis]))
			}
			places.Shape[0] += map[bool]int{true: 1}[marked]
		}
		nonzero, err := mask.Nonzero(m)
		kit.Expect(c, places, nonzero, err)
		if n := places.Shape[0]; m.Count() != n || m.Any() != (n > 0) || m.All() != (n == m.Len()) {
			c.Fatalf("with %d of %d marked: Count %d, Any %t, All %t", n, m.Len(), m.Count(), m.Any(), m.All())
		}
	})
}

func TestTransposeAndSliceMoveBitsAsViewsMoveElements(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		marks := c.Bools(kit.Pick(c, c.Shape(1), []int{70, 70}))
		m, numbers := c.Mask(marks), mat.Must(mat.Must(mat.Arange[int64](len(marks.Data))).Reshape(marks.Shape...))
		expect := func(view *mat.Dense[int64], call func(dst *mask.Dense) (*mask.Dense, error)) {
			dst, sources := c.MaskDst(view.Shape()), view.Data()
			if m = c.Mask(marks); slices.Equal(view.Shape(), marks.Shape) && c.OneIn(2) {
				dst = m
			}
			got, err := call(dst)
			kit.ExpectMask(c, kit.Tabulate(view.Shape(), func(k int) bool { return marks.Data[sources[k]] }), got, err)
		}
		order := c.Rand.Perm(m.Rank())
		expect(mat.Must(numbers.Transpose(order...)), func(dst *mask.Dense) (*mask.Dense, error) { return mask.Transpose(dst, m, order...) })
		axis, named := c.Axis(marks.Shape)
		end := c.Rand.IntN(marks.Shape[axis] + 1)
		start := c.Rand.IntN(end + 1)
		expect(mat.Must(numbers.Slice(axis, start, end)), func(dst *mask.Dense) (*mask.Dense, error) { return mask.Slice(dst, m, named, start, end) })
	})
}

func TestViewsShareAndClonesDoNot(t *testing.T) {
	m := mat.Must(mask.New([]bool{true, false, false, false, false, true}, 2, 3))
	clone, view := m.Clone(), mat.Must(mat.Must(mat.Must(m.Reshape(-1)).Unsqueeze(0)).Squeeze())
	m.Set(0, 1, true)
	if err := view.SetItem(false, 5); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%d %d %v %v %v", view, clone, m.At(1, 2), mat.Must(m.Item(0, 1)), m.Words())
	if want := "[1 1 0 0 0 0] [[1 0 0]\n [0 0 1]] false true [3]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if ones := mat.Must(mask.Ones(5, 13)); !slices.Equal(ones.Words(), []uint64{math.MaxUint64, 1}) {
		t.Errorf("Ones has the words %x", ones.Words())
	}
	if zero := new(mask.Dense); !slices.Equal(mat.Must(mask.Not(nil, zero)).Shape(), []int{0, 0}) || zero.Any() || !zero.All() {
		t.Error("the zero Dense is not an empty 0×0 mask")
	}
}

func TestBadArgumentsLeaveDstAlone(t *testing.T) {
	a, dst, row := gonum.NewDense(3, 4, nil), mat.Must(mask.Ones(3, 4)), mat.Vector(make([]float64, 5))
	_, badItem := dst.Item(3, 0)
	long := mat.Must(mask.Zeros(1 << 22))
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(mask.Greater(dst, a, row)), mat.ErrShape, "mask.Greater: shapes [3 4] and [5] do not broadcast"),
		kit.Refused(kit.Failure(mask.Less(dst, gonum.NewVecDense(5, nil), row)), mat.ErrShape, "Unsqueeze"),
		kit.Refused(kit.Failure(mask.Less(dst, a, nil)), mat.ErrArgument, "b is nil"),
		kit.Refused(kit.Failure(mask.IsNaN(dst, row)), mat.ErrShape, "dst has shape [3 4]"),
		kit.Refused(kit.Failure(mask.FromFunc(dst, a, nil)), mat.ErrArgument, "keep is nil"),
		kit.Refused(kit.Failure(mask.And(dst, nil, dst)), mat.ErrArgument, "a is nil"),
		kit.Refused(kit.Failure(mask.Or(nil, mat.Must(long.Reshape(-1, 1)), mat.Must(long.Reshape(1, -1)))), mat.ErrTooLarge, "[4194304 4194304]"),
		kit.Refused(kit.Failure(mask.Any(dst, dst, 1, -1)), mat.ErrAxis, "twice"),
		kit.Refused(kit.Failure(mask.Transpose(dst, dst, 0)), mat.ErrAxis, "not an order"),
		kit.Refused(kit.Failure(mask.Slice(dst, dst, 0, 2, 4)), mat.ErrIndex, "[2:4]"),
		kit.Refused(kit.Failure(mask.Fill(nil, mat.Scalar(1.0), dst, 0)), mat.ErrShape, "does not broadcast to []"),
		kit.Refused(kit.Failure(mask.Fill(nil, mat.Must(mat.Zeros[int32](3, 4)), dst, 0.5)), mat.ErrRange, "int32 cannot hold 0.5"),
		kit.Refused(kit.Failure(mask.Select(a, nil)), mat.ErrArgument, "m is nil"),
		kit.Refused(kit.Failure(mask.Compress(a, dst, 0)), mat.ErrShape, "not a list"),
		kit.Refused(kit.Failure(mask.Compress(a, long, 0)), mat.ErrShape, "axis 0 of shape [3 4] has 3"),
		kit.Refused(kit.Failure(mask.Compress(mat.Scalar(1.0), long, 0)), mat.ErrAxis, "rank 0"),
		kit.Refused(kit.Failure(mask.Nonzero(nil)), mat.ErrArgument, "m is nil"),
		kit.Refused(kit.Failure(mask.New(nil, 2)), mat.ErrShape, "the data has 0"),
		kit.Refused(kit.Failure(mask.Ones(-1)), mat.ErrShape, "negative"),
		kit.Refused(kit.Failure(mask.FromWords([]uint64{0, 0}, 64)), mat.ErrShape, "takes 1 words"),
		kit.Refused(kit.Failure(mask.FromWords([]uint64{8}, 3)), mat.ErrArgument, "past element 2"),
		kit.Refused(badItem, mat.ErrIndex, "[3 0]"),
	)
	if !dst.All() {
		t.Errorf("dst became %v", dst)
	}
}
