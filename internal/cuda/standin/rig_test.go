package standin_test

import (
	"strings"
	"testing"

	"github.com/cumulus/cumulus/internal/cuda"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/mem"
)

// A body is the PTX of a test's kernel. It finds the address of the results in
// %out, its argument in %argument, and its number in the grid in %thread.
// %place is the address of the result with that number.
type body string

func (body) Entry() string { return "test" }

func (b body) PTX() string {
	return `.version 8.1
.target sm_70
.address_size 64
.visible .entry test(.param .align 8 .b8 words[16])
.maxntid 256, 1, 1
{
.reg .pred %p<4>;
.reg .b16 %h<4>;
.reg .b32 %thread, %r<8>;
.reg .b64 %out, %argument, %place, %rd<8>;
.shared .align 8 .b8 board[2048];
ld.param.u64 %out, [words];
ld.param.u64 %argument, [words+8];
mov.u32 %r0, %ctaid.x;
mov.u32 %thread, %tid.x;
mad.lo.u32 %thread, %r0, 64, %thread;
mad.wide.u32 %place, %thread, 8, %out;
` + string(b) + "\nret;\n}\n"
}

// blockThreads is what a body takes a block to have.
const blockThreads = 64

// A rig is a context and n zeros for results.
type rig struct {
	*cuda.Context
	t   *testing.T
	out uint64
	n   int
}

func newRig(t *testing.T, n int) rig {
	t.Helper()
	cudatest.NeedStandin(t)
	c, err := cuda.Open(0)
	check(t, err)
	out, err := c.Alloc(8 * n)
	check(t, err)
	check(t, c.Set(out, 0, 8*n))
	t.Cleanup(func() { _, _ = c.Free(out), c.Close() }) // they repeat a planted fault
	return rig{c, t, out, n}
}

func (r rig) launch(b body, blocks, argument int) error {
	return r.Launch(b, blocks, blockThreads, []uint64{r.out, uint64(argument)})
}

func (r rig) run(b body, blocks, argument int) []uint64 {
	r.t.Helper()
	check(r.t, r.launch(b, blocks, argument))
	return r.read(r.out)
}

func (r rig) read(address uint64) []uint64 {
	r.t.Helper()
	out := make([]uint64, r.n)
	check(r.t, r.Read(mem.Cast[byte](out), address))
	return out
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, name string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), name) {
		t.Errorf("got error %v, want %s", err, name)
	}
}
