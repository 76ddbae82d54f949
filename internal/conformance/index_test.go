package conformance

import (
	"math"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func addIndexing[T mat.Element](ops table) {
	ops.add("mat.IndexSelect", oneOf(indexSelect[T, int32], indexSelect[T, int64]))
	ops.add("mat.TakeAlong", oneOf(takeAlong[T, int32], takeAlong[T, int64]))
	ops.add("mat.Take", oneOf(take[T, int32], take[T, int64]))
	ops.add("mat.PutAlong", oneOf(putAlong[T, int32], putAlong[T, int64]))
	ops.add("mat.OneHot", oneOf(oneHot[T, int32], oneHot[T, int64]))
}

func oneOf(tries ...func(*trial)) func(*trial) {
	return func(t *trial) { kit.Pick(t.Case, tries...)(t) }
}

// someIndices returns positions on an axis of length n, of which one may stray.
func someIndices[I mat.Int](t *trial, shape []int, n int) *operand[I] {
	p := kit.Tabulate(shape, func(int) I { return I(t.below(min(n, math.MaxInt32))) })
	if k := t.below(len(p.Data)); len(p.Data) > 0 {
		p.Data[k] = I(t.integer(int(p.Data[k]), n))
	}
	t.faultIf(slices.ContainsFunc(p.Data, func(i I) bool { return i < 0 || int64(i) >= int64(n) }), mat.ErrIndex)
	return operandOf(t, p)
}

// picks returns how many elements to take from n.
func (t *trial) picks(n int) int {
	n = min(n, affordable)
	return kit.Pick(t.Case, n, min(n, 1), t.below(2*n+1))
}

func indexSelect[T mat.Element, I mat.Int](t *trial) {
	a := anyOperand[T](t, t.shape(1))
	axis, named := t.axis(len(a.Shape))
	n := lengthOf(a.Shape, axis)
	indices := someIndices[I](t, t.listShape(t.picks(n)), n)
	shape := withLength(a.Shape, axis, t.listLength(indices.Shape))
	numbers[T]().expect(t, shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return mat.IndexSelect(dst, a.in, named, indices.in) },
		func(k int) T { return inLane(a.Plain, shape, axis, k, int(indices.Data[position(shape, axis, k)])) })
}

// lanesAndIndices returns an array, indices along one of its axes, and the shape of what they pick.
func lanesAndIndices[T mat.Element, I mat.Int](t *trial) (a *operand[T], indices *operand[I], axis, named int, picked []int) {
	shape := t.shape(1)
	axis, named = t.axis(len(shape))
	narrowed := func(n int) []int {
		other := t.below(len(shape))
		return withLength(withLength(shape, other, kit.Pick(t.Case, 1, lengthOf(shape, other), lengthOf(shape, other))), axis, n)
	}
	n := lengthOf(shape, axis)
	own := narrowed(n)
	if !isAffordable(own) {
		own = shape
	}
	a, indices = anyOperand[T](t, own), someIndices[I](t, t.near(narrowed(t.picks(n))), n)
	t.faultIf(len(indices.Shape) != len(own), mat.ErrShape)
	return a, indices, axis, named, t.stretch(withLength(own, axis, 1), indices.Shape)
}

func takeAlong[T mat.Element, I mat.Int](t *trial) {
	a, indices, axis, named, result := lanesAndIndices[T, I](t)
	numbers[T]().expect(t, result, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return mat.TakeAlong(dst, a.in, named, indices.in) },
		func(k int) T { return inLane(a.Plain, result, axis, k, int(indices.At(result, k))) })
}

func putAlong[T mat.Element, I mat.Int](t *trial) {
	a, indices, axis, named, picked := lanesAndIndices[T, I](t)
	values := anyOperand[T](t, t.near(t.Shrunk(picked)))
	numbers[T]().fits(t, picked)
	t.broadcastTo(values.Shape, picked)
	numbers[T]().expect(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
		return mat.PutAlong(dst, a.in, named, indices.in, values.in)
	},
		lazily(func() kit.Plain[T] {
			want, places := kit.Tabulate(a.Shape, elementsOf(a.Data)), kit.Tabulate(a.Shape, func(k int) int { return k })
			for k := range kit.Len(picked) {
				want.Data[inLane(places, picked, axis, k, int(indices.At(picked, k)))] = values.At(picked, k)
			}
			return want
		}))
}

func take[T mat.Element, I mat.Int](t *trial) {
	a := anyOperand[T](t, t.shape(1))
	axis, named := t.axis(len(a.Shape))
	n, some := lengthOf(a.Shape, axis), min(lengthOf(a.Shape, axis), 3)
	indices := someIndices[I](t, t.near(kit.Pick(t.Case, []int{}, []int{t.picks(n)}, []int{some, 2}, []int{2, 1, some})), n)
	after := a.Shape[min(axis+1, len(a.Shape)):]
	numbers[T]().expect(t, slices.Concat(a.Shape[:axis], indices.Shape, after),
		func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return mat.Take(dst, a.in, named, indices.in) },
		func(k int) T {
			inner, count := kit.Len(after), len(indices.Data)
			return a.Data[(k/inner/count*n+int(indices.Data[k/inner%count]))*inner+k%inner]
		})
}

func oneHot[T mat.Element, I mat.Int](t *trial) {
	classes := t.integer(1+t.below(5), vast)
	indices := someIndices[I](t, t.shape(0), classes)
	numbers[T]().expect(t, append(slices.Clone(indices.Shape), classes),
		func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return mat.OneHot(dst, indices.in, classes) },
		func(k int) T { return kit.FromInt[T](oneIf(indices.Data[k/classes] == I(k%classes))) })
}
