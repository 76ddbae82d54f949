package testkit

import (
	"math/bits"
	"reflect"
	"sync"
	"syscall"

	"github.com/cumulus/cumulus/internal/mem"
)

// Guarded returns n zeros that lie against a page, at one end or the other,
// that faults when it is touched. They last until the case ends.
func Guarded[T any](c Case, n int) []T {
	bytes := n * int(reflect.TypeFor[T]().Size())
	room := borrowRoom(c, bits.Len(uint(bytes/syscall.Getpagesize())))
	zeros := Pick(c, room[:bytes], room[len(room)-bytes:])
	clear(zeros)
	return mem.Cast[T](zeros)
}

// rooms has idle memory between two guard pages, by the logarithm of its number
// of pages. Mapping it anew for each array would take a quarter of the tests' time.
var rooms struct {
	sync.Mutex
	idle [bits.UintSize][][]byte
}

func borrowRoom(c Case, class int) (room []byte) {
	rooms.Lock()
	defer rooms.Unlock()
	if idle := rooms.idle[class]; len(idle) > 0 {
		room, rooms.idle[class] = idle[len(idle)-1], idle[:len(idle)-1]
	} else {
		room = mapRoom(c, syscall.Getpagesize()<<class)
	}
	c.Cleanup(func() {
		rooms.Lock()
		defer rooms.Unlock()
		rooms.idle[class] = append(rooms.idle[class], room)
	})
	return room
}

func mapRoom(c Case, bytes int) []byte {
	page := syscall.Getpagesize()
	whole, err := syscall.Mmap(-1, 0, bytes+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(whole[page:page+bytes], syscall.PROT_READ|syscall.PROT_WRITE)
	}
	if err != nil {
		c.Fatal(err)
	}
	return whole[page : page+bytes]
}
