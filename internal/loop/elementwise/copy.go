package elementwise

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/tile"
)

// Copy broadcasts src to dst, which it may overlap, and casts it to dst's kind.
func Copy(dst, src *array.View) {
	if dst.Kind != src.Kind {
		Map(cast.To(dst.Kind, src.Kind), dst, src)
		return
	}
	copyAlike(dst, src)
}

// copyAlike is Copy within one kind. It is apart, so that a program which only clones links no Map.
func copyAlike(dst, src *array.View) {
	n := dst.Len()
	if n == 0 {
		return
	}
	isDst := DetachUnlessSame(src, dst)
	if isDst {
		return
	}
	p := loop.PolicyFor(dst, false)
	if dst.Kind != elem.Bit && src.Len() == n && dst.IsContiguous() && src.IsFlat() &&
		!p.IsNonTemporal() && p.Workers(2*int64(dst.Kind.Bytes(n))) == 1 {
		copy(dst.Data[:dst.Kind.Bytes(n)], src.Data)
		return
	}
	c := calls.Get()
	c.PrepareCopy(p, dst, src)
	c.Run(&c.scratch, dst, src)
	calls.Put(c)
}

// PrepareCopy is Prepare for a copy between operands of one kind, which are apart.
func (l *Loop) PrepareCopy(p loop.Policy, dst, src *array.View) {
	l.kernel, l.operands = kernel.Map{Signature: kernel.SignatureOf(dst.Kind, dst.Kind, dst.Kind)}, 2
	l.traverse, l.division = (*Loop).copy, p.Divide(dst.Len(), 2*dst.Kind.Bits())
	capacity := 4 * tile.Staged
	if dst.Kind == elem.Bit {
		capacity = tile.Direct
	}
	g := l.grid.Plan(dst.Shape, orderOf(dst), capacity, &dst.Layout, &src.Layout)
	l.nonTemporal = p.IsNonTemporal() && dst.Kind != elem.Bit && g.Cols().Stride[0] == 1
}

func (l *Loop) copy(s *Scratch, lo, hi int) {
	out, in, isStaged := &s.stages[0], &s.stages[1], l.nonTemporal || l.grid.IsFlattened()
	for t := range l.grid.Tiles(lo, hi) {
		if isStaged {
			out.Write(t.Rect(0), in.Read(t.Rect(1)))
		} else {
			src := in.Source(t.Rect(1))
			src.CopyTo(l.kernel.Out, out.Plane(t.Rect(0)), t.Rows, t.Cols)
		}
	}
}

// Fill sets every element of dst to n.
func Fill(dst *array.View, n elem.Number) {
	value := array.Scalar(dst.Kind, n)
	copyAlike(dst, &value)
}

// Clone returns a row-major copy of v.
func Clone(v *array.View) array.View {
	clone := array.New(v.Kind, v.Shape)
	copyAlike(&clone, v)
	return clone
}

// Reshaped returns v's elements in a shape of the same size, as a copy if no strides can do that.
func Reshaped(v *array.View, shape []int) array.View {
	if slices.Equal(v.Shape, shape) {
		return *v
	}
	l, isView := v.As(shape)
	if !isView {
		clone := Clone(v)
		return clone.With(l, 0)
	}
	return v.With(l, 0)
}

// Detach moves v to storage of its own if writing dst could change it.
func Detach(v, dst *array.View) {
	if v.Overlaps(dst) {
		separate(v)
	}
}

// DetachUnlessSame is Detach for loops that read each element before they
// write the one in its place. It reports whether the loop runs in place.
func DetachUnlessSame(v, dst *array.View) (inPlace bool) {
	if !v.Overlaps(dst) {
		return false
	}
	if v.Is(dst) && v.Len() == dst.Len() {
		return true
	}
	separate(v)
	return false
}

func separate(v *array.View) {
	if v.Bands != nil {
		v.Bands = v.Bands.Clone()
	} else {
		*v = Clone(v)
	}
}
