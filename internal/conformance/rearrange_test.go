package conformance

import (
	"math"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func addRearrangements[T mat.Element](ops table) {
	ops.add("mat.Pad", pad[T])
	ops.add("mat.Flip", flip[T])
	ops.add("mat.Roll", roll[T])
	ops.add("mat.Triu", triangle(mat.Triu[T], func(diagonal, k int) bool { return diagonal >= k }))
	ops.add("mat.Tril", triangle(mat.Tril[T], func(diagonal, k int) bool { return diagonal <= k }))
}

// A padding is the arguments of a call, and the shape of its result.
type padding struct {
	axis, named, before, after int
	shape                      []int
}

func (t *trial) padding(shape []int) (p padding) {
	p.axis, p.named = t.axis(len(shape))
	n := lengthOf(shape, p.axis)
	width := func() int {
		w := t.integer(kit.Pick(t.Case, 0, 1, t.below(9), t.below(3*min(n, 100))), 7)
		t.faultIf(w < 0, mat.ErrArgument)
		return w
	}
	p.before, p.after, p.shape = width(), width(), shape
	if min(p.before, p.after) >= 0 && !t.faultIf(p.after > math.MaxInt-n-p.before, mat.ErrTooLarge) {
		p.shape = withLength(shape, p.axis, p.before+n+p.after)
	}
	return p
}

func modulo(i, n int) int { return (i%n + n) % n }

func pad[T mat.Element](t *trial) {
	a := anyOperand[T](t, t.shape(1))
	p, mode := t.padding(a.Shape), mat.PadMode(t.integer(t.below(3), 3))
	n := lengthOf(a.Shape, p.axis)
	t.faultIf(mode < 0 || mode > mat.PadWrap, mat.ErrArgument)
	t.faultIf(n == 0 && max(p.before, p.after) > 0, mat.ErrEmpty)
	numbers[T]().expect(t, p.shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
		return mat.Pad(dst, a.in, p.named, p.before, p.after, mode)
	},
		func(k int) T {
			i := position(p.shape, p.axis, k) - p.before
			switch {
			case mode == mat.PadEdge || n == 1:
				i = max(0, min(i, n-1))
			case mode == mat.PadWrap:
				i = modulo(i, n)
			default:
				i = min(modulo(i, 2*n-2), modulo(-i, 2*n-2))
			}
			return inLane(a.Plain, p.shape, p.axis, k, i)
		})
}

func padScalar[T, S mat.Element](t *trial) {
	a, s := anyOperand[T](t, t.shape(1)), scalar[S](t)
	p, v := t.padding(a.Shape), element[T](t, s)
	numbers[T]().expect(t, p.shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
		return mat.PadScalar(dst, a.in, p.named, p.before, p.after, s)
	},
		func(k int) T {
			if i := position(p.shape, p.axis, k) - p.before; i >= 0 && i < a.Shape[p.axis] {
				return inLane(a.Plain, p.shape, p.axis, k, i)
			}
			return v
		})
}

func flip[T mat.Element](t *trial) {
	a := anyOperand[T](t, t.shape(0))
	rank := len(a.Shape)
	axes, named := t.axes(t.Rand.Perm(rank)[:t.below(rank+1)], rank)
	numbers[T]().expect(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return mat.Flip(dst, a.in, named...) }, func(k int) T {
		source := 0
		for axis, n := range a.Shape {
			i := position(a.Shape, axis, k)
			if len(axes) == 0 || slices.Contains(axes, axis) {
				i = n - 1 - i
			}
			source = source*n + i
		}
		return a.Data[source]
	})
}

func roll[T mat.Element](t *trial) {
	a := anyOperand[T](t, t.shape(1))
	axis, named := t.axis(len(a.Shape))
	n := lengthOf(a.Shape, axis)
	shift := t.integer(t.below(600)-300, n)
	numbers[T]().expect(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return mat.Roll(dst, a.in, named, shift) },
		func(k int) T { return inLane(a.Plain, a.Shape, axis, k, modulo(position(a.Shape, axis, k)-shift%n, n)) })
}

