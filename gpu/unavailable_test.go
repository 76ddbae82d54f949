//go:build !cuda

package gpu_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/cuda/standin"
)

// Under the tag cuda a program without a driver or a card does not start.
func TestUnavailableGivesTheReason(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs LD_LIBRARY_PATH")
	}
	for _, c := range []struct {
		name, reason string
		install      func(t *testing.T, path string) error
	}{
		{"no driver", "cannot load the CUDA driver libcuda.so.1", func(_ *testing.T, path string) error {
			return os.WriteFile(path, nil, 0o644) // hides the system's, if there is one
		}},
		{"no card", "cuInit: CUDA_ERROR_NO_DEVICE (no CUDA-capable device is detected)", func(t *testing.T, path string) error {
			library, err := standin.Build()
			if errors.Is(err, standin.ErrCannotBuild) {
				t.Skip(err)
			}
			wantSuccess(t, err)
			return os.Symlink(library, path)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			wantSuccess(t, c.install(t, filepath.Join(dir, standin.Library)))
			cudatest.Apart(t, func() {
				wantFailure(t, failureOf(gpu.Open(0)), gpu.ErrUnavailable, "gpu.Open", c.reason)
				wantFailure(t, failureOf(gpu.Devices()), gpu.ErrUnavailable, "gpu.Devices", c.reason)
			}, cudatest.KeepDriver, "LD_LIBRARY_PATH="+dir, "CUDA_VISIBLE_DEVICES=")
		})
	}
}
