//go:build !noasm

package isa

import "golang.org/x/sys/cpu"

func detect() Level {
	x := &cpu.X86
	switch {
	// x/sys/cpu has no flag for F16C or LZCNT, which every processor with these has.
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return Go
	// GODEBUG=cpu.avx512f=off clears HasAVX512F but not HasAVX512.
	case x.HasAVX512F && x.HasAVX512BW && x.HasAVX512CD && x.HasAVX512DQ && x.HasAVX512VL:
		return AVX512
	}
	return AVX2
}
