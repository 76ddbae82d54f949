//go:build cuda && cgo

package cuda

/*
// gorgonia.org/cu links the driver, but does not bind these two.
int cuGetErrorName(unsigned error, const char **name);
int cuGetErrorString(unsigned error, const char **text);
*/
import "C"

import (
	"reflect"
	"unsafe"

	"gorgonia.org/cu"
)

// A binding calls the driver through gorgonia.org/cu.
type binding struct{}

func load() (driver, error) { return binding{}, nil }

const errorUnknown status = 999 // CUDA_ERROR_UNKNOWN

// statusOf recovers the CUresult, which cu keeps in an unexported integer type.
func statusOf(err error) status {
	if err == nil {
		return success
	}
	if code := reflect.ValueOf(err); code.CanInt() {
		return status(code.Int())
	}
	return errorUnknown
}

func withStatus[T any](v T, err error) (T, status) { return v, statusOf(err) }

// init has nothing to do: cu starts the driver with the program, or exits.
func (binding) init() status { return success }

func (binding) errorText(s status) (name, text string) {
	var cName, cText *C.char
	C.cuGetErrorName(C.uint(s), &cName)
	C.cuGetErrorString(C.uint(s), &cText)
	return C.GoString(cName), C.GoString(cText)
}

func (binding) deviceGetCount() (int, status) { return withStatus(cu.NumDevices()) }

func (binding) deviceGet(ordinal int) (int, status) {
	device, err := cu.GetDevice(ordinal)
	return int(device), statusOf(err)
}

func (binding) deviceGetName(device int) (string, status) {
	return withStatus(cu.Device(device).Name())
}

func (binding) deviceTotalMem(device int) (uint64, status) {
	bytes, err := cu.Device(device).TotalMem()
	return uint64(bytes), statusOf(err)
}

func (binding) deviceGetAttribute(attribute, device int) (int, status) {
	return withStatus(cu.Device(device).Attribute(cu.DeviceAttribute(attribute)))
}

func (binding) primaryCtxRetain(device int) (handle, status) {
	return withStatus(cu.Device(device).RetainPrimaryCtx())
}

func (binding) primaryCtxRelease(device int) status {
	return statusOf(cu.Device(device).ReleasePrimaryCtx())
}

func (binding) ctxPushCurrent(context handle) status {
	return statusOf(cu.PushCurrentCtx(context.(cu.CUContext)))
}

func (binding) ctxPopCurrent() status {
	_, err := cu.PopCurrentCtx()
	return statusOf(err)
}

func (binding) streamCreate(flags int) (handle, status) {
	return withStatus(cu.MakeStream(cu.StreamFlags(flags)))
}

func (binding) streamSynchronize(stream handle) status {
	return statusOf(stream.(cu.Stream).Synchronize())
}

func (binding) streamDestroy(stream handle) status {
	s := stream.(cu.Stream)
	return statusOf(s.Destroy())
}

func (binding) memAlloc(bytes int) (uint64, status) {
	address, err := cu.MemAlloc(int64(bytes))
	return uint64(address), statusOf(err)
}

func (binding) memFree(address uint64) status { return statusOf(cu.MemFree(cu.DevicePtr(address))) }

func (binding) memsetD8Async(address uint64, value byte, bytes int, stream handle) status {
	return statusOf(cu.MemsetD8Async(cu.DevicePtr(address), value, int64(bytes), stream.(cu.Stream)))
}

func (binding) memcpyHtoDAsync(dst uint64, src []byte, stream handle) status {
	return statusOf(cu.MemcpyHtoDAsync(cu.DevicePtr(dst), unsafe.Pointer(&src[0]), int64(len(src)), stream.(cu.Stream)))
}

func (binding) memcpyDtoHAsync(dst []byte, src uint64, stream handle) status {
	return statusOf(cu.MemcpyDtoHAsync(unsafe.Pointer(&dst[0]), cu.DevicePtr(src), int64(len(dst)), stream.(cu.Stream)))
}

func (binding) memcpyDtoDAsync(dst, src uint64, bytes int, stream handle) status {
	return statusOf(cu.MemcpyDtoDAsync(cu.DevicePtr(dst), cu.DevicePtr(src), int64(bytes), stream.(cu.Stream)))
}

func (binding) memcpyPeerAsync(dst uint64, dstContext handle, src uint64, srcContext handle, bytes int, stream handle) status {
	return statusOf(cu.MemcpyPeerAsync(cu.DevicePtr(dst), dstContext.(cu.CUContext),
		cu.DevicePtr(src), srcContext.(cu.CUContext), int64(bytes), stream.(cu.Stream)))
}

func (binding) moduleLoadData(ptx string) (handle, status) { return withStatus(cu.LoadData(ptx)) }

func (binding) moduleUnload(module handle) status { return statusOf(module.(cu.Module).Unload()) }

func (binding) moduleGetFunction(module handle, name string) (handle, status) {
	return withStatus(module.(cu.Module).Function(name))
}

// launchKernel passes each word as a parameter. Launch lays them side by side,
// so the driver finds the whole struct at the first.
func (binding) launchKernel(function handle, grid, block int, words []uint64, stream handle) status {
	parameters := make([]unsafe.Pointer, len(words))
	for i := range words {
		parameters[i] = unsafe.Pointer(&words[i])
	}
	return statusOf(function.(cu.Function).Launch(grid, 1, 1, block, 1, 1, 0, stream.(cu.Stream), parameters))
}
