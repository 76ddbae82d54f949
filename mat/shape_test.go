package mat_test

import (
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func TestShapeAndIndexOperationsEqualThePlainLoop(t *testing.T) {
	t.Run("float64", testShapes[float64, int64])
	t.Run("float32", testShapes[float32, int32])
	t.Run("float16", testShapes[mat.Float16, int64])
	t.Run("bfloat16", testShapes[mat.BFloat16, int32])
	t.Run("int32", testShapes[int32, int64])
	t.Run("int64", testShapes[int64, int32])
}

func testShapes[T mat.Element, I mat.Int](t *testing.T) {
	for name, property := range map[string]func(kit.Case){
		"Copy and Reshape": copies[T], "Concat, Stack and SliceAssign": joins[T],
		"TakeAlong and IndexSelect": takes[T, I], "OneHot": marks[T, I], "Arg": finds[T],
	} {
		t.Run(name, func(t *testing.T) { kit.Check(t, property) })
	}
}

func withLength(shape []int, axis, n int) []int {
	return slices.Replace(slices.Clone(shape), axis, axis+1, n)
}

// gathered returns the array whose lanes along axis have element(lane, i) at position i.
func gathered[T any](shape []int, axis int, element func(lane, i int) T) kit.Plain[T] {
	p := kit.Plain[T]{Shape: shape, Data: make([]T, kit.Len(shape))}
	kit.Lanes(shape, axis, func(lane int, elements []int) {
		for i, k := range elements {
			p.Data[k] = element(lane, i)
		}
	})
	return p
}

func lanesOf[T any](p kit.Plain[T], axis int) (lanes [][]T) {
	kit.Lanes(p.Shape, axis, func(_ int, elements []int) {
		lanes = append(lanes, kit.Tabulate([]int{len(elements)}, func(i int) T { return p.Data[elements[i]] }).Data)
	})
	return lanes
}

func copies[T mat.Element](c kit.Case) {
	shape := c.Shape(0)
	a := kit.Values[T](c, c.Shrunk(shape))
	dst, in := kit.WithDst(c, a, shape)
	if dst == nil {
		shape = a.Shape
	}
	got, err := mat.Copy(dst, in)
	want := kit.Tabulate(shape, func(k int) T { return a.At(shape, k) })
	kit.Expect(c, want, got, err)

	want.Shape = []int{len(want.Data)}
	for _, factor := range []int{2, 1, 3, 2} {
		if at := c.Rand.IntN(len(want.Shape)); want.Shape[at]%factor == 0 {
			want.Shape = slices.Replace(want.Shape, at, at+1, factor, want.Shape[at]/factor)
		}
	}
	got, err = got.Reshape(want.Shape...)
	kit.Expect(c, want, got, err)
}

func joins[T mat.Element](c kit.Case) {
	a := kit.Values[T](c, c.Shape(1))
	axis, named := c.Axis(a.Shape)
	n := a.Shape[axis]
	b := kit.Values[T](c, withLength(a.Shape, axis, c.Rand.IntN(n+1)))
	m, as, bs := b.Shape[axis], lanesOf(a, axis), lanesOf(b, axis)
	pick := func(inB bool, lane, i, j int) T {
		if inB {
			return bs[lane][j]
		}
		return as[lane][i]
	}

	want := gathered(withLength(a.Shape, axis, n+m), axis, func(lane, i int) T { return pick(i < m, lane, i-m, i) })
	dst, last := kit.Dst[T](c, want.Shape), kit.Matrix(c, a)
	if dst != nil && c.OneIn(2) { // the last part lies where the first will go
		last = mat.Must(mat.Copy(mat.Must(dst.Slice(axis, 0, n)), last))
	}
	got, err := mat.Concat(dst, named, kit.Matrix(c, b), last)
	kit.Expect(c, want, got, err)

	start := c.Rand.IntN(n - m + 1)
	dst, in := kit.WithDst(c, a, a.Shape)
	got, err = mat.SliceAssign(dst, in, kit.Matrix(c, b), named, start)
	kit.Expect(c, gathered(a.Shape, axis, func(lane, i int) T { return pick(i >= start && i < start+m, lane, i, i-start) }), got, err)

	parts := []kit.Plain[T]{a, kit.Values[T](c, a.Shape)}
	axis = c.Rand.IntN(len(a.Shape) + 1)
	want = gathered(slices.Insert(slices.Clone(a.Shape), axis, 2), axis, func(lane, i int) T { return parts[i].Data[lane] })
	got, err = mat.Stack(kit.Dst[T](c, want.Shape), kit.Pick(c, axis, axis-len(want.Shape)),
		mat.Matrices([]*mat.Dense[T]{kit.Dense(c, parts[0]), kit.Dense(c, parts[1])})...)
	kit.Expect(c, want, got, err)
}

func takes[T mat.Element, I mat.Int](c kit.Case) {
	a := kit.Values[T](c, c.Shape(1))
	axis, named := c.Axis(a.Shape)
	n, lanes := a.Shape[axis], lanesOf(a, axis)
	m := kit.Pick(c, n, min(n, 1), c.Rand.IntN(2*n+1))
	shape, draw := withLength(a.Shape, axis, m), func(int) I { return I(c.Rand.IntN(n)) }

	indices := kit.Tabulate(shape, draw)
	picks := lanesOf(indices, axis)
	dst, in := kit.WithDst(c, a, shape)
	got, err := mat.TakeAlong(dst, in, named, kit.Matrix(c, indices))
	kit.Expect(c, gathered(shape, axis, func(lane, i int) T { return lanes[lane][picks[lane][i]] }), got, err)

	indices = kit.Tabulate(kit.Pick(c, []int{m}, []int{m, 1}, []int{1, m}), draw)
	dst, in = kit.WithDst(c, a, shape)
	got, err = mat.IndexSelect(dst, in, named, kit.Matrix(c, indices))
	kit.Expect(c, gathered(shape, axis, func(lane, i int) T { return lanes[lane][indices.Data[i]] }), got, err)
}

func marks[T mat.Element, I mat.Int](c kit.Case) {
	classes := 1 + c.Rand.IntN(5)
	indices := kit.Tabulate(c.Shape(0), func(int) I { return I(c.Rand.IntN(classes)) })
	want := kit.Tabulate(append(slices.Clone(indices.Shape), classes), func(k int) (x T) {
		if indices.Data[k/classes] == I(k%classes) {
			x = kit.FromInt[T](1)
		}
		return x
	})
	got, err := mat.OneHot(kit.Dst[T](c, want.Shape), kit.Matrix(c, indices), classes)
	kit.Expect(c, want, got, err)
}

func finds[T mat.Element](c kit.Case) {
	a := kit.Values[T](c, c.Shape(1))
	axis, named := c.Axis(a.Shape)
	in, lanes, shape := kit.Matrix(c, a), lanesOf(a, axis), withLength(a.Shape, axis, 1)
	for which, f := range []func(*mat.Dense[int64], mat.Matrix[T], int) (*mat.Dense[int64], error){
		mat.ArgMax[T], mat.ArgMin[T], mat.NaNArgMax[T], mat.NaNArgMin[T],
	} {
		got, err := f(kit.Dst[int64](c, shape), in, named)
		if a.Shape[axis] == 0 {
			kit.ExpectEmpty(c, got, err)
			continue
		}
		kit.Expect(c, kit.Tabulate(shape, func(lane int) int64 { return position(lanes[lane], which%2 == 0, which >= 2) }), got, err)
	}
}

func position[T mat.Element](lane []T, isMax, skipNaN bool) int64 {
	best := -1
	for i, x := range lane {
		switch {
		case kit.IsNaN(x) && !skipNaN:
			return int64(i)
		case kit.IsNaN(x):
		case best < 0, isMax && kit.Less(lane[best], x), !isMax && kit.Less(x, lane[best]):
			best = i
		}
	}
	return int64(best)
}

func TestTakeAlongBroadcastsBothWays(t *testing.T) {
	a := mat.Must(mat.New([]float64{1, 2, 3, 4, 5, 6}, 2, 1, 3))
	got, err := mat.TakeAlong(nil, a, 2, mat.Must(mat.New([]int32{2, 0}, 1, 2, 1)))
	kit.Expect(t, kit.Plain[float64]{Shape: []int{2, 2, 1}, Data: []float64{3, 1, 6, 4}}, got, err)
}
