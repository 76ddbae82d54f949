package gpu_test

import (
	"math/rand/v2"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/mat"
)

const mebibyte = 1 << 20

func openSmallDevice(t *testing.T, bytes int64) *gpu.Device {
	cudatest.LimitMemory(t, bytes)
	return openDevice(t)
}

func TestFullDeviceIsTidiedBeforeItFails(t *testing.T) {
	const words = 1 << 17
	d := openSmallDevice(t, 8*words)
	for _, n := range []int{words, words / 2, words} {
		wantSuccess(t, mat.Must(gpu.Zeros[int64](d, n)).Free()) // the pool must be emptied
	}
	for range 5 {
		wantSuccess(t, failureOf(gpu.Zeros[int64](d, words))) // the garbage must be collected
	}
	kept := mat.Must(gpu.Zeros[int64](d, words))
	wantFailure(t, failureOf(gpu.Neg(nil, kept)), gpu.ErrOutOfMemory, "gpu.Neg: allocating 1048576 bytes", "CUDA_ERROR_OUT_OF_MEMORY")
	wantSuccess(t, kept.Free())
	cudatest.LimitMemory(t, 1<<30)
	cudatest.RefuseAllocation(t, 1) // one refusal is tried again
	a := uploadList(d, 1, 2)
	cudatest.RefuseAllocation(t, 1) // and so is that of a module
	wantElements(t, mat.Must(gpu.Neg(a, a)), -1, -2)
}

func TestGoroutinesThatFitNeverRunOut(t *testing.T) {
	shared := openSmallDevice(t, 16*mebibyte)
	for name, handle := range map[string]func() *gpu.Device{
		"one handle":    func() *gpu.Device { return shared },
		"a handle each": func() *gpu.Device { return openDevice(t) },
	} {
		var all sync.WaitGroup
		for i := range uint64(4) {
			d, random := handle(), rand.New(rand.NewPCG(i, 0))
			all.Go(func() {
				for range unlessShort(500, 100) {
					// Sizes that are far apart fill the pool with blocks that suit nobody.
					a, err := gpu.Zeros[int32](d, (1+random.IntN(3*mebibyte/4))>>random.IntN(3)+1)
					if err != nil || a.Free() != nil {
						t.Errorf("%s: %v", name, err)
						return
					}
				}
			})
		}
		all.Wait()
	}
}

func TestPoolAndGarbageNeverSpill(t *testing.T) {
	d := openSmallDevice(t, 16*mebibyte)
	cudatest.Spill(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, frees := range []bool{true, false} {
		for n := mebibyte / 4; n < mebibyte; n += mebibyte / 32 {
			a := mat.Must(gpu.Zeros[int32](d, n))
			if held := cudatest.Live(t).Bytes; held > 16*mebibyte {
				t.Fatalf("%d bytes are held for an array of %d", held, 4*n)
			}
			if frees {
				wantSuccess(t, a.Free())
			}
		}
	}
}

func TestGoroutinesGoOnDuringSlowDriverCalls(t *testing.T) {
	d := openDevice(t)
	a := uploadList(d, 1, 2)
	work := func() {
		sum := mat.Must(gpu.Add(nil, a, a))
		wantElements(t, sum, 2, 4)
		wantSuccess(t, sum.Free())
	}
	work()
	wantNoError := func(err error) {
		if err != nil {
			t.Error(err)
		}
	}
	cudatest.Hold(t, cudatest.Free, func() { wantNoError(d.Trim()) }, work)
	cudatest.Hold(t, cudatest.ModuleLoad, func() { wantNoError(failureOf(gpu.Neg(nil, a))) }, work)
}

func TestHandlesShareModules(t *testing.T) {
	first, second := openDevice(t), openDevice(t)
	negate := func(d *gpu.Device) { wantElements(t, mat.Must(gpu.Neg(nil, uploadList(d, 1))), -1) }
	negate(first)
	counts := cudatest.During(t, func() {
		negate(second)
		wantSuccess(t, first.Close())
		negate(second)
	})
	if counts.ModuleLoads != 0 {
		t.Errorf("the second handle loaded %d modules", counts.ModuleLoads)
	}
}
