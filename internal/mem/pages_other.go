//go:build !linux

package mem

func preferHugePages([]byte) {}
