package mem

import "syscall"

// Total returns the bytes of memory and swap that the machine has, if the system says.
func Total() (bytes uint64, known bool) {
	var info syscall.Sysinfo_t
	if err := syscall.Sysinfo(&info); err != nil {
		return 0, false
	}
	return (uint64(info.Totalram) + uint64(info.Totalswap)) * uint64(info.Unit), true //nolint:unconvert // they have 32 bits on some processors
}
