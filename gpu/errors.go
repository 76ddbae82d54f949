package gpu

import (
	"errors"

	"github.com/cumulus/cumulus/internal/cuda"
	"github.com/cumulus/cumulus/internal/layout"
)

// Every error of this package wraps one of these or one of package mat's; test
// with errors.Is.
var (
	// ErrUnavailable means that there is no driver, or no such device that can
	// run the kernels.
	ErrUnavailable = errors.New("gpu: no usable device")
	// ErrDevice means that operands are not on one Device, or that the driver
	// reported a failure, which may stem from an earlier call.
	ErrDevice = errors.New("gpu: device error")
	// ErrOutOfMemory means that the device is full, even after garbage collection.
	ErrOutOfMemory = errors.New("gpu: out of device memory")
	// ErrFreed means that an array was used after Free, or a device after Close.
	ErrFreed = errors.New("gpu: use after Free or Close")
)

// checkDriver records err, if any, with the driver's own name and text.
func checkDriver(c *layout.Check, err error) {
	switch {
	case cuda.IsOutOfMemory(err):
		c.Fail(ErrOutOfMemory, "%v", err)
	case err != nil:
		c.Fail(ErrDevice, "%v", err)
	}
}