func triangle[T mat.Element](call func(*mat.Dense[T], mat.Matrix[T], int) (*mat.Dense[T], error), keeps func(diagonal, k int) bool) func(*trial) {
	return func(t *trial) {
		a, edge := anyOperand[T](t, t.shape(2)), t.integer(kit.Pick(t.Case, t.below(5)-2, t.below(80)-40), 3)
		last := len(a.Shape) - 1
		t.faultIf(last < 1, mat.ErrShape)
		numbers[T]().expect(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in, edge) }, func(k int) (zero T) {
			if keeps(position(a.Shape, last, k)-position(a.Shape, last-1, k), edge) {
				return a.Data[k]
			}
			return zero
		})
	}
}

func addStridedViews[T mat.Element](ops table) {
	result := numbers[T]()
	// check also writes through the view, by an operation, to see that it lies where its elements do.
	check := func(t *trial, d, view *mat.Dense[T], err error, shape []int, p kit.Plain[T], source func(k int) int) {
		if !result.check(t, view, err, shape, func(k int) T { return p.Data[source(k)] }) {
			return
		}
		values, want := result.draw(t, shape), slices.Clone(p.Data)
		for k, v := range values.Data {
			want[source(k)] = v
		}
		mat.Must(mat.Copy(view, dense(t.Case, values)))
		result.check(t, d, nil, p.Shape, elementsOf(want))
	}
	places := func(shape []int) kit.Plain[int] { return kit.Tabulate(shape, func(k int) int { return k }) }
	ops.add("mat.Dense.SwapAxes", func(t *trial) {
		p, d := result.receiver(t, t.shape(1))
		i, first := t.axis(len(p.Shape))
		j, second := t.axis(len(p.Shape))
		shape := withLength(withLength(p.Shape, i, lengthOf(p.Shape, j)), j, lengthOf(p.Shape, i))
		view, err := d.SwapAxes(first, second)
		check(t, d, view, err, shape, p, func(k int) (source int) {
			for axis, n := range p.Shape {
				if axis == i || axis == j {
					axis = i + j - axis
				}
				source = source*n + position(shape, axis, k)
			}
			return source
		})
	})
	ops.add("mat.Dense.Pick", func(t *trial) {
		p, d := result.receiver(t, t.shape(1))
		axis, named := t.axis(len(p.Shape))
		n, all := lengthOf(p.Shape, axis), places(p.Shape)
		i, kept := t.integer(t.below(n), n), withLength(p.Shape, axis, 1)
		t.faultIf(i < 0 || i >= n, mat.ErrIndex)
		view, err := d.Pick(named, i)
		check(t, d, view, err, slices.Delete(slices.Clone(kept), axis, min(axis+1, len(kept))), p, func(k int) int { return inLane(all, kept, axis, k, i) })
	})
	ops.add("mat.Dense.Step", func(t *trial) {
		p, d := result.receiver(t, t.shape(1))
		axis, named := t.axis(len(p.Shape))
		n, all, shape := lengthOf(p.Shape, axis), places(p.Shape), p.Shape
		step := t.integer(1+t.below(4), n)
		if !t.faultIf(step < 1, mat.ErrArgument) {
			shape = withLength(shape, axis, n/step+min(n%step, 1))
		}
		view, err := d.Step(named, step)
		check(t, d, view, err, shape, p, func(k int) int { return inLane(all, shape, axis, k, step*position(shape, axis, k)) })
	})
	ops.add("mat.Dense.Diagonal", func(t *trial) {
		p, d := result.receiver(t, t.shape(2))
		last := max(len(p.Shape)-1, 1)
		t.faultIf(len(p.Shape) < 2, mat.ErrShape)
		rows, cols := lengthOf(p.Shape, last-1), lengthOf(p.Shape, last)
		n := min(rows, cols)
		view, err := d.Diagonal()
		check(t, d, view, err, append(slices.Clone(p.Shape[:last-1]), n), p, func(k int) int { return k/n*rows*cols + k%n*(cols+1) })
	})
}
