package mem

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// prefersHugePages asks the kernel about the mapping that holds the middle of data.
func prefersHugePages(t *testing.T, data []byte) bool {
	t.Helper()
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("the kernel has no transparent huge pages")
	}
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	middle, holds := Address(data[len(data)/2:]), false
	for line := range strings.Lines(string(mappings)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil {
			holds = start <= middle && middle < end
		} else if holds && strings.HasPrefix(line, "VmFlags:") {
			return slices.Contains(strings.Fields(line), "hg")
		}
	}
	t.Fatalf("no mapping holds %#x", middle)
	return false
}

func TestLargeAllocationPrefersHugePages(t *testing.T) {
	t.Setenv("GODEBUG", "")
	if !prefersHugePages(t, Alloc(hugeFrom+1)) {
		t.Error("it has small pages")
	}
}

func TestHugePagesCanBeDisabled(t *testing.T) {
	// The heap would not do, as it keeps the advice of other tests.
	data, err := syscall.Mmap(-1, 0, hugeFrom, syscall.PROT_READ, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	for _, setting := range []string{"cpu.avx2=off,disablethp=1", "disablethp=0"} {
		t.Setenv("GODEBUG", setting)
		preferHugePages(data[8:])
		if got, want := prefersHugePages(t, data), setting == "disablethp=0"; got != want {
			t.Errorf("GODEBUG=%s: huge pages are preferred = %t, want %t", setting, got, want)
		}
	}
	if err := syscall.Munmap(data); err != nil {
		t.Error(err)
	}
}
