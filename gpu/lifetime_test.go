package gpu_test

import (
	"errors"
	"runtime"
	"sync"
	"testing"
	"time"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/mat"
)

func TestUseAfterFreeOrClose(t *testing.T) {
	d := openDevice(t)
	a, b, m := uploadList(d, 1, 2), uploadList(d, 3, 4), mat.Must(gpu.OnesMask(d, 2))
	wantSuccess(t, errors.Join(a.Free(), a.Free(), m.Free()))
	wantFailure(t, failureOf(gpu.Add(nil, b, a)), gpu.ErrFreed, "gpu.Add: b has been freed")
	wantFailure(t, failureOf(gpu.Add(a, b, b)), gpu.ErrFreed, "dst has been freed")
	wantFailure(t, failureOf(a.Reshape(-1)), gpu.ErrFreed)
	wantFailure(t, failureOf(m.Download(nil)), gpu.ErrFreed)

	wantSuccess(t, errors.Join(d.Close(), d.Close()))
	wantFailure(t, failureOf(b.Item(0)), gpu.ErrFreed, "gpu:0 is closed")
	wantFailure(t, failureOf(gpu.Zeros[int32](d, 1)), gpu.ErrFreed)
	wantFailure(t, d.Sync(), gpu.ErrFreed)
	if b.Ptr() != 0 || b.String() != "int64[2] on gpu:0 (freed)" || b.Free() != nil {
		t.Errorf("%v is at %#x", b, b.Ptr())
	}
}

func TestStorageLastsUntilEveryViewIsFreed(t *testing.T) {
	d := openDevice(t)
	parent := uploadList(d, 1, 2, 3)
	first, rest, address := mat.Must(parent.Slice(0, 0, 1)), mat.Must(parent.Slice(0, 1, 3)), parent.Ptr()
	wantSuccess(t, errors.Join(first.Free(), first.Free()))
	wantElements(t, parent, 1, 2, 3)
	wantSuccess(t, parent.Free())
	other := uploadList(d, 7, 8, 9)
	wantElements(t, rest, 2, 3)
	wantSuccess(t, rest.Free())
	if next := uploadList(d, 4, 5, 6); next.Ptr() != address {
		t.Errorf("the next array is at %#x, and not in the freed block at %#x", next.Ptr(), address)
	}
	wantElements(t, other, 7, 8, 9)
}

func TestCloseLeaksNothing(t *testing.T) {
	before := cudatest.Live(t)
	d := mat.Must(gpu.Open(0))
	prices, _ := sawtooth(d, 1000)
	days := drawdownDays(t, prices) // still queued
	if open := cudatest.Live(t); open.Blocks <= before.Blocks || open.Modules <= before.Modules {
		t.Errorf("the open device holds only %+v", open)
	}
	wantSuccess(t, d.Close())
	if after := cudatest.Live(t); after != before {
		t.Errorf("%+v is held, against %+v before", after, before)
	}
	runtime.KeepAlive(days)
}

func TestWarmLoopAllocatesAndLoadsNothing(t *testing.T) {
	prices, _ := sawtooth(openDevice(t), 20000)
	loop := func() {
		for range 3 {
			wantSuccess(t, drawdownDays(t, prices).Free())
		}
	}
	cold, warm := cudatest.During(t, loop), cudatest.During(t, loop)
	if cold.Allocations == 0 || cold.ModuleLoads == 0 || warm.Allocations != 0 || warm.ModuleLoads != 0 {
		t.Errorf("the cold loop made %+v, and the warm one %+v", cold, warm)
	}
}

func TestForgottenArraysAreReclaimed(t *testing.T) {
	d := openDevice(t)
	before := cudatest.Live(t)
	parent := uploadList(d, 1, 2)
	mat.Must(parent.Slice(0, 0, 1))
	wantSuccess(t, parent.Free())
	collectUntil(t, "a forgotten view keeps its block", func() bool {
		wantSuccess(t, d.Trim())
		return cudatest.Live(t).Blocks == before.Blocks
	})
	runtime.KeepAlive(parent)
}

func TestForgottenDeviceIsClosed(t *testing.T) {
	before := cudatest.Live(t)
	prices, want := sawtooth(mat.Must(gpu.Open(0)), 1000)
	runtime.GC()
	wantElements(t, drawdownDays(t, prices), want...) // an array keeps its device
	collectUntil(t, "a forgotten device is still open", func() bool { return cudatest.Live(t) == before })
}

func collectUntil(t *testing.T, complaint string, done func() bool) {
	for patience := 10000; !done(); patience-- {
		if patience == 0 {
			t.Fatal(complaint)
		}
		runtime.GC()
		time.Sleep(time.Millisecond) // cleanups run on a goroutine of their own
	}
}

// A brokenMatrix panics when it is read.
type brokenMatrix struct{ gonum.Matrix }

func (brokenMatrix) At(int, int) float64 { panic("broken") }

func TestPanicInAMatrixReachesTheCaller(t *testing.T) {
	broken := brokenMatrix{gonum.NewDense(2, 2, nil)}
	for name, upload := range map[string]func(*gpu.Device) error{
		"new":    func(d *gpu.Device) error { return failureOf(gpu.Upload[float64](d, broken)) },
		"refill": func(d *gpu.Device) error { return mat.Must(gpu.Zeros[float64](d, 2, 2)).Upload(broken) },
	} {
		t.Run(name, func(t *testing.T) {
			d := openDevice(t)
			defer func() {
				if got := recover(); got != "broken" {
					t.Errorf("recovered %v", got)
				}
			}()
			defer func() { wantSuccess(t, d.Close()) }()
			t.Error("Upload returned", upload(d))
		})
	}
}

func TestGoroutinesShareADevice(t *testing.T) {
	d := openDevice(t)
	shared, sharedDays := sawtooth(d, 3000)
	var all sync.WaitGroup
	for i := range 16 {
		all.Go(func() {
			for range 3 {
				own, days := sawtooth(d, 2900+10*i) // near enough to trade blocks
				wantElements(t, drawdownDays(t, own), days...)
				wantElements(t, drawdownDays(t, shared), sharedDays...)
				if err := errors.Join(own.Free(), d.Trim()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
}

func TestFreeAndCloseMayRaceWithCalls(t *testing.T) {
	for _, closes := range []bool{false, true} {
		d := openDevice(t)
		a := uploadList(d, 1, 2, 3)
		var started, all sync.WaitGroup
		for range 8 {
			started.Add(1)
			all.Go(func() {
				started.Done()
				for {
					last, err := lastSum(a)
					if err != nil || last != 6 {
						wantFailure(t, err, gpu.ErrFreed)
						return
					}
				}
			})
		}
		started.Wait()
		if closes {
			wantSuccess(t, d.Close())
		}
		wantSuccess(t, a.Free())
		all.Wait()
	}
}

func lastSum(a *gpu.Dense[int64]) (int64, error) {
	sums, err := gpu.CumSum(nil, a, 0)
	if err != nil {
		return 0, err
	}
	return sums.Item(a.Len() - 1)
}
