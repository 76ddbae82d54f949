//go:build !linux

package mem

// Total returns the bytes of memory and swap that the machine has, if the system says.
func Total() (bytes uint64, known bool) { return 0, false }
