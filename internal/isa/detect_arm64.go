//go:build !noasm

package isa

// Go itself needs NEON on arm64.
func detect() Level { return NEON }
