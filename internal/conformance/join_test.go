package conformance

import (
	"math"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func addJoins[T mat.Element](ops table) {
	ops.add("mat.Copy", copies[T])
	ops.add("mat.Concat", concat[T])
	ops.add("mat.Stack", stack[T])
	ops.add("mat.SliceAssign", sliceAssign[T])
	addRearrangements[T](ops)
}

func copies[T mat.Element](t *trial) {
	shape := t.shape(0)
	a := anyOperand[T](t, t.near(t.Shrunk(shape)))
	var dst *mat.Dense[T]
	if t.OneIn(4) {
		shape = a.Shape
	} else {
		t.broadcastTo(a.Shape, shape)
		dst = numbers[T]().output(t, shape)
	}
	got, err := mat.Copy(dst, a.in)
	numbers[T]().checkFilled(t, dst, got, err, shape, func(k int) T { return a.At(shape, k) })
}

// someParts returns what is to be joined; there are none if it strays.
func someParts[T mat.Element](t *trial, shape func() []int) (parts []*operand[T]) {
	if t.faultIf(t.strays() && t.OneIn(3), mat.ErrArgument) {
		return nil
	}
	for range 1 + t.below(3) {
		parts = append(parts, anyOperand[T](t, t.near(shape())))
	}
	return parts
}

func matricesOf[T mat.Element](parts []*operand[T]) []mat.Matrix[T] {
	return mat.Matrices(kit.Tabulate([]int{len(parts)}, func(i int) mat.Matrix[T] { return parts[i].in }).Data)
}

func (t *trial) sameBeside(a, b []int, axis int) {
	t.faultIf(!slices.Equal(withLength(a, axis, 0), withLength(b, axis, 0)), mat.ErrShape)
}

func concat[T mat.Element](t *trial) {
	shape := t.shape(1)
	axis := t.below(len(shape))
	parts := someParts[T](t, func() []int {
		return kit.Pick(t.Case, shape, withLength(shape, axis, t.below(lengthOf(shape, axis))))
	})
	if len(parts) > 0 {
		shape = parts[0].Shape
	}
	var plains []kit.Plain[T]
	for _, part := range parts {
		plains = append(plains, part.Plain)
	}
	expectJoined(t, numbers[T](), plains, shape, axis, func(dst *mat.Dense[T], named int) (*mat.Dense[T], error) {
		return mat.Concat(dst, named, matricesOf(parts)...)
	})
}

func joinMasks(t *trial) {
	shape := t.shape(1)
	axis := t.below(len(shape))
	var parts []*mask.Dense
	var plains []kit.Plain[bool]
	for range t.below(5) {
		m := t.marks(t.near(kit.Pick(t.Case, shape, withLength(shape, axis, t.below(lengthOf(shape, axis))))))
		parts, plains = append(parts, m.in), append(plains, m.Plain)
	}
	if !t.faultIf(len(parts) == 0, mat.ErrArgument) {
		shape = plains[0].Shape
	}
	expectJoined(t, masks(), plains, shape, axis, func(dst *mask.Dense, named int) (*mask.Dense, error) { return mask.Join(dst, named, parts...) })
}

// expectJoined is expect for parts that follow one another, of which the first has the given shape.
func expectJoined[E comparable, D array[E, D]](t *trial, result kind[E, D], parts []kit.Plain[E], shape []int, axis int, call func(dst D, axis int) (D, error)) {
	named, length := t.spelling(axis, len(shape)), 0
	axis = t.resolve(named, len(shape))
	for _, part := range parts {
		t.sameBeside(part.Shape, shape, axis)
		if n := lengthOf(part.Shape, axis); !t.faultIf(n > math.MaxInt-length, mat.ErrTooLarge) {
			length += n
		}
	}
	shape = withLength(shape, axis, length)
	result.expect(t, shape, func(dst D) (D, error) { return call(dst, named) },
		func(k int) E {
			part, i := 0, position(shape, axis, k)
			for ; i >= parts[part].Shape[axis]; part++ {
				i -= parts[part].Shape[axis]
			}
			return inLane(parts[part], shape, axis, k, i)
		})
}

func stack[T mat.Element](t *trial) {
	shape := t.shape(0)
	parts := someParts[T](t, func() []int { return shape })
	for _, part := range parts {
		shape = parts[0].Shape
		t.faultIf(!slices.Equal(part.Shape, shape), mat.ErrShape)
	}
	axis, named := t.axis(len(shape) + 1)
	inner := kit.Len(shape[axis:])
	numbers[T]().expect(t, slices.Insert(slices.Clone(shape), axis, len(parts)),
		func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return mat.Stack(dst, named, matricesOf(parts)...) },
		func(k int) T { return parts[k/inner%len(parts)].Data[k/inner/len(parts)*inner+k%inner] })
}

func sliceAssign[T mat.Element](t *trial) {
	a := anyOperand[T](t, t.shape(1))
	axis, named := t.axis(len(a.Shape))
	n := lengthOf(a.Shape, axis)
	src := anyOperand[T](t, t.near(withLength(a.Shape, axis, kit.Pick(t.Case, n, t.below(n), t.below(n)))))
	t.sameBeside(src.Shape, a.Shape, axis)
	m := lengthOf(src.Shape, axis)
	start := t.integer(t.below(n-m+1), n-m)
	t.faultIf(start < 0 || start > n-m, mat.ErrIndex)
	numbers[T]().expect(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
		return mat.SliceAssign(dst, a.in, src.in, named, start)
	},
		func(k int) T {
			if i := position(a.Shape, axis, k) - start; i >= 0 && i < m {
				return inLane(src.Plain, a.Shape, axis, k, i)
			}
			return a.Data[k]
		})
}
