package main

import (
	"strings"
	"testing"
)

func TestRenumber(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a number is free after its last use": {
			"mov.u32 %r7,%tid.x; add.s32 %r8,%r7,%r7; add.s32 %r9,%r8,1; cvt.u64.u32 %d9,%r9;",
			"mov.u32 %r0,%tid.x; add.s32 %r1,%r0,%r0; add.s32 %r0,%r1,1; cvt.u64.u32 %d0,%r0;",
		},
		"an instruction may have several results": {
			"ld.global.v2.u32 {%r5,%r6},[%d3]; shfl.sync.up.b32 %r7|%p4,%r5,1,0,-1; mov.u32 %r8,%r6;",
			"ld.global.v2.u32 {%r0,%r1},[%d0]; shfl.sync.up.b32 %r2|%p0,%r0,1,0,-1; mov.u32 %r0,%r1;",
		},
		"a value that enters a loop lasts": {
			"mov.u32 %r4,0; mov.u32 %r5,1; $L1: add.s32 %r6,%r5,1; add.s32 %r7,%r6,1; add.s32 %r8,%r7,1; bra $L1;",
			"mov.u32 %r0,0; mov.u32 %r1,1; $L1: add.s32 %r0,%r1,1; add.s32 %r2,%r0,1; add.s32 %r0,%r2,1; bra $L1;",
		},
		"so does one that may be left from the last turn": {
			"$L1: add.s32 %r3,%r3,1; @%p1 mov.u32 %r4,1; st.global.u32 [%d1],%r5; mov.u32 %r5,2; mov.u32 %r6,3; bra $L1;",
			"$L1: add.s32 %r0,%r0,1; @%p0 mov.u32 %r1,1; st.global.u32 [%d0],%r2; mov.u32 %r2,2; mov.u32 %r3,3; bra $L1;",
		},
		"each function starts anew": {
			".visible .entry a(); .reg .b32 %r<9>; st.global.u32 [%d1],%r8; .func b(); st.global.u32 [%d2],%r7;",
			".visible .entry a(); .reg .b32 %r<9>; st.global.u32 [%d0],%r0; .func b(); st.global.u32 [%d0],%r0;",
		},
	} {
		inLines := strings.NewReplacer("; ", ";\n", ": ", ":\n").Replace
		if got := renumber(inLines(c.text)); got != inLines(c.want) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}
