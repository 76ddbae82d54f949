package gpu_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func TestRearrangementsEqualTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, rearrangements[float64, int64], rearrangements[float32, int32], rearrangements[mat.Float16, int64])
}

func rearrangements[T mat.Element, I mat.Int](r *rig) {
	type (
		onHost   = *mat.Dense[T]
		onDevice = *gpu.Dense[T]
	)
	for _, shape := range [][]int{{1, 1}, {37, 64}, {3, 5, 33}, {2, 1000}} {
		for p := range placements {
			for axis, n := range shape {
				a := twinsOf[T](r, wholeNumbers(1, 2000), p, shape...)
				// try writes into a dst of any placement, or over a itself.
				try := func(name string, host func(dst onHost) (onHost, error), device func(dst onDevice) (onDevice, error)) {
					dst := twinsOf[T](r, always(7), r.anyPlacement(), mat.Must(host(nil)).Shape()...)
					if slices.Equal(dst.host.Shape(), shape) && r.IntN(3) == 0 {
						dst = a
					}
					mat.Must(host(dst.host))
					mat.Must(device(dst.device))
					dst.agree(r, fmt.Sprint(name, " of ", shape, " on axis ", axis))
				}
				before, after, mode, k := r.IntN(3*n), r.IntN(4), mat.PadMode(r.IntN(3)), r.IntN(9)-4
				try("Pad", func(dst onHost) (onHost, error) { return mat.Pad(dst, a.host, axis, before, after, mode) },
					func(dst onDevice) (onDevice, error) { return gpu.Pad(dst, a.device, axis, before, after, mode) })
				try("PadScalar", func(dst onHost) (onHost, error) { return mat.PadScalar(dst, a.host, axis, after, before, -3) },
					func(dst onDevice) (onDevice, error) { return gpu.PadScalar(dst, a.device, axis, after, before, -3) })
				axes := []int{axis}[:r.IntN(2)]
				try("Flip", func(dst onHost) (onHost, error) { return mat.Flip(dst, a.host, axes...) },
					func(dst onDevice) (onDevice, error) { return gpu.Flip(dst, a.device, axes...) })
				try("Roll", func(dst onHost) (onHost, error) { return mat.Roll(dst, a.host, axis, k) },
					func(dst onDevice) (onDevice, error) { return gpu.Roll(dst, a.device, axis, k) })

				indices := twinsOf[I](r, wholeNumbers(0, n-1), r.anyPlacement(), []int{2, 3}[:r.IntN(3)]...)
				try("Take", func(dst onHost) (onHost, error) { return mat.Take(dst, a.host, axis, indices.host) },
					func(dst onDevice) (onDevice, error) { return gpu.Take(dst, a.device, axis, indices.device) })
				picked := slices.Clone(shape)
				picked[axis] = 1 + r.IntN(2*n)
				values := twinsOf[T](r, wholeNumbers(-2000, -1), r.anyPlacement(), picked[r.IntN(2):]...)
				picked[(axis+1)%len(shape)] = []int{1, shape[(axis+1)%len(shape)]}[r.IntN(2)]
				indices = twinsOf[I](r, wholeNumbers(0, n-1), r.anyPlacement(), picked...)
				try("PutAlong", func(dst onHost) (onHost, error) { return mat.PutAlong(dst, a.host, axis, indices.host, values.host) },
					func(dst onDevice) (onDevice, error) {
						return gpu.PutAlong(dst, a.device, axis, indices.device, values.device)
					})

				try("Triu", func(dst onHost) (onHost, error) { return mat.Triu(dst, a.host, k) },
					func(dst onDevice) (onDevice, error) { return gpu.Triu(dst, a.device, k) })
				try("Tril", func(dst onHost) (onHost, error) { return mat.Tril(dst, a.host, k+2) },
					func(dst onDevice) (onDevice, error) { return gpu.Tril(dst, a.device, k+2) })
			}
		}
	}
}

func TestLinspaceAndEyeEqualTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, linspaceAndEye[float64], linspaceAndEye[float32], linspaceAndEye[mat.Float16], linspaceAndEye[mat.BFloat16])
}

func linspaceAndEye[T mat.Float](r *rig) {
	for _, n := range []int{0, 1, 2, 77} {
		for _, ends := range [][2]float64{{0.1, -7}, {-math.MaxFloat64, math.MaxFloat64}} {
			wantSameArray(r, "Linspace", mat.Must(gpu.Linspace[T](r.device, ends[0], ends[1], n)), mat.Must(mat.Linspace[T](ends[0], ends[1], n)))
		}
		wantSameArray(r, "Eye", mat.Must(gpu.Eye[T](r.device, n)), mat.Must(mat.Eye[T](n)))
	}
}

func TestJoinEqualsTheHosts(t *testing.T) {
	r := newRig(t)
	for _, shape := range [][]int{{1000}, {70, 1}, {3, 130}, {4, 0, 5}, {5, 7, 3}} {
		for axis := range shape {
			other := slices.Clone(shape)
			other[axis] = 1
			a, b := r.marks(2, shape...), r.marks(2, other...)
			want := mat.Must(mask.Join(nil, axis, a.host, b.host, a.host))
			wantSameMask(r, fmt.Sprint(shape, axis), mat.Must(gpu.Join(r.marks(1, want.Shape()...).device, axis, a.device, b.device, a.device)), want)
			wantSameMask(r, "in place", mat.Must(gpu.Join(a.device, axis, a.device)), a.host)
		}
	}
}

