package gpu

import (
	"fmt"
	"sync/atomic"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
)

// A deviceArray is what Dense and Mask are defined as. Its accessors take nil.
type deviceArray struct {
	view    view
	device  *Device
	storage atomic.Pointer[storage] // nil once freed
}

// A resident is a *Dense or a *Mask, which may be nil.
type resident interface {
	core() *deviceArray
	kind() elem.Kind
}

// A pointer is a resident that can be allocated.
type pointer[D any] interface {
	*D
	resident
}

func (a *deviceArray) arrangement() *layout.Layout {
	if a.owner() == nil {
		return &layout.Empty
	}
	return &a.view.Layout
}

func (a *deviceArray) owner() *Device {
	if a == nil {
		return nil
	}
	return a.device
}

func (a *deviceArray) usable() bool {
	return a.owner() != nil && a.storage.Load() != nil && !a.device.closed.Load()
}

func (a *deviceArray) ptr() uintptr {
	if !a.usable() {
		return 0
	}
	return uintptr(a.view.Address)
}

func (a *deviceArray) free() {
	if a != nil {
		a.storage.Swap(nil).release()
	}
}

func describe(r resident) string {
	a := r.core()
	text := fmt.Sprintf("%v%v on %v", r.kind(), a.arrangement().Shape, a.owner())
	if a.owner() != nil && !a.usable() {
		text += " (freed)"
	}
	return text
}
