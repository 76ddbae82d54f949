// Package cuda makes the CUDA driver's calls, and nothing else.
//
// It has two bindings. By default purego opens the driver at run time; under
// the build tag cuda, gorgonia.org/cu links it. Each is a type named binding
// that implements driver. The tag nogpu leaves both out.
package cuda

import (
	"errors"
	"fmt"
	"sync"
)

// A status is a CUresult.
type status uint32

// A handle is a CUcontext, CUstream, CUevent, CUmodule or CUfunction in a binding's own type.
type handle any

// Constants of cuda.h.
const (
	success          status = 0 // CUDA_SUCCESS
	errorOutOfMemory status = 2 // CUDA_ERROR_OUT_OF_MEMORY

	attributeMajor = 75 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
	attributeMinor = 76 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR

	// streamDefault is CU_STREAM_DEFAULT. Such a stream keeps in step with the
	// null stream, on which other libraries work unless told otherwise.
	streamDefault = 0

	eventDisableTiming = 2 // CU_EVENT_DISABLE_TIMING
)

// A driver has a method for each driver function, named after it.
type driver interface {
	init() status
	driverGetVersion() (int, status)
	errorText(s status) (name, text string)

	deviceGetCount() (int, status)
	deviceGet(ordinal int) (device int, s status)
	deviceGetName(device int) (string, status)
	deviceTotalMem(device int) (uint64, status)
	deviceGetAttribute(attribute, device int) (int, status)

	primaryCtxRetain(device int) (handle, status)
	primaryCtxRelease(device int) status
	ctxPushCurrent(context handle) status
	ctxPopCurrent() status

	streamCreate(flags int) (handle, status)
	streamSynchronize(stream handle) status
	streamDestroy(stream handle) status
	streamWaitEvent(stream, event handle) status

	eventCreate(flags int) (handle, status)
	eventRecord(event, stream handle) status
	eventSynchronize(event handle) status
	eventDestroy(event handle) status

	memGetInfo() (free, total uint64, s status)
	memAlloc(bytes int) (uint64, status)
	memFree(address uint64) status
	memAllocHost(bytes int) ([]byte, status)
	memFreeHost(memory []byte) status
	memsetD8Async(address uint64, value byte, bytes int, stream handle) status
	memcpyHtoDAsync(dst uint64, src []byte, stream handle) status
	memcpyDtoHAsync(dst []byte, src uint64, stream handle) status
	memcpyDtoDAsync(dst, src uint64, bytes int, stream handle) status
	memcpyPeerAsync(dst uint64, dstContext handle, src uint64, srcContext handle, bytes int, stream handle) status

	moduleLoadData(ptx string) (handle, status)
	moduleUnload(module handle) status
	moduleGetFunction(module handle, name string) (handle, status)
	launchKernel(function handle, grid, block int, words []uint64, stream handle) status
}

// api is set by a successful start, which everything else comes after.
var api driver

var start = sync.OnceValue(func() (err error) {
	if api, err = load(); err != nil {
		return err
	}
	return api.init().err("cuInit")
})

// A failure is a driver call that did not succeed.
type failure struct {
	call   string
	status status
}

func (f *failure) Error() string {
	name, text := api.errorText(f.status)
	if name == "" {
		return fmt.Sprintf("%s: unknown CUDA error %d", f.call, f.status)
	}
	return fmt.Sprintf("%s: %s (%s)", f.call, name, text)
}

func (s status) err(call string) error {
	if s == success {
		return nil
	}
	return &failure{call, s}
}

// IsOutOfMemory reports whether err is the driver's lack of memory.
func IsOutOfMemory(err error) bool {
	if err == nil {
		return false
	}
	var f *failure
	return errors.As(err, &f) && f.status == errorOutOfMemory
}
