package standin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/internal/cuda/cudatest"
)

// Kernels that are right with one argument and wrong with another.
const (
	writeAtArgument body = `add.u64 %rd0, %out, %argument; st.global.u64 [%rd0], 1;`
	readAtArgument  body = `add.u64 %rd0, %out, %argument; ld.global.v2.u64 {%rd1, %rd2}, [%rd0];`
	readSharedAt    body = `cvt.u32.u64 %r0, %argument; ld.shared.u32 %r1, [%r0];`

	// Each thread reads a word of the other warp's. The argument has a bit for
	// the barrier after the writes, and one for that before the next writes.
	trade body = `shl.b32 %r0, %thread, 3; xor.b32 %r1, %r0, 256;
		and.b64 %rd0, %argument, 1; setp.ne.u64 %p0, %rd0, 0; setp.ge.u64 %p1, %argument, 2;
		st.shared.u32 [%r0], 1; @%p0 bar.sync 0; ld.shared.u32 %r2, [%r1]; @%p1 bar.sync 0; st.shared.u32 [%r0], 2;`

	// Every thread adds to one word and reads it, with a barrier between unless the argument is 0.
	tally body = `mov.u32 %r0, 0; setp.ne.u64 %p0, %argument, 0; atom.shared.add.u32 %r1, [%r0], 1; @%p0 bar.sync 0; ld.shared.u32 %r2, [%r0];`

	// Each block waits for the one before it. Argument 0 numbers them by their
	// index, by which a card need not start them, and not by a counter.
	chain body = `mov.u32 %r0, %tid.x; setp.ne.u32 %p0, %r0, 0; @%p0 ret;
		mov.u32 %r0, %ctaid.x; setp.ne.u64 %p0, %argument, 0; @%p0 atom.global.add.u32 %r0, [%out], 1;
		mad.wide.u32 %rd0, %r0, 8, %out; setp.eq.u32 %p0, %r0, 0; @%p0 bra done;
		poll: nanosleep.u32 1; ld.volatile.global.u64 %rd1, [%rd0]; setp.eq.u64 %p0, %rd1, 0; @%p0 bra poll;
		done: st.volatile.global.u64 [%rd0+8], 1;`

	// Half of a warp shuffles with the argument for its members, while the rest wait at a barrier.
	halfShuffle body = `cvt.u32.u64 %r1, %argument; setp.lt.u32 %p0, %thread, 16;
		@%p0 shfl.sync.down.b32 %r0, %thread, 1, 31, %r1; bar.sync 0;`
)

func TestPlantedBugsFaultForGood(t *testing.T) {
	const n = 101
	for _, c := range []struct {
		name              string
		kernel            body
		blocks, good, bad int
		want, cause       string
	}{
		{"write past the end", writeAtArgument, 1, 8 * (n - 1), 8 * n, "ILLEGAL_ADDRESS", "out of bounds"},
		{"write before the start", writeAtArgument, 1, 0, -8, "ILLEGAL_ADDRESS", "out of bounds"},
		{"read across the end", readAtArgument, 1, 8 * (n - 3), 8 * (n - 1), "ILLEGAL_ADDRESS", "out of bounds"},
		{"read past shared memory", readSharedAt, 1, 2044, 2048, "ILLEGAL_ADDRESS", "out of bounds"},
		{"misaligned vector", readAtArgument, 1, 16, 8, "MISALIGNED_ADDRESS", "misaligned"},
		{"read without a barrier", trade, 1, 3, 2, "LAUNCH_FAILED", "race"},
		{"overwrite without a barrier", trade, 1, 3, 1, "LAUNCH_FAILED", "race"},
		{"read beside atomics", tally, 1, 1, 0, "LAUNCH_FAILED", "race"},
		{"waiting on the block's index", chain, n - 1, 1, 0, "LAUNCH_TIMEOUT", "waits for ever"},
		{"shuffle with lanes that never come", halfShuffle, 1, 0xffff, -1, "LAUNCH_TIMEOUT", "waits for ever"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cudatest.NeedStandin(t)
			output := cudatest.Apart(t, func() {
				r := newRig(t, n)
				r.run(c.kernel, c.blocks, c.good)
				check(t, r.Set(r.out, 0, 8*n))
				check(t, r.launch(c.kernel, c.blocks, c.bad)) // it is only queued
				wantError(t, r.Sync(), c.want)
				wantError(t, r.Set(r.out, 0, 8), c.want)
			})
			if !strings.Contains(output, "kernel test, block ") || !strings.Contains(output, c.cause) {
				t.Errorf("the driver said:\n%s", output)
			}
		})
	}
}

