package gpu_test

import (
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
)

// BenchmarkWorkloads sets the bytes that each reads and writes, so its rate compares with DeviceCopy's.
func BenchmarkWorkloads(b *testing.B) {
	elements := 1 << 28
	if cudatest.OnStandin() {
		elements = 1 << 16 // its times mean nothing
	}
	for _, group := range workloadGroups {
		b.Run(group.name, func(b *testing.B) {
			d := openDevice(b)
			group.make(workshop{d, elements, func(w workload) {
				b.Run(w.name, func(b *testing.B) {
					w.repeat(b, d, 1) // loads the kernel and fills the pool
					b.SetBytes(int64(w.bytes * float64(w.elements)))
					b.ResetTimer()
					w.repeat(b, d, b.N)
				})
			}})
		})
	}
}

// repeat runs w so many times, and waits until the device is done.
func (w workload) repeat(t testing.TB, d *gpu.Device, times int) {
	for range times {
		wantSuccess(t, w.run())
	}
	wantSuccess(t, d.Sync())
}
