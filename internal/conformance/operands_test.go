package conformance

import (
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/mat"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// An operand is an input, as the model and as the library see it. Drawing a
// dst may move in, so a call reads that field last.
type operand[T mat.Element] struct {
	kit.Plain[T]
	in mat.Matrix[T]
}

func (a *operand[T]) isIntact() bool {
	d, isDense := a.in.(*mat.Dense[T])
	return !isDense || slices.EqualFunc(d.Data(), a.Data, kit.Same)
}

// marks is an operand that is a mask.
type marks struct {
	kit.Plain[bool]
	in *mask.Dense
}

func (m *marks) isIntact() bool { return slices.Equal(m.in.Bools(), m.Data) }

func anyOperand[T mat.Element](t *trial, shape []int) *operand[T] {
	return operandOf(t, numbers[T]().draw(t, shape))
}

// operandFrom returns an operand whose elements are among the choices.
func operandFrom[T mat.Element](t *trial, shape []int, choices ...float64) *operand[T] {
	return operandOf(t, among[T](t, shape, choices))
}

func among[T mat.Element](t *trial, shape []int, choices []float64) kit.Plain[T] {
	return kit.Tabulate(shape, func(int) T { return kit.FromFloat[T](kit.Pick(t.Case, choices...)) })
}

// operandOf returns p as an input, or if it strays a matrix that is unusable.
func operandOf[T mat.Element](t *trial, p kit.Plain[T]) *operand[T] {
	if t.strays() && t.OneIn(3) {
		return &operand[T]{p, unusable[T](t)}
	}
	return usable(t, p)
}

func usable[T mat.Element](t *trial, p kit.Plain[T]) *operand[T] {
	a := &operand[T]{Plain: p}
	t.Logf("an input of shape %v", p.Shape)
	switch empty, isGonum := kit.Pick[any](t.Case, new(gonum.Dense), new(gonum.VecDense), new(gonum.SymDense)).(mat.Matrix[T]); {
	case isGonum && slices.Equal(p.Shape, []int{0, 0}) && t.OneIn(2):
		a.in = empty
	case !hasLayouts(p.Shape):
		a.in = dense(t.Case, p)
		return a
	default:
		a.in = kit.Matrix(t.Case, p)
	}
	t.inputs = append(t.inputs, a)
	return a
}

// hollow is a matrix that has a size and no elements to read.
type hollow[T mat.Element] struct {
	mat.Matrix[T]
	rows, cols int
}

func (h hollow[T]) Dims() (r, c int) { return h.rows, h.cols }

// unusable returns a matrix that every operation must refuse.
func unusable[T mat.Element](t *trial) mat.Matrix[T] {
	if t.OneIn(3) {
		h := hollow[T]{rows: kit.Pick(t.Case, -1, math.MinInt, vast, math.MaxInt), cols: kit.Pick(t.Case, 1, math.MaxInt)}
		t.faultIf(true, sizeFault([]int{h.rows, h.cols}, 16))
		return h
	}
	t.faultIf(true, mat.ErrArgument)
	return nothing[T](t)
}

// nothing returns one of the forms that a nil matrix takes.
func nothing[T mat.Element](t *trial) mat.Matrix[T] {
	m, _ := kit.Pick[any](t.Case, nil, (*mat.Dense[T])(nil), (*gonum.Dense)(nil), (*gonum.VecDense)(nil),
		gonum.Transpose{}, gonum.Transpose{Matrix: (*gonum.TriDense)(nil)}).(mat.Matrix[T])
	return m
}

// hasLayouts reports whether testkit has room to pad the shape and give it an extra axis.
func hasLayouts(shape []int) bool {
	return len(shape) < maxRank && !slices.ContainsFunc(shape, func(n int) bool { return n >= long })
}

func dense[T mat.Element](c kit.Case, p kit.Plain[T]) *mat.Dense[T] {
	switch {
	case slices.Equal(p.Shape, []int{0, 0}) && c.OneIn(2):
		return new(mat.Dense[T])
	case hasLayouts(p.Shape):
		return kit.Dense(c, p)
	case len(p.Data) >= long: // it is never read, and takes long to copy
		return mat.Must(mat.New(p.Data, p.Shape...))
	}
	return mat.Must(mat.New(slices.Clone(p.Data), p.Shape...))
}

func packed(c kit.Case, p kit.Plain[bool]) *mask.Dense {
	if slices.Equal(p.Shape, []int{0, 0}) && c.OneIn(2) {
		return new(mask.Dense)
	}
	return c.Mask(p)
}

func (t *trial) marks(shape []int) *marks {
	m := new(marks)
	m.Plain, m.in = masks().receiver(t, shape)
	if m.in != nil {
		t.inputs = append(t.inputs, m)
	}
	return m
}

// takeInput gives up one input of type I for a dst to overlap, if there is any.
func takeInput[I input](t *trial) (taken I, ok bool) {
	for _, i := range t.Rand.Perm(len(t.inputs)) {
		taken, ok = t.inputs[i].(I)
		if ok {
			t.inputs = slices.Delete(t.inputs, i, i+1)
			break
		}
	}
	return taken, ok
}

func overlappingArray[T mat.Element](t *trial, shape []int) (dst *mat.Dense[T]) {
	a, ok := takeInput[*operand[T]](t)
	switch {
	case !ok || !hasLayouts(shape):
	case slices.Equal(a.Shape, shape) && !t.OneIn(3):
		dst, a.in = kit.Aliased(t.Case, a.Plain)
	default:
		dst, a.in = kit.Overlapping(t.Case, a.Plain, shape)
	}
	return dst
}

// Spare bits are 0, so masks share either all their words or only full ones.
func overlappingMask(t *trial, shape []int) *mask.Dense {
	m, ok := takeInput[*marks](t)
	switch n := kit.Len(shape); {
	case ok && n == len(m.Data):
		return mat.Must(mask.FromWords(m.in.Words(), shape...))
	case ok && n%64 == 0 && n < len(m.Data):
		return mat.Must(mask.FromWords(m.in.Words()[t.below((len(m.Data)-n)/64+1):][:n/64], shape...))
	}
	return nil
}
