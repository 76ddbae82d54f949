package conformance

import (
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func (k kind[E, D]) addViews(ops table, prefix string) {
	ops.add(prefix+"Reshape", k.reshape)
	ops.add(prefix+"Squeeze", k.squeeze)
	ops.add(prefix+"Unsqueeze", func(t *trial) {
		p, d := k.receiver(t, t.shape(0))
		axis, named := t.axis(len(p.Shape) + 1)
		got, err := d.Unsqueeze(named)
		k.check(t, got, err, slices.Insert(slices.Clone(p.Shape), axis, 1), elementsOf(p.Data))
	})
}

func (k kind[E, D]) reshape(t *trial) {
	p, d := k.receiver(t, t.shape(0))
	n := len(p.Data)
	asked := []int{n}
	for _, factor := range []int{2, 1, 3, 2} {
		if at := t.below(len(asked)); asked[at]%factor == 0 {
			asked = slices.Replace(asked, at, at+1, factor, asked[at]/factor)
		}
	}
	asked = t.lengths(t.near(asked))
	if t.OneIn(3) {
		asked = withLength(asked, t.below(len(asked)), -1)
	}
	shape := asked
	if unknown := slices.Index(asked, -1); unknown >= 0 {
		shape = withLength(asked, unknown, 1)
		if k.fits(t, shape) && !t.faultIf(kit.Len(shape) == 0, mat.ErrShape) {
			shape[unknown] = n / kit.Len(shape)
		}
	}
	t.faultIf(k.fits(t, shape) && kit.Len(shape) != n, mat.ErrShape)
	got, err := d.Reshape(asked...)
	k.check(t, got, err, shape, elementsOf(p.Data))
}

func (k kind[E, D]) squeeze(t *trial) {
	p, d := k.receiver(t, t.near(t.Shrunk(t.shape(0))))
	axes, named := t.axes(slices.DeleteFunc(t.Rand.Perm(len(p.Shape)), func(axis int) bool { return p.Shape[axis] != 1 || t.OneIn(2) }), len(p.Shape))
	var shape []int
	for axis, n := range p.Shape {
		if slices.Contains(axes, axis) || len(axes) == 0 && n == 1 {
			t.faultIf(n != 1, mat.ErrShape)
		} else {
			shape = append(shape, n)
		}
	}
	got, err := d.Squeeze(named...)
	k.check(t, got, err, shape, elementsOf(p.Data))
}

// transposition returns the axes to ask for, and what they make of p.
func transposition[E any](t *trial, p kit.Plain[E]) (named, shape []int, want func(k int) E) {
	rank := len(p.Shape)
	axes, named := t.axes(kit.Pick(t.Case, nil, t.Rand.Perm(rank), t.Rand.Perm(rank)), rank)
	if len(axes) == 0 || t.faultIf(len(axes) != rank, mat.ErrAxis) {
		axes = kit.Tabulate([]int{rank}, func(i int) int { return rank - 1 - i }).Data
	}
	shape = kit.Tabulate([]int{rank}, func(i int) int { return p.Shape[axes[i]] }).Data
	return named, shape, func(k int) E {
		source := 0
		for to, from := range axes {
			source += position(shape, to, k) * kit.Len(p.Shape[from+1:])
		}
		return p.Data[source]
	}
}

type bounds struct{ axis, start, end int }

// slicing returns the bounds to ask for, and what they make of p.
func slicing[E any](t *trial, p kit.Plain[E]) (b bounds, shape []int, want func(k int) E) {
	axis, named := t.axis(len(p.Shape))
	n := lengthOf(p.Shape, axis)
	end := t.integer(n-t.below(n), n)
	start := t.integer(t.below(end+1), end)
	shape = p.Shape
	if !t.faultIf(start < 0 || start > end || end > n, mat.ErrIndex) {
		shape = withLength(shape, axis, end-start)
	}
	return bounds{named, start, end}, shape, func(k int) E { return inLane(p, shape, axis, k, start+position(shape, axis, k)) }
}
