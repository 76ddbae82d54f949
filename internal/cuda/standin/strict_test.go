package standin_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/internal/cuda"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/mem"
)

// A bench is a context and n zeros for the kernels of planted.cu.
type bench struct {
	*cuda.Context
	t   *testing.T
	out uint64
	n   int
}

func newBench(t *testing.T, n int) bench {
	t.Helper()
	cudatest.NeedStandin(t)
	c, err := cuda.Open(0)
	check(t, err)
	out, err := c.Alloc(8 * n)
	check(t, err)
	check(t, c.Set(out, 0, 8*n))
	t.Cleanup(func() { _, _, _ = c.Sync(), c.Free(out), c.Close() }) // they repeat a planted fault
	return bench{c, t, out, n}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// launch makes each kernel a module of its own, of which the stand-in reads only the name.
func (b bench) launch(name string, grid, block, argument int) error {
	entry := func(name string) string { return ".visible .entry " + name + "(" }
	return b.Launch(cuda.Kernel{Module: name, Name: name}, entry, grid, block, []uint64{b.out, uint64(argument)})
}

func (b bench) run(name string, grid, block, argument int) []int64 {
	b.t.Helper()
	check(b.t, b.launch(name, grid, block, argument))
	return b.read(b.out)
}

func (b bench) read(address uint64) []int64 {
	b.t.Helper()
	out := make([]int64, b.n)
	check(b.t, b.Read(mem.Cast[byte](out), address))
	return out
}

func wantError(t *testing.T, err error, name string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), name) {
		t.Errorf("got error %v, want %s", err, name)
	}
}

func TestMissingBarrierGivesWrongResults(t *testing.T) {
	const grid, block = 9, 256
	b, want := newBench(t, grid*block), make([]int64, grid*block)
	for i := range want {
		want[i] = int64(i ^ (block - 1))
	}
	for seed := range int64(5) {
		cudatest.Seed(seed)
		if !slices.Equal(b.run("planted_reverse", grid, block, 1), want) {
			t.Errorf("seed %d: wrong with the barrier", seed)
		}
		if slices.Equal(b.run("planted_reverse", grid, block, 0), want) {
			t.Errorf("seed %d: right without the barrier", seed)
		}
	}
}

func TestPlantedBugsFault(t *testing.T) {
	const n = 101
	for _, c := range []struct {
		name, kernel           string
		grid, block, good, bad int
		want                   string
	}{
		{"write past the end", "planted_write", 1, 1, n - 1, n, "CUDA_ERROR_ILLEGAL_ADDRESS"},
		{"write before the start", "planted_write", 1, 1, 0, -1, "CUDA_ERROR_ILLEGAL_ADDRESS"},
		{"misaligned vector", "planted_vector", 1, 1, 2, 1, "CUDA_ERROR_MISALIGNED_ADDRESS"},
		{"waiting on blockIdx", "planted_chain", n - 1, 1, 1, 0, "CUDA_ERROR_LAUNCH_TIMEOUT"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, n)
			cudatest.Seed(1)
			b.run(c.kernel, c.grid, c.block, c.good)
			check(t, b.Set(b.out, 0, 8*n))
			check(t, b.launch(c.kernel, c.grid, c.block, c.bad)) // it is only queued
			wantError(t, b.Sync(), c.want)
			wantError(t, b.Set(b.out, 0, 8), c.want)
		})
	}
}

func TestDivergentShuffleFaults(t *testing.T) {
	b := newBench(t, 1)
	b.run("planted_divergence", 1, 16, 0)
	check(t, b.launch("planted_divergence", 1, 32, 0))
	wantError(t, b.Sync(), "CUDA_ERROR_LAUNCH_TIMEOUT")
}

func TestWriteToClosedPageEndsProcess(t *testing.T) {
	cudatest.NeedStandin(t)
	output, passed := cudatest.InChild(t, func() { newBench(t, 32).run("planted_write", 1, 1, 32) })
	if passed || !strings.Contains(output, "kernel planted_write, block 0, thread 0: access out of bounds") {
		t.Errorf("the child passed: %v; its output:\n%s", passed, output)
	}
}

func TestFreeingUnderQueuedWorkFaults(t *testing.T) {
	b := newBench(t, 1)
	other, err := b.Alloc(8)
	check(t, err)
	check(t, b.Copy(b.out, other, 8))
	check(t, b.Free(other))
	wantError(t, b.Sync(), "CUDA_ERROR_ILLEGAL_ADDRESS")
}

func TestBadRequestsAreRefused(t *testing.T) {
	b := newBench(t, 4)
	wantError(t, b.launch("planted_write", 1, 1025, 0), "CUDA_ERROR_INVALID_VALUE")
	wantError(t, b.launch("planted_write", 0, 1, 0), "cannot launch 0 blocks")
	wantError(t, b.launch("absent", 1, 1, 0), "CUDA_ERROR_INVALID_PTX")
	wantError(t, b.Launch(cuda.Kernel{Module: "planted_write", Name: "planted_order"}, nil, 1, 1, []uint64{0, 0}), "CUDA_ERROR_NOT_FOUND")
	wantError(t, b.Set(b.out, 0, 33), "CUDA_ERROR_INVALID_VALUE")
	wantError(t, b.Copy(b.out, b.out+8, 16), "CUDA_ERROR_INVALID_VALUE")
	wantError(t, b.Free(b.out+8), "CUDA_ERROR_INVALID_VALUE")
	check(t, b.Sync())
}

func TestFreshMemoryHoldsJunk(t *testing.T) {
	b := newBench(t, 4)
	fresh, err := b.Alloc(32)
	check(t, err)
	if got := b.read(fresh); slices.Contains(got, 0) {
		t.Errorf("fresh memory holds %v", got)
	}
	check(t, b.Free(fresh))
}

func TestSeedDecidesOrder(t *testing.T) {
	const grid, block = 20, 96
	order := func(seed int64) []int64 {
		cudatest.Seed(seed)
		return newBench(t, 1+grid*block).run("planted_order", grid, block, 0)[1:]
	}
	first := order(1)
	if !slices.Equal(first, order(1)) || slices.Equal(first, order(2)) || slices.IsSorted(first) {
		t.Error("the order is not a function of the seed")
	}
	for i, thread := range slices.Sorted(slices.Values(first)) {
		if thread != int64(i) {
			t.Fatalf("thread %d did not run exactly once", i)
		}
	}
}

func TestPrimitives(t *testing.T) {
	const block = 64
	got := newBench(t, 4*block).run("planted_primitives", 1, block, 0)
	pick := func(first bool, a, b int64) int64 { return map[bool]int64{true: a, false: b}[first] }
	for i := range int64(block) {
		want := []int64{pick(i%32 < 29, i+3, i), i | 16, 0xaaaa << (i & 16), 1}
		if got := got[4*i:][:4]; !slices.Equal(got, want) {
			t.Errorf("thread %d: got %v, want %v", i, got, want)
		}
	}
}

func TestGoKeepsItsOwnFaults(t *testing.T) {
	newBench(t, 1).run("planted_write", 1, 1, 0)
	defer func() {
		if _, isFault := recover().(runtime.Error); !isFault {
			t.Error("a nil dereference did not panic")
		}
	}()
	t.Log(*nowhere)
}

var nowhere *int
