// Package isa picks the instruction set that the kernels run on.
package isa

// A Level is an instruction set. Each includes those before it.
type Level int

// The levels, and how many there are.
const (
	Go Level = iota
	AVX2
	AVX512
	Levels
)

// Best is the highest level that the processor and the build allow.
var Best = detect()

// Active is the level in use. Only tests change it.
var Active = Best

// Narrow returns the level for work that would not fill AVX-512's vectors.
func Narrow() Level { return min(Active, AVX2) }

func (l Level) String() string { return [...]string{"Go", "AVX2", "AVX512"}[l] }
