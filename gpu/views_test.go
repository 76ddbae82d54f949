package gpu_test

import (
	"fmt"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func TestArrayMethodsEqualTheHosts(t *testing.T) {
	r := newRig(t)
	for p := range placements {
		a := twinsOf[int32](r, nil, p, 4, 1, 6)
		d, h := a.device, a.host
		wantSameArray(r, "Clone", mat.Must(d.Clone()), h.Clone())
		wantSameArray(r, "Reshape", mat.Must(d.Reshape(3, -1)), mat.Must(h.Reshape(3, -1)))
		wantSameArray(r, "Transpose", mat.Must(d.Transpose(2, 0, 1)), mat.Must(h.Transpose(2, 0, 1)))
		wantSameArray(r, "Slice", mat.Must(d.Slice(-1, 2, 5)), mat.Must(h.Slice(-1, 2, 5)))
		wantSameArray(r, "Squeeze", mat.Must(d.Squeeze()), mat.Must(h.Squeeze()))
		wantSameArray(r, "Unsqueeze", mat.Must(d.Unsqueeze(-1)), mat.Must(h.Unsqueeze(-1)))
		wantSameArray(r, "SwapAxes", mat.Must(d.SwapAxes(0, -1)), mat.Must(h.SwapAxes(0, -1)))
		wantSameArray(r, "Pick", mat.Must(d.Pick(2, 3)), mat.Must(h.Pick(2, 3)))
		wantSameArray(r, "Step", mat.Must(d.Step(2, 4)), mat.Must(h.Step(2, 4)))
		wantSameArray(r, "Diagonal", mat.Must(mat.Must(d.Squeeze()).Diagonal()), mat.Must(mat.Must(h.Squeeze()).Diagonal()))
		got := fmt.Sprint(d.Shape(), d.Rank(), d.Len(), fmt.Sprint(d.Dims()), d.DType(), mat.Must(d.Item(3, 0, 2)))
		if want := fmt.Sprint(h.Shape(), h.Rank(), h.Len(), fmt.Sprint(h.Dims()), h.DType(), mat.Must(h.Item(3, 0, 2))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMaskMethodsEqualTheHosts(t *testing.T) {
	r := newRig(t)
	m := r.marks(2, 2, 1, 45)
	d, h := m.device, m.host
	wantSameMask(r, "Clone", mat.Must(d.Clone()), h.Clone())
	wantSameMask(r, "Reshape", mat.Must(d.Reshape(3, -1)), mat.Must(h.Reshape(3, -1)))
	wantSameMask(r, "Squeeze", mat.Must(d.Squeeze()), mat.Must(h.Squeeze()))
	wantSameMask(r, "Unsqueeze", mat.Must(d.Unsqueeze(-1)), mat.Must(h.Unsqueeze(-1)))
	for j := range 45 {
		got := fmt.Sprint(d.Shape(), d.Rank(), d.Len(), fmt.Sprint(d.Dims()), mat.Must(d.Item(1, 0, j)))
		if want := fmt.Sprint(h.Shape(), h.Rank(), h.Len(), fmt.Sprint(h.Dims()), mat.Must(h.Item(1, 0, j))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	wantFailure(t, failureOf(d.Item(1, 0, -99)), mat.ErrIndex)
}

func TestConstructorsEqualTheHosts(t *testing.T) {
	r := newRig(t)
	wantSameArray(r, "float Zeros", mat.Must(gpu.Zeros[float32](r.device, 3, 70)), mat.Must(mat.Zeros[float32](3, 70)))
	wantSameArray(r, "Zeros", mat.Must(gpu.Zeros[int32](r.device, 3, 70)), mat.Must(intmat.Zeros[int32](3, 70)))
	wantSameArray(r, "Full", mat.Must(gpu.Full[int64](r.device, -7, 3, 70)), mat.Must(intmat.Full[int64](-7, 3, 70)))
	wantSameArray(r, "Arange", mat.Must(gpu.Arange[int32](r.device, 1025)), mat.Must(intmat.Arange[int32](1025)))
	wantSameMask(r, "ZerosMask", mat.Must(gpu.ZerosMask(r.device, 3, 70)), mat.Must(mask.Zeros(3, 70)))
	wantSameMask(r, "OnesMask", mat.Must(gpu.OnesMask(r.device, 3, 70)), mat.Must(mask.Ones(3, 70)))
}
