package gpu

import (
	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// A carriedState is the op.State of a Carry on a device: the kernel's own state
// for each lane, in row-major order. It never changes, since each piece makes a new one.
type carriedState deviceArray

func (s *carriedState) core() *deviceArray { return (*deviceArray)(s) }
func (*carriedState) kind() elem.Kind      { return elem.Int32 }

func (*carriedState) IsOnDevice() bool { return true }

func (s *carriedState) Clone() op.State {
	clone := &carriedState{view: s.view, device: s.device}
	if shared := s.storage.Load(); shared.retain() {
		clone.storage.Store(shared)
	}
	return clone
}

// readCarry finds where the last piece ended.
func (c *call) readCarry(s *scanning) {
	s.position = s.Carry().Steps()
	state := s.Carry().State()
	if state != nil && !state.IsOnDevice() {
		c.Fail(ErrDevice, "the Carry belongs to a series on the host")
	}
	if lanes, found := state.(*carriedState); found {
		s.carried = c.operand("the Carry", lanes).Address
	}
}

// resume queues a piece, and returns the states after it.
func (c *call) resume(k kernel, code *kernels.Kernel, s *scanning) *carriedState {
	lanes := layout.WithLength(s.shape(), s.Axis, 1)
	next, states := output[carriedState](c, nil, []int{c.Size(lanes, elem.Int32), code.StateBytes / elem.Int32.Size()})
	if states.Len() > 0 {
		s.operands[scanCarry] = view{Layout: layout.RowMajor(lanes), Address: states.Address}
		c.startScan(k, code, s)
	}
	return next
}

// moveCarry gives it those, unless there is none or the call has failed.
func (c *call) moveCarry(s *scanning, next *carriedState) {
	if c.Err != nil || !s.Has(op.Resume) {
		return
	}
	if last, found := s.Carry().State().(*carriedState); found {
		last.core().free()
	}
	s.advance(next)
}

// advance moves the Carry past the piece.
func (s *scanning) advance(next op.State) {
	s.descriptor.Advance(s.operands[scanSrc].Kind, s.shape(), &s.ScanCall, next)
}
