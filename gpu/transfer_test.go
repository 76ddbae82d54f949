package gpu_test

import (
	"fmt"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func numbered[T mat.Element](shape ...int) *mat.Dense[T] {
	return mat.Must(mat.Must(mat.Arange[T](layout.Len(shape))).Reshape(shape...))
}

func wantArray[T mat.Element](t *testing.T, a *gpu.Dense[T], want *mat.Dense[T]) {
	t.Helper()
	if !slices.Equal(a.Shape(), want.Shape()) {
		t.Errorf("got %v, want shape %v", a, want.Shape())
	}
	wantElements(t, a, want.Data()...)
}

func roundTrips[T mat.Element](t *testing.T) {
	d := openDevice(t)
	for _, shape := range [][]int{{}, {0}, {2, 0, 3}, {1}, {7}, {3, 5}, {2, 3, 171}} {
		host := numbered[T](shape...)
		a := mat.Must(gpu.Upload(d, host))
		wantArray(t, a, host)
		wantArray(t, mat.Must(a.Transpose()), mat.Must(host.Transpose()))
		const format = "%v %v %v %v %v"
		if got, want := fmt.Sprintf(format, a.DType(), a.Rank(), a.Len(), fmt.Sprint(a.Dims()), a.String()),
			fmt.Sprintf(format, host.DType(), host.Rank(), host.Len(), fmt.Sprint(host.Dims()), fmt.Sprintf("%s%v on gpu:0", host.DType(), shape)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		wantSuccess(t, a.Free()) // so that the zeros get used memory
		wantArray(t, mat.Must(gpu.Zeros[T](d, shape...)), mat.Must(mat.Zeros[T](shape...)))
	}
}

func TestRoundTrips(t *testing.T) {
	t.Run("float64", roundTrips[float64])
	t.Run("float32", roundTrips[float32])
	t.Run("float16", roundTrips[mat.Float16])
	t.Run("bfloat16", roundTrips[mat.BFloat16])
	t.Run("int32", roundTrips[int32])
	t.Run("int64", roundTrips[int64])
}

func TestUploadTakesGonumViews(t *testing.T) {
	d, whole := openDevice(t), gonum.NewDense(4, 5, numbered[float64](20).Data())
	for _, a := range []gonum.Matrix{
		whole, whole.T(), whole.Slice(1, 3, 1, 4), whole.Slice(1, 2, 1, 4), whole.Slice(0, 3, 2, 4).T(),
		whole.ColView(2), whole.RowView(1), gonum.NewSymDense(2, []float64{1, 2, -9, 3}), &gonum.Dense{},
		gonum.NewBandDense(3, 4, 0, 1, numbered[float64](6).Data()).T(),
	} {
		wantArray(t, mat.Must(gpu.Upload(d, a)), mat.Must(mat.Copy[float64](nil, a)))
	}
}

func TestTransfersKeepToViews(t *testing.T) {
	d, host := openDevice(t), numbered[int64](2, 3)
	a := mat.Must(gpu.Upload(d, host))
	wantSuccess(t, mat.Must(a.Slice(1, 1, 2)).Upload(mat.Must(mat.New([]int64{-1, -2}, 2, 1))))
	wantElements(t, a, 0, -1, 2, 3, -2, 5)

	into := mat.Must(host.Slice(1, 0, 2))
	if got := mat.Must(mat.Must(a.Slice(1, 1, 3)).Download(into)); got != into || !slices.Equal(host.Data(), []int64{-1, 2, 2, -2, 5, 5}) {
		t.Errorf("the host array is %v", host)
	}
	wantFailure(t, a.Upload(numbered[int64](3, 2)), mat.ErrShape, "src has shape [3 2]")
	wantFailure(t, failureOf(a.Download(numbered[int64](6))), mat.ErrShape, "dst has shape [6]")
	wantElements(t, a, 0, -1, 2, 3, -2, 5)
}

func TestUploadDoesNotKeepHostMemory(t *testing.T) {
	data := []int64{1, 2}
	a := uploadList(openDevice(t), data...)
	clear(data)
	wantElements(t, a, 1, 2)
}

func TestViewsFollowTheHost(t *testing.T) {
	host := numbered[int32](2, 3, 4)
	a := mat.Must(gpu.Upload(openDevice(t), host))
	turned, hostTurned := mat.Must(a.Transpose(2, 0, 1)), mat.Must(host.Transpose(2, 0, 1))
	wantArray(t, mat.Must(turned.Slice(0, 1, 3)), mat.Must(hostTurned.Slice(0, 1, 3)))
	wantArray(t, mat.Must(turned.Slice(1, 2, 2)), mat.Must(hostTurned.Slice(1, 2, 2)))
	wantArray(t, mat.Must(mat.Must(turned.Unsqueeze(1)).Squeeze()), hostTurned)
	for shape, isView := range map[[2]int]bool{{4, -1}: true, {-1, 4}: false} {
		reshaped := mat.Must(turned.Reshape(shape[:]...))
		wantArray(t, reshaped, mat.Must(hostTurned.Reshape(shape[:]...)))
		if shares := reshaped.Ptr() == a.Ptr(); shares != isView {
			t.Errorf("shape %v shares storage: %v", shape, shares)
		}
	}
	if item := mat.Must(turned.Item(3, 1, 2)); item != 23 || !slices.Equal(turned.Strides(), []int{1, 12, 4}) {
		t.Errorf("the item is %d, and the strides are %v", item, turned.Strides())
	}
	wantFailure(t, failureOf(a.Item(2, 0, 0)), mat.ErrIndex)
	wantFailure(t, failureOf(a.Item()), mat.ErrShape)
	wantFailure(t, failureOf(a.Reshape(5, -1)), mat.ErrShape)
	wantFailure(t, failureOf(a.Slice(0, 0, 3)), mat.ErrIndex)
	wantFailure(t, failureOf(a.Squeeze(0)), mat.ErrShape)
	wantFailure(t, failureOf(a.Transpose(0, 0, 1)), mat.ErrAxis)
	wantFailure(t, failureOf(a.Unsqueeze(4)), mat.ErrAxis)
	wantFailure(t, failureOf(gpu.Zeros[int32](a.Device(), -1)), mat.ErrShape)
	wantFailure(t, failureOf(gpu.Zeros[int32](a.Device(), 1<<30, 1<<30)), mat.ErrTooLarge)
}

func TestMasksKeepSpareBitsZero(t *testing.T) {
	d := openDevice(t)
	for _, n := range []int{0, 1, 7, 8, 9, 63, 64, 65, 200} {
		thirds := mat.Must(mask.FromFunc(nil, numbered[int64](n), func(v int64) bool { return v%3 == 0 }))
		for m, want := range map[*gpu.Mask]*mask.Dense{
			mat.Must(gpu.ZerosMask(d, n)):       mat.Must(mask.Zeros(n)),
			mat.Must(gpu.OnesMask(d, n)):        mat.Must(mask.Ones(n)),
			mat.Must(gpu.UploadMask(d, thirds)): thirds,
		} {
			viewed := mat.Must(mat.Must(mat.Must(m.Reshape(1, n)).Unsqueeze(0)).Squeeze(0, 1))
			if got := mat.Must(viewed.Download(mat.Must(mask.Ones(n)))); !slices.Equal(got.Words(), want.Words()) {
				t.Errorf("%v has the words %x, want %x", m, got.Words(), want.Words())
			}
		}
	}
}

func TestToSeesQueuedWork(t *testing.T) {
	d := openDevice(t)
	last := mat.Must(gpu.Open(len(mat.Must(gpu.Devices())) - 1))
	for _, target := range []*gpu.Device{d, openDevice(t), last} {
		a := mat.Must(gpu.Upload(d, numbered[int64](2, 2)))
		moved := mat.Must(mat.Must(mat.Must(gpu.Add(a, a, a)).Transpose()).To(target))
		marks := mat.Must(mat.Must(gpu.OnesMask(d, 70)).To(target))
		mat.Must(gpu.Zeros[int64](d, 4)) // reuses the packed copy's memory
		wantSuccess(t, d.Sync())
		wantElements(t, moved, 0, 4, 2, 6)
		if n := mat.Must(marks.Download(nil)).Count(); n != 70 || moved.Device() != target || marks.Device() != target {
			t.Errorf("got %v, and %v with %d marks, on %v", moved, marks, n, target)
		}
	}
	wantSuccess(t, last.Close())
	wantFailure(t, failureOf(uploadList(d, 1).To(last)), gpu.ErrFreed, "gpu.To")
}

func TestWrapBorrows(t *testing.T) {
	owner, d := uploadList(openDevice(t), 1, 2, 5), openDevice(t)
	tail := mat.Must(gpu.Wrap[int64](d, owner.Ptr()+8, 2))
	mat.Must(gpu.Neg(tail, tail))
	if m := mat.Must(mat.Must(gpu.WrapMask(d, owner.Ptr(), 2)).Download(nil)); !slices.Equal(m.Bools(), []bool{true, false}) {
		t.Errorf("the word 1 is the mask %v", m)
	}
	wantFailure(t, failureOf(gpu.Wrap[int64](d, 0, 1)), mat.ErrArgument, "ptr is 0")
	wantFailure(t, failureOf(gpu.Wrap[int64](d, owner.Ptr()+4, 1)), mat.ErrArgument, "multiple of 8")
	wantFailure(t, failureOf(gpu.WrapMask(d, owner.Ptr()+4, 1)), mat.ErrArgument, "multiple of 8")
	wantFailure(t, failureOf(gpu.Wrap[int64](d, owner.Ptr(), -1)), mat.ErrShape)
	wantSuccess(t, tail.Free())
	wantSuccess(t, d.Close())
	wantElements(t, owner, 1, -2, -5)
}

// drawdownDays is a chain of masks and scans, which frees all but its result.
func drawdownDays(t *testing.T, prices *gpu.Dense[float64]) *gpu.Dense[int64] {
	peak := mat.Must(gpu.CumMax(nil, prices, 0))
	below := mat.Must(gpu.Less(nil, prices, peak))
	atPeak := mat.Must(gpu.Not(nil, below))
	days := mat.Must(gpu.CumCount(nil, below, 0, gpu.Restart(atPeak)))
	if peak.Free() != nil || below.Free() != nil || atPeak.Free() != nil {
		t.Error("Free failed")
	}
	return days
}

// sawtooth returns prices whose day i is i%5 days below the peak.
func sawtooth(d *gpu.Device, n int) (prices *gpu.Dense[float64], days []int64) {
	data, days := make([]float64, n), make([]int64, n)
	for i := range data {
		data[i], days[i] = float64(i-2*(i%5)), int64(i%5)
	}
	return mat.Must(gpu.Upload(d, mat.Vector(data))), days
}

func TestChainNeitherTransfersNorWaits(t *testing.T) {
	prices, want := sawtooth(openDevice(t), 20000)
	var days *gpu.Dense[int64]
	if c := cudatest.During(t, func() { days = drawdownDays(t, prices) }); c.Uploads+c.Downloads+c.Waits != 0 || c.Launches < 4 {
		t.Errorf("the chain made %+v", c)
	}
	if c := cudatest.During(t, func() { wantElements(t, days, want...) }); c.Downloads != 1 {
		t.Errorf("the download made %+v", c)
	}
}

// cgo checks the whole of the object that a pointer leads into.
func TestTransfersTakeAnArrayBesidePointers(t *testing.T) {
	record := &struct {
		name    *string
		in, out [3]int64
	}{name: new(string), in: [3]int64{1, 2, 3}}
	a := mat.Must(gpu.Upload(openDevice(t), mat.Vector(record.in[:])))
	wantSuccess(t, failureOf(a.Download(mat.Vector(record.out[:]))))
	if record.out != record.in {
		t.Errorf("%v came back as %v", record.in, record.out)
	}
}
