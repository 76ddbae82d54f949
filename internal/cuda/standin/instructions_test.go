package standin_test

import (
	"testing"

	"github.com/cumulus/cumulus/internal/cuda/cudatest"
)

// The cases are where the PTX ISA manual differs from C++, or is easily misread.
func TestInstructionsMeanWhatTheManualSays(t *testing.T) {
	r := newRig(t, 1)
	for code, want := range map[body]uint64{
		"shl.b32 %r0, 1, 32;":                                     0,
		"shr.u32 %r0, -1, 33;":                                    0,
		"shr.s32 %r0, -8, 40;":                                    0xffffffff,
		"shf.r.wrap.b32 %r0, 0x10, 1, 36;":                        0x10000001,
		"shf.l.wrap.b32 %r0, 0x80000000, 1, 1;":                   3,
		"div.s32 %r0, -7, 2;":                                     0xfffffffd,
		"rem.s32 %r0, -7, 2;":                                     0xffffffff,
		"mul.hi.s32 %r0, -1, 1;":                                  0xffffffff,
		"mul.hi.u32 %r0, -1, 2;":                                  1,
		"mul.wide.u16 %r0, 0xffff, 0xffff;":                       0xfffe0001,
		"clz.b64 %r0, 0;":                                         64,
		"bfind.shiftamt.u32 %r0, 0;":                              0xffffffff,
		"bfind.shiftamt.u32 %r0, 2;":                              30,
		"brev.b32 %r0, 3;":                                        0xc0000000,
		"bfe.u32 %r0, 0xf0000000, 28, 8;":                         0xf,
		"bfe.s32 %r0, 0x80, 4, 4;":                                0xfffffff8,
		"bfi.b32 %r0, 0xff, 0, 28, 8;":                            0xf0000000,
		"prmt.b32 %r0, 0x03020180, 4, 0x4180;":                    0x0401ff80,
		"cvt.s32.s8 %r0, 0x180;":                                  0xffffff80,
		"mov.b32 {%h0, %h1}, 0x10002; mov.b32 %r0, {%h1, %h0};":   0x20001,
		"add.cc.u32 %r1, -1, 1; addc.u32 %r0, 0, 0;":              1,
		"sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 0;":               4,
		"mad.lo.cc.u32 %r1, -1, 1, 1; madc.hi.u32 %r0, -1, 4, 0;": 4,

		"max.f32 %r0, 0f7FC00000, 0f3F800000;":                            0x3f800000,
		"min.f32 %r0, 0f00000000, 0f80000000;":                            0x80000000,
		"mul.rn.f32 %r0, 0f7F800000, 0f00000000;":                         0x7fffffff,
		"fma.rm.f32 %r0, 0f3F800000, 0fB0000000, 0f3F800000;":             0x3f7fffff,
		"copysign.f32 %r0, 0f80000000, 0f3F800000;":                       0xbf800000,
		"setp.ne.f32 %p0, 0f7FC00000, 0f00000000; selp.u32 %r0,1,0,%p0;":  0,
		"setp.ltu.f32 %p0, 0f7FC00000, 0f00000000; selp.u32 %r0,1,0,%p0;": 1,
		"cvt.rzi.s32.f32 %r0, 0f7FC00000;":                                0,
		"cvt.rzi.s32.f64 %r0, 0d7FF8000000000000;":                        0x80000000,
		"cvt.rzi.s32.f32 %r0, 0f4F000000;":                                0x7fffffff,
		"cvt.rni.s32.f32 %r0, 0f40200000;":                                2,
		"cvt.sat.f32.f32 %r0, 0f7FC00000;":                                0,
		"cvt.rn.f16.f32 %h0, 0f33000000; cvt.u32.u16 %r0, %h0;":           0, // a tie with the least subnormal
		"cvt.rn.f16.f32 %h0, 0f477FF000; cvt.u32.u16 %r0, %h0;":           0x7c00,
		"ex2.approx.ftz.f32 %r0, 0fC2FE0000;":                             0,
		"rcp.approx.ftz.f32 %r0, 0f00000001;":                             0x7f800000,

		"div.approx.f32 %r0, 0f7F000000, 0f7F000000;":                              0,
		"rsqrt.approx.ftz.f32 %r0, 0f80000001;":                                    0xff800000,
		"rsqrt.approx.ftz.f64 %rd0, 0d40100000FFFFFFFF; mov.b64 {%r1, %r0}, %rd0;": 0x3fe00000,
		"rsqrt.approx.ftz.f64 %rd0, 0dBFF0000000000000; mov.b64 {%r1, %r0}, %rd0;": 0x7fffffff,
		"rcp.approx.ftz.f64 %rd0, 0d3FF00000FFFFFFFF; mov.b64 {%r1, %r0}, %rd0;":   0x3ff00000,
	} {
		if got := r.run(code+"st.global.u32 [%out], %r0;", 1, 0)[0]; got != want {
			t.Errorf("%s gives %#x, want %#x", code, got, want)
		}
	}
}

func TestSkewErrsBothWays(t *testing.T) {
	const rootOfTwo = 0x3fb504f3 // which is a little too small
	for sign, want := range map[int64]uint64{-1: rootOfTwo - 1, 0: rootOfTwo, 1: rootOfTwo + 2} {
		cudatest.Skew(t, sign)
		if got := newRig(t, 1).run("ex2.approx.ftz.f32 %r0, 0f3F000000; st.global.u32 [%out], %r0;", 1, 0)[0]; got != want {
			t.Errorf("skew %d gives %#x, want %#x", sign, got, want)
		}
	}
}

func TestCollectives(t *testing.T) {
	r := newRig(t, blockThreads)
	ifInSegment := func(thread, from, width uint64) uint64 {
		if from/width != thread/width {
			return thread
		}
		return from
	}
	for code, want := range map[body]func(thread uint64) uint64{
		"shfl.sync.down.b32 %r0, %thread, 3, 31, -1;":     func(i uint64) uint64 { return ifInSegment(i, i+3, 32) },
		"shfl.sync.up.b32 %r0, %thread, 2, 0x1800, -1;":   func(i uint64) uint64 { return ifInSegment(i, i-2, 8) },
		"shfl.sync.bfly.b32 %r0, %thread, 5, 31, -1;":     func(i uint64) uint64 { return i ^ 5 },
		"shfl.sync.idx.b32 %r0, %thread, 17, 0x101f, -1;": func(i uint64) uint64 { return i&^15 | 1 },

		"setp.lt.u32 %p0, %thread, 35; vote.sync.ballot.b32 %r0, %p0, -1;": func(i uint64) uint64 { return []uint64{0xffffffff, 7}[i/32] },
	} {
		for thread, got := range r.run(code+"st.global.u32 [%place], %r0;", 1, 0) {
			if got != want(uint64(thread)) {
				t.Errorf("%s gives thread %d %#x", code, thread, got)
			}
		}
	}
}
