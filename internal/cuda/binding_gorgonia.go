//go:build !nogpu && cuda && cgo

package cuda

/*
#include <stddef.h>

// gorgonia.org/cu links the driver, but does not bind these three.
int cuGetErrorName(unsigned error, const char **name);
int cuGetErrorString(unsigned error, const char **text);
int cuMemAllocHost_v2(void **memory, size_t bytes);

// Its copies take a void pointer, for which cgo refuses any object that holds Go
// pointers, even if the bytes to copy are a plain array within it.
int cuMemcpyHtoDAsync_v2(unsigned long long dst, const unsigned char *src, size_t bytes, void *stream);
int cuMemcpyDtoHAsync_v2(unsigned char *dst, unsigned long long src, size_t bytes, void *stream);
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

func (binding) driverGetVersion() (int, status) { return cu.Version(), success }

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

func (binding) streamWaitEvent(stream, event handle) status {
	return statusOf(stream.(cu.Stream).Wait(event.(cu.Event), 0))
}

func (binding) eventCreate(flags int) (handle, status) {
	return withStatus(cu.MakeEvent(cu.EventFlags(flags)))
}

func (binding) eventRecord(event, stream handle) status {
	return statusOf(event.(cu.Event).Record(stream.(cu.Stream)))
}

func (binding) eventSynchronize(event handle) status { return statusOf(event.(cu.Event).Synchronize()) }

func (binding) eventDestroy(event handle) status {
	e := event.(cu.Event)
	return statusOf(cu.DestroyEvent(&e))
}

func (binding) memAllocHost(bytes int) ([]byte, status) {
	var first unsafe.Pointer
	if s := status(C.cuMemAllocHost_v2(&first, C.size_t(bytes))); s != success {
		return nil, s
	}
	return unsafe.Slice((*byte)(first), bytes), success
}

func (binding) memFreeHost(memory []byte) status {
	return statusOf(cu.MemFreeHost(unsafe.Pointer(&memory[0])))
}

func (binding) memGetInfo() (free, total uint64, s status) {
	freeBytes, totalBytes, err := cu.MemInfo()
	return uint64(freeBytes), uint64(totalBytes), statusOf(err)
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
	return status(C.cuMemcpyHtoDAsync_v2(C.ulonglong(dst), (*C.uchar)(&src[0]), C.size_t(len(src)), unsafe.Pointer(stream.(cu.Stream).C())))
}

func (binding) memcpyDtoHAsync(dst []byte, src uint64, stream handle) status {
	return status(C.cuMemcpyDtoHAsync_v2((*C.uchar)(&dst[0]), C.ulonglong(src), C.size_t(len(dst)), unsafe.Pointer(stream.(cu.Stream).C())))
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
