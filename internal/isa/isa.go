// Package isa picks the instruction set that the kernels run on.
package isa

import "runtime"

// A Level is an instruction set. Each includes those before it.
type Level int

// The levels, and how many there are.
const (
	Go Level = iota
	AVX2
	AVX512
	Levels

	// NEON has AVX2's place on arm64.
	NEON = AVX2
)

// Best is the highest level that the processor and the build allow.
var Best = detect()

// Active is the level in use. Only tests change it.
var Active = Best

// Narrow returns the level for work that would not fill AVX-512's vectors.
func Narrow() Level { return min(Active, AVX2) }

// IsX86 reports whether AVX2 or AVX-512 is in use. They have kernels that NEON lacks.
func IsX86() bool { return runtime.GOARCH == "amd64" && Active != Go }

// IsNEON reports whether NEON is in use.
func IsNEON() bool { return runtime.GOARCH == "arm64" && Active != Go }

func (l Level) String() string {
	if runtime.GOARCH == "arm64" && l == NEON {
		return "NEON"
	}
	return [...]string{"Go", "AVX2", "AVX512"}[l]
}