func TestFreeWaits(t *testing.T) {
	r := newRig(t, 1)
	other, err := r.Alloc(8)
	check(t, err)
	check(t, r.Set(other, 1, 8))
	check(t, r.Copy(r.out, other, 8))
	check(t, r.Free(other))
	if got := r.read(r.out); got[0] != 0x0101010101010101 {
		t.Errorf("the copy gave %#x", got)
	}
	wantError(t, r.Copy(r.out, other, 8), "CUDA_ERROR_INVALID_VALUE")
}

func TestBadRequestsAreRefused(t *testing.T) {
	r := newRig(t, 4)
	wantError(t, r.Launch(trade, 1, 257, []uint64{0, 0}), "CUDA_ERROR_INVALID_VALUE")
	wantError(t, r.launch(trade, 0, 0), "cannot launch 0 blocks")
	for _, unknown := range []body{"sin.approx.f32 %r0, %r1;", "add.f32 %r0, %r1, %r2;", "add.s32 %r0, %r1;", "mov.u32 %r0, %r8;", "bra nowhere;", "{"} {
		wantError(t, r.launch(unknown, 1, 0), "CUDA_ERROR_INVALID_PTX")
	}
	wantError(t, r.Set(r.out, 0, 33), "CUDA_ERROR_INVALID_VALUE")
	wantError(t, r.Copy(r.out, r.out+8, 16), "CUDA_ERROR_INVALID_VALUE")
	wantError(t, r.Free(r.out+8), "CUDA_ERROR_INVALID_VALUE")
	check(t, r.Sync())
}

func TestFreshMemoryHoldsJunk(t *testing.T) {
	r := newRig(t, blockThreads)
	fresh, err := r.Alloc(8 * blockThreads)
	check(t, err)
	shared := r.run(`ld.shared.u64 %rd0, [board]; st.global.u64 [%place], %rd0;`, 1, 0)
	if global := r.read(fresh); slices.Contains(global, 0) || slices.Contains(shared, 0) {
		t.Errorf("fresh memory holds %v, and shared memory %v", global, shared)
	}
	check(t, r.Free(fresh))
}

func TestSeedDecidesOrder(t *testing.T) {
	const blocks = 50
	const record body = `atom.global.add.u32 %r0, [%out], 1; mad.wide.u32 %rd0, %r0, 8, %out; st.global.u32 [%rd0+8], %thread;`
	order := func(seed int64) []uint64 {
		cudatest.Seed(seed)
		return newRig(t, 1+blocks*blockThreads).run(record, blocks, 0)[1:]
	}
	first := order(1)
	if !slices.Equal(first, order(1)) || slices.Equal(first, order(2)) || slices.IsSorted(first) {
		t.Error("the order is not a function of the seed")
	}
	warpsSplit := false
	for i, thread := range slices.Sorted(slices.Values(first)) {
		if thread != uint64(i) {
			t.Fatalf("thread %d did not run exactly once", i)
		}
		warpsSplit = warpsSplit || first[i]%32 != uint64(i%32)
	}
	if !warpsSplit {
		t.Error("the lanes of a warp always keep together")
	}
}

func TestWorkIsCounted(t *testing.T) {
	cudatest.CountWork(t)
	r := newRig(t, 4*blockThreads)
	const strided body = `mad.wide.u32 %rd0, %thread, 32, %out; ld.global.u32 %r0, [%rd0]; bar.sync 0; membar.gl; st.global.u64 [%place], 0;`
	got := cudatest.During(t, func() { r.run(strided, 1, 0) })
	if got.Instructions != 12*blockThreads || got.Sectors != blockThreads+blockThreads/4 || got.Barriers != 1 || got.Fences != 2 || got.Busiest != "test" {
		t.Errorf("counted %+v", got)
	}
}
