package conformance

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// array has the methods that *mat.Dense and *mask.Dense share.
type array[E, D any] interface {
	comparable
	fmt.Formatter
	Shape() []int
	Rank() int
	Len() int
	Dims() (r, c int)
	At(i, j int) E
	Set(i, j int, v E)
	Item(index ...int) (E, error)
	SetItem(v E, index ...int) error
	Clone() D
	Reshape(shape ...int) (D, error)
	Squeeze(axes ...int) (D, error)
	Unsqueeze(axis int) (D, error)
}

// A kind makes and checks the arrays, D, of one element type.
type kind[E comparable, D array[E, D]] struct {
	bits        int
	values      func(kit.Case, []int) kit.Plain[E]
	build       func(kit.Case, kit.Plain[E]) D
	overlapping func(t *trial, shape []int) D // nil if no input serves
	elements    func(D) []E
	match       func(want, got E) bool
}

func numbers[T mat.Element]() kind[T, *mat.Dense[T]] {
	return kind[T, *mat.Dense[T]]{8 * int(reflect.TypeFor[T]().Size()), kit.Values[T], dense[T], overlappingArray[T], (*mat.Dense[T]).Data, kit.Same[T]}
}

// approximate is numbers for results that may be a few roundings off.
func approximate[T mat.Element]() kind[T, *mat.Dense[T]] {
	k := numbers[T]()
	tolerance := map[string]float64{"float64": 1e-12, "float32": 0x1p-22, "float16": 0x1p-9, "bfloat16": 0x1p-6}[new(mat.Dense[T]).DType()]
	k.match = func(want, got T) bool {
		w := kit.Float(want)
		return kit.Same(want, got) || !math.IsInf(w, 0) && math.Abs(kit.Float(got)-w) <= tolerance*max(1, math.Abs(w))
	}
	return k
}

func masks() kind[bool, *mask.Dense] {
	// FromWords refuses spare bits that are set.
	bools := func(m *mask.Dense) []bool { return mat.Must(mask.FromWords(m.Words(), m.Shape()...)).Bools() }
	return kind[bool, *mask.Dense]{1, kit.Case.Bools, packed, overlappingMask, bools, func(want, got bool) bool { return want == got }}
}

// draw returns elements for shape. Those of a long operand are never read.
func (k kind[E, D]) draw(t *trial, shape []int) kit.Plain[E] {
	if n := kit.Len(shape); n >= long {
		return kit.Plain[E]{Shape: shape, Data: make([]E, n)}
	}
	return k.values(t.Case, shape)
}

// receiver returns an array, or nil if it strays.
func (k kind[E, D]) receiver(t *trial, shape []int) (p kit.Plain[E], d D) {
	t.Logf("an input of shape %v", shape)
	p = k.draw(t, shape)
	if !t.faultIf(t.strays() && t.OneIn(3), mat.ErrArgument) {
		d = k.build(t.Case, p)
	}
	return p, d
}

// fits reports whether an array may have the shape.
func (k kind[E, D]) fits(t *trial, shape []int) bool {
	fault := sizeFault(shape, k.bits)
	return !t.faultIf(fault != nil, fault)
}

// dst returns nil or an array for a result, which has the wrong shape if it strays.
func (k kind[E, D]) dst(t *trial, shape []int) (dst D) {
	k.fits(t, shape)
	if t.OneIn(4) || !isAffordable(shape) && !t.strays() {
		return dst
	}
	own := t.near(shape)
	t.faultIf(!slices.Equal(own, shape), mat.ErrShape)
	return k.output(t, own)
}

// output returns an array to be overwritten, which may overlap an input.
func (k kind[E, D]) output(t *trial, shape []int) (dst D) {
	var none D
	if t.OneIn(3) {
		dst = k.overlapping(t, shape)
	}
	t.Logf("a dst of shape %v; it overlaps an input: %t", shape, dst != none)
	if dst == none {
		dst = k.build(t.Case, k.values(t.Case, shape))
	}
	before := slices.Clone(k.elements(dst))
	t.untouched = append(t.untouched, func() bool { return slices.EqualFunc(before, k.elements(dst), k.match) })
	return dst
}

// expect calls an operation that takes a dst. Want is called only for good arguments.
func (k kind[E, D]) expect(t *trial, shape []int, call func(dst D) (D, error), want func(k int) E) {
	t.Helper()
	dst := k.dst(t, shape)
	got, err := call(dst)
	k.checkFilled(t, dst, got, err, shape, want)
}

func (k kind[E, D]) checkFilled(t *trial, dst, got D, err error, shape []int, want func(k int) E) {
	t.Helper()
	if none := *new(D); k.check(t, got, err, shape, want) && dst != none && got != dst {
		t.Fatalf("the result is not dst")
	}
}

// check holds the outcome of a call to the model, and reports whether there is a result.
func (k kind[E, D]) check(t *trial, got D, err error, shape []int, want func(k int) E) bool {
	t.Helper()
	k.fits(t, shape)
	if !t.succeeded(got != *new(D), err) {
		return false
	}
	kit.Compare(t, kit.Tabulate(shape, want), kit.Plain[E]{Shape: got.Shape(), Data: k.elements(got)}, nil, k.match)
	return true
}
