package testkit

import (
	"reflect"
	"syscall"

	"github.com/cumulus/cumulus/internal/mem"
)

// Guarded returns n zeros that lie against a page, at one end or the other,
// that faults when it is touched. They last until the case ends.
func Guarded[T any](c Case, n int) []T {
	bytes, page := n*int(reflect.TypeFor[T]().Size()), syscall.Getpagesize()
	room := (bytes + page) / page * page
	whole, err := syscall.Mmap(-1, 0, room+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	must := func(err error) {
		if err != nil {
			c.Fatal(err)
		}
	}
	must(err)
	c.Cleanup(func() { must(syscall.Munmap(whole)) })
	usable := whole[page : page+room]
	must(syscall.Mprotect(usable, syscall.PROT_READ|syscall.PROT_WRITE))
	return mem.Cast[T](Pick(c, usable[:bytes], usable[room-bytes:]))
}
