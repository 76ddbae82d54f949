package gpu_test

import (
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
)

func TestMain(m *testing.M) { cudatest.Main(m) }

// openDevice returns a new handle on device 0, which is closed when the test ends.
func openDevice(t testing.TB) *gpu.Device {
	t.Helper()
	cudatest.Need(t)
	d, err := gpu.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}
