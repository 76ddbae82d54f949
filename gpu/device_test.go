package gpu_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/mat"
)

// wantFailure checks that err wraps sentinel and has each of the phrases.
func wantFailure(t *testing.T, err, sentinel error, phrases ...string) {
	t.Helper()
	if !errors.Is(err, sentinel) {
		t.Errorf("got error %v, want %v", err, sentinel)
		return
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("error %q lacks %q", err, phrase)
		}
	}
}

func wantSuccess(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failureOf[R any](_ R, err error) error { return err }

func wantElements[T mat.Element](t *testing.T, a *gpu.Dense[T], want ...T) {
	t.Helper()
	if got, err := a.Download(nil); err != nil || !slices.Equal(got.Data(), want) {
		t.Errorf("%v holds %v with error %v, want %v", a, got.Data(), err, want)
	}
}

func uploadList(d *gpu.Device, data ...int64) *gpu.Dense[int64] {
	return mat.Must(gpu.Upload(d, mat.Vector(data)))
}

func TestDevicesAndOpen(t *testing.T) {
	d, all := openDevice(t), mat.Must(gpu.Devices())
	if info := d.Info(); info != all[0] || info.Name == "" || info.Memory == 0 || info.Major < 7 {
		t.Errorf("opened %+v of %+v", info, all)
	}
	if cudatest.OnStandin() && (len(all) != 2 || all[1].Ordinal != 1 || !strings.Contains(all[1].Name, "stand-in")) {
		t.Errorf("the stand-in has the devices %+v", all)
	}
	wantFailure(t, failureOf(gpu.Open(len(all))), gpu.ErrUnavailable, "gpu.Open: there is no device")
	wantFailure(t, failureOf(gpu.Open(-1)), mat.ErrArgument)
}

func TestOldDriverIsUnavailable(t *testing.T) {
	cudatest.SetVersion(t, 12000)
	wantFailure(t, failureOf(gpu.Open(0)), gpu.ErrUnavailable, "the driver is for CUDA 12.0, and the kernels need 12.1")
}

func TestNilAndZeroValues(t *testing.T) {
	d := openDevice(t)
	for _, none := range []*gpu.Device{nil, {}} {
		wantFailure(t, none.Sync(), mat.ErrArgument)
		wantFailure(t, none.Trim(), mat.ErrArgument)
		wantFailure(t, failureOf(gpu.Zeros[int32](none, 2)), mat.ErrArgument, "gpu.Zeros")
		wantFailure(t, failureOf(gpu.OnesMask(none, 2)), mat.ErrArgument)
		wantFailure(t, failureOf(gpu.Wrap[int32](none, 256, 2)), mat.ErrArgument)
		wantFailure(t, failureOf(gpu.Upload(none, mat.Scalar(1.0))), mat.ErrArgument)
		wantFailure(t, failureOf(uploadList(d, 1).To(none)), mat.ErrArgument)
		if none.Close() != nil || none.Info() != (gpu.Info{}) {
			t.Errorf("%v has something to close or describe", none)
		}
	}
	for _, a := range []*gpu.Dense[float32]{nil, {}} {
		wantFailure(t, failureOf(a.Download(nil)), mat.ErrArgument)
		wantFailure(t, failureOf(a.Item()), mat.ErrArgument)
		wantFailure(t, failureOf(a.Reshape(-1)), mat.ErrArgument)
		wantFailure(t, failureOf(a.Slice(0, 0, 0)), mat.ErrArgument)
		wantFailure(t, failureOf(a.To(d)), mat.ErrArgument)
		wantFailure(t, a.Upload(mat.Scalar[float32](1)), mat.ErrArgument)
		if a.Free() != nil || a.Ptr() != 0 || a.Device() != nil || a.String() != "float32[0 0] on no device" {
			t.Errorf("%v is not empty", a)
		}
	}
	for _, m := range []*gpu.Mask{nil, {}} {
		wantFailure(t, failureOf(m.Download(nil)), mat.ErrArgument)
		wantFailure(t, failureOf(m.Unsqueeze(0)), mat.ErrArgument)
		if m.Free() != nil || m.Len() != 0 {
			t.Errorf("%v is not empty", m)
		}
	}
	wantFailure(t, failureOf(gpu.Upload[float64](d, nil)), mat.ErrArgument, "a is nil")
	wantFailure(t, failureOf(gpu.UploadMask(d, nil)), mat.ErrArgument, "m is nil")
}

func TestMixedHandlesAreRefused(t *testing.T) {
	a, b := uploadList(openDevice(t), 1, 2), uploadList(openDevice(t), 3, 4)
	wantFailure(t, failureOf(gpu.Add(nil, a, b)), gpu.ErrDevice, "gpu.Add", "another Device")
	wantFailure(t, failureOf(gpu.CumSum(b, a, 0)), gpu.ErrDevice, "dst is on another Device")
	wantElements(t, b, 3, 4)
}

func TestRefusedLaunchLeavesDeviceUsable(t *testing.T) {
	d := openDevice(t)
	a, before := uploadList(d, 1, 2, 3), cudatest.Live(t)
	cudatest.RefuseLaunch(t, 1)
	sum, err := gpu.Add(nil, a, a)
	wantFailure(t, err, gpu.ErrDevice, "gpu.Add", "cuLaunchKernel", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES (too many resources")
	wantSuccess(t, d.Trim())
	if after := cudatest.Live(t); sum != nil || after.Blocks != before.Blocks {
		t.Errorf("the failed call left %v and %d blocks", sum, after.Blocks-before.Blocks)
	}
	wantElements(t, mat.Must(gpu.Add(nil, a, a)), 2, 4, 6)
}

func TestFaultSurfacesLaterAndLasts(t *testing.T) {
	before := cudatest.Live(t)
	cudatest.Apart(t, func() {
		d := mat.Must(gpu.Open(0))
		a, dst := uploadList(d, 1, 2), mat.Vector([]int64{7, 7})
		cudatest.FaultLaunch(t, 1)
		sum := mat.Must(gpu.Add(nil, a, a))
		wantFailure(t, failureOf(sum.Download(dst)), gpu.ErrDevice, "gpu.Download", "CUDA_ERROR_LAUNCH_FAILED")
		wantFailure(t, d.Sync(), gpu.ErrDevice)
		wantFailure(t, d.Close(), gpu.ErrDevice, "gpu.Close")
		if after := cudatest.Live(t); after != before || !slices.Equal(dst.Data(), []int64{7, 7}) {
			t.Errorf("dst is %v, and %+v is held, against %+v before", dst, after, before)
		}
		wantFailure(t, failureOf(gpu.Open(0)), gpu.ErrUnavailable, "CUDA_ERROR_LAUNCH_FAILED")
	})
}