func TestBadRearrangementsLeaveDstAlone(t *testing.T) {
	r := newRig(t)
	a, outside := twinsOf[int32](r, nil, dense, 3), twinsOf[int64](r, always(3), dense, 3).device
	d := a.device
	for i, c := range []struct{ got, want error }{
		{failureOf(gpu.Pad(d, d, 0, -1, 1, mat.PadEdge)), mat.ErrArgument},
		{failureOf(gpu.Pad(d, d, 0, 0, 0, 3)), mat.ErrArgument},
		{failureOf(gpu.PadScalar(d, d, 0, 0, 0, 0.5)), mat.ErrRange},
		{failureOf(gpu.Flip(d, d, 0, -1)), mat.ErrAxis},
		{failureOf(gpu.Roll(d, d, 1, 1)), mat.ErrAxis},
		{failureOf(gpu.Triu(d, d, 0)), mat.ErrShape},
		{failureOf(gpu.Take(d, d, 0, outside)), mat.ErrIndex},
		{failureOf(gpu.PutAlong(d, d, 0, outside, d)), mat.ErrIndex},
		{failureOf(gpu.PutAlong(d, d, 0, outside, nil)), mat.ErrArgument},
		{failureOf(gpu.Join(nil, 0)), mat.ErrArgument},
		{failureOf(gpu.Eye[int32](r.device, -1)), mat.ErrShape},
		{failureOf(gpu.Linspace[float32](nil, 0, 1, 2)), mat.ErrArgument},
		{failureOf(d.Step(0, 0)), mat.ErrArgument},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("call %d gave %v, want %v", i, c.got, c.want)
		}
	}
	a.agree(r, "dst")
}

func rearrangementWorkloads(w workshop) {
	dst, a := mat.Must(zeros[float32](w).Reshape(-1, 1024)), mat.Must(moderate[float32](w).Reshape(-1, 1024))
	inner, indices := mat.Must(a.Slice(1, 16, 1008)), mat.Must(gpu.Arange[int32](w.device, 1024))
	m, halves := mat.Must(gpu.LessScalar(nil, a, 0)), mat.Must(gpu.LessScalar(nil, mat.Must(a.Slice(1, 0, 512)), 0))
	w.add("Flip", 8, plain, func() error { return failureOf(gpu.Flip(dst, a, 1)) })
	w.add("Roll", 8, plain, func() error { return failureOf(gpu.Roll(dst, a, 1, 64)) })
	w.add("Pad", 8, plain, func() error { return failureOf(gpu.Pad(dst, inner, 1, 16, 16, mat.PadReflect)) })
	w.add("Triu", 8, plain, func() error { return failureOf(gpu.Triu(dst, a, -2048)) })
	w.add("PutAlong", 8+3*8, elaborate, func() error { return failureOf(gpu.PutAlong(dst, dst, 1, mat.Must(indices.Unsqueeze(0)), a)) })
	w.add("Join", 2*maskBytes, elaborate, func() error { return failureOf(gpu.Join(m, 1, halves, halves)) })
}

func specialWorkloads(w workshop) {
	type array = *gpu.Dense[float32]
	dst, a := zeros[float32](w), mat.Must(gpu.DivScalar(nil, moderate[float32](w), 4))
	positive := mat.Must(gpu.Abs(nil, a))
	for _, f := range []struct {
		name string
		op   func(dst, a array) (array, error)
	}{
		{"Log1p", gpu.Log1p[float32]}, {"Log2", gpu.Log2[float32]}, {"Log10", gpu.Log10[float32]}, {"Expm1", gpu.Expm1[float32]},
		{"Asin", gpu.Asin[float32]}, {"Acos", gpu.Acos[float32]}, {"Atan", gpu.Atan[float32]},
	} {
		w.add(f.name, 8, elaborate, func() error { return failureOf(f.op(dst, positive)) })
	}
	wider := moderate[float32](w) // these have another path from 1 on
	w.add("Sinh", 8, elaborate, func() error { return failureOf(gpu.Sinh(dst, wider)) })
	w.add("Cosh", 8, elaborate, func() error { return failureOf(gpu.Cosh(dst, wider)) })
	w.add("Erf", 8, elaborate, func() error { return failureOf(gpu.Erf(dst, wider)) })
	w.add("Atan2", 12, elaborate, func() error { return failureOf(gpu.Atan2(dst, positive, a)) })
	w.add("Sign", 8, plain, func() error { return failureOf(gpu.Sign(dst, a)) })
	w.add("FillNaN", 8, plain, func() error { return failureOf(gpu.FillNaN(dst, a, 0)) })
	w.add("NaNMaximum", 12, plain, func() error { return failureOf(gpu.NaNMaximum(dst, positive, a)) })
}
