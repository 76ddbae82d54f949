package mem

import (
	"os"
	"strings"
	"syscall"
)

// preferHugePages saves a fault for every small page of data that is still
// untouched, which costs several times what most operations do.
func preferHugePages(data []byte) {
	if strings.Contains(os.Getenv("GODEBUG"), "disablethp=1") {
		return // the advice would undo the runtime's
	}
	// A kernel that refuses leaves the pages as they were.
	_ = syscall.Madvise(data[-Address(data)%uintptr(os.Getpagesize()):], syscall.MADV_HUGEPAGE)
}
