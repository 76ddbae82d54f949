package main

import "math"

// A level is an instruction set, as in package isa.
type level struct {
	name             string
	bytes, registers int
	extensions       string
}

var (
	avx2   = level{"AVX2", 32, 16, "SSE SSE2 CMOV MMX+ AVX AVX2 FMA3 F16C BMI BMI2 LZCNT POPCNT"}
	avx512 = level{"AVX512", 64, 32, avx2.extensions + " AVX512F AVX512BW AVX512CD AVX512DQ AVX512VL"}
	// The lowering to arm64 keeps two of NEON's 32 registers for operands in memory.
	neon = level{name: "NEON", bytes: 16, registers: 30}
)

// An architecture is a value of GOARCH, with its levels from the narrowest on.
type architecture struct {
	name   string
	levels []level
}

var (
	amd64 = architecture{"amd64", []level{avx2, avx512}}
	arm64 = architecture{"arm64", []level{neon}}
)

// A kind is an element type, as in package elem.
type kind struct {
	name   string
	size   int
	float  bool   // has float instructions; a half is only stored
	suffix string // of its mnemonics
}

var (
	f64  = &kind{"Float64", 8, true, "PD"}
	f32  = &kind{"Float32", 4, true, "PS"}
	f16  = &kind{"Float16", 2, false, "W"}
	bf16 = &kind{"BFloat16", 2, false, "W"}
	i32  = &kind{"Int32", 4, false, "D"}
	i64  = &kind{"Int64", 8, false, "Q"}
	bit  = &kind{name: "Bit"}

	floats   = []*kind{f64, f32}
	ints     = []*kind{i32, i64}
	natives  = []*kind{f64, f32, i32, i64}
	elements = []*kind{f64, f32, f16, bf16, i32, i64}
	// bySize has a kind for each size, for kernels that only move elements.
	bySize = []*kind{f16, i32, i64}
)

// raw returns the integer kind that is as large as k.
func (k *kind) raw() *kind { return map[int]*kind{2: f16, 4: i32, 8: i64}[k.size] }

// wide returns the 64-bit kind of k's sort.
func (k *kind) wide() *kind {
	if k.float {
		return f64
	}
	return i64
}

func (k *kind) isInt() bool { return k == i32 || k == i64 }

// includes reports whether k holds every value of a narrower kind.
func (k *kind) includes(other *kind) bool { return k.size > other.size && (k.float || other.isInt()) }

func (k *kind) signBit() uint64 { return 1 << (8*k.size - 1) }

func (k *kind) encode(v float64) uint64 {
	switch k {
	case f64:
		return math.Float64bits(v)
	case f32:
		return uint64(math.Float32bits(float32(v)))
	}
	return uint64(int64(v))
}
