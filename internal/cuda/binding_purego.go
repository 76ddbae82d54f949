//go:build !nogpu && !cuda && (linux || windows) && (amd64 || arm64)

package cuda

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A binding holds the addresses of the driver's functions.
type binding struct {
	cuInit, cuDriverGetVersion, cuGetErrorName, cuGetErrorString                           symbol
	cuDeviceGetCount, cuDeviceGet, cuDeviceGetName, cuDeviceTotalMem, cuDeviceGetAttribute symbol
	cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRelease, cuCtxPushCurrent, cuCtxPopCurrent symbol
	cuStreamCreate, cuStreamSynchronize, cuStreamDestroy                                   symbol
	cuStreamWaitEvent, cuEventCreate, cuEventRecord, cuEventSynchronize, cuEventDestroy    symbol
	cuMemAllocHost, cuMemFreeHost                                                          symbol
	cuMemGetInfo, cuMemAlloc, cuMemFree, cuMemsetD8Async                                   symbol
	cuMemcpyHtoDAsync, cuMemcpyDtoHAsync, cuMemcpyDtoDAsync, cuMemcpyPeerAsync             symbol
	cuModuleLoadData, cuModuleUnload, cuModuleGetFunction, cuLaunchKernel                  symbol
}

// symbols returns b's fields by the names that cuda.h maps them to.
func (b *binding) symbols() map[string]*symbol {
	return map[string]*symbol{
		"cuInit":                       &b.cuInit,
		"cuDriverGetVersion":           &b.cuDriverGetVersion,
		"cuGetErrorName":               &b.cuGetErrorName,
		"cuGetErrorString":             &b.cuGetErrorString,
		"cuDeviceGetCount":             &b.cuDeviceGetCount,
		"cuDeviceGet":                  &b.cuDeviceGet,
		"cuDeviceGetName":              &b.cuDeviceGetName,
		"cuDeviceTotalMem_v2":          &b.cuDeviceTotalMem,
		"cuDeviceGetAttribute":         &b.cuDeviceGetAttribute,
		"cuDevicePrimaryCtxRetain":     &b.cuDevicePrimaryCtxRetain,
		"cuDevicePrimaryCtxRelease_v2": &b.cuDevicePrimaryCtxRelease,
		"cuCtxPushCurrent_v2":          &b.cuCtxPushCurrent,
		"cuCtxPopCurrent_v2":           &b.cuCtxPopCurrent,
		"cuStreamCreate":               &b.cuStreamCreate,
		"cuStreamSynchronize":          &b.cuStreamSynchronize,
		"cuStreamDestroy_v2":           &b.cuStreamDestroy,
		"cuStreamWaitEvent":            &b.cuStreamWaitEvent,
		"cuEventCreate":                &b.cuEventCreate,
		"cuEventRecord":                &b.cuEventRecord,
		"cuEventSynchronize":           &b.cuEventSynchronize,
		"cuEventDestroy_v2":            &b.cuEventDestroy,
		"cuMemAllocHost_v2":            &b.cuMemAllocHost,
		"cuMemFreeHost":                &b.cuMemFreeHost,
		"cuMemGetInfo_v2":              &b.cuMemGetInfo,
		"cuMemAlloc_v2":                &b.cuMemAlloc,
		"cuMemFree_v2":                 &b.cuMemFree,
		"cuMemsetD8Async":              &b.cuMemsetD8Async,
		"cuMemcpyHtoDAsync_v2":         &b.cuMemcpyHtoDAsync,
		"cuMemcpyDtoHAsync_v2":         &b.cuMemcpyDtoHAsync,
		"cuMemcpyDtoDAsync_v2":         &b.cuMemcpyDtoDAsync,
		"cuMemcpyPeerAsync":            &b.cuMemcpyPeerAsync,
		"cuModuleLoadData":             &b.cuModuleLoadData,
		"cuModuleUnload":               &b.cuModuleUnload,
		"cuModuleGetFunction":          &b.cuModuleGetFunction,
		"cuLaunchKernel":               &b.cuLaunchKernel,
	}
}

func load() (driver, error) {
	library, err := openLibrary()
	if err != nil {
		return nil, fmt.Errorf("cannot load the CUDA driver %s: %w", libraryName, err)
	}
	b := new(binding)
	for name, field := range b.symbols() {
		address, err := findSymbol(library, name)
		if err != nil {
			return nil, fmt.Errorf("the CUDA driver is too old: it lacks %s", name)
		}
		*field = symbol(address)
	}
	return b, nil
}

// A symbol is a C function that takes integers and pointers and returns a CUresult.
type symbol uintptr

// call keeps a pointer alive and in place only if it is converted to uintptr
// in the argument list itself.
//
//go:uintptrescapes
func (f symbol) call(args ...uintptr) status {
	result, _, _ := purego.SyscallN(uintptr(f), args...)
	return status(result)
}

// get calls a function whose first parameter receives a T.
func get[T any](f symbol, args ...uintptr) (T, status) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	out := new(T)
	pinner.Pin(out)
	s := f.call(append([]uintptr{uintptr(unsafe.Pointer(out))}, args...)...)
	return *out, s
}

func getInt(f symbol, args ...uintptr) (int, status) {
	n, s := get[int32](f, args...)
	return int(n), s
}

func (b *binding) init() status { return b.cuInit.call(0) }

func (b *binding) driverGetVersion() (int, status) { return getInt(b.cuDriverGetVersion) }

func (b *binding) errorText(s status) (name, text string) {
	lookUp := func(f symbol) string {
		var first *byte
		if f.call(uintptr(s), uintptr(unsafe.Pointer(&first))) != success {
			return ""
		}
		return goString(first)
	}
	return lookUp(b.cuGetErrorName), lookUp(b.cuGetErrorString)
}

func (b *binding) deviceGetCount() (int, status) { return getInt(b.cuDeviceGetCount) }

func (b *binding) deviceGet(ordinal int) (int, status) {
	return getInt(b.cuDeviceGet, uintptr(ordinal))
}

func (b *binding) deviceGetName(device int) (string, status) {
	const room = 256
	buffer, s := get[[room + 1]byte](b.cuDeviceGetName, room, uintptr(device))
	return goString(&buffer[0]), s
}

func (b *binding) deviceTotalMem(device int) (uint64, status) {
	return get[uint64](b.cuDeviceTotalMem, uintptr(device))
}

func (b *binding) deviceGetAttribute(attribute, device int) (int, status) {
	return getInt(b.cuDeviceGetAttribute, uintptr(attribute), uintptr(device))
}

func (b *binding) primaryCtxRetain(device int) (handle, status) {
	return get[uintptr](b.cuDevicePrimaryCtxRetain, uintptr(device))
}

func (b *binding) primaryCtxRelease(device int) status {
	return b.cuDevicePrimaryCtxRelease.call(uintptr(device))
}

func (b *binding) ctxPushCurrent(context handle) status {
	return b.cuCtxPushCurrent.call(context.(uintptr))
}

func (b *binding) ctxPopCurrent() status {
	var popped uintptr
	return b.cuCtxPopCurrent.call(uintptr(unsafe.Pointer(&popped)))
}

func (b *binding) streamCreate(flags int) (handle, status) {
	return get[uintptr](b.cuStreamCreate, uintptr(flags))
}

func (b *binding) streamSynchronize(stream handle) status {
	return b.cuStreamSynchronize.call(stream.(uintptr))
}

func (b *binding) streamDestroy(stream handle) status {
	return b.cuStreamDestroy.call(stream.(uintptr))
}

func (b *binding) streamWaitEvent(stream, event handle) status {
	return b.cuStreamWaitEvent.call(stream.(uintptr), event.(uintptr), 0)
}

func (b *binding) eventCreate(flags int) (handle, status) {
	return get[uintptr](b.cuEventCreate, uintptr(flags))
}

func (b *binding) eventRecord(event, stream handle) status {
	return b.cuEventRecord.call(event.(uintptr), stream.(uintptr))
}

func (b *binding) eventSynchronize(event handle) status {
	return b.cuEventSynchronize.call(event.(uintptr))
}

func (b *binding) eventDestroy(event handle) status { return b.cuEventDestroy.call(event.(uintptr)) }

func (b *binding) memAllocHost(bytes int) ([]byte, status) {
	first, s := get[*byte](b.cuMemAllocHost, uintptr(bytes))
	if s != success {
		return nil, s
	}
	return unsafe.Slice(first, bytes), s
}

func (b *binding) memFreeHost(memory []byte) status {
	return b.cuMemFreeHost.call(uintptr(unsafe.Pointer(&memory[0])))
}

func (b *binding) memGetInfo() (free, total uint64, s status) {
	s = b.cuMemGetInfo.call(uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total)))
	return free, total, s
}

func (b *binding) memAlloc(bytes int) (uint64, status) {
	return get[uint64](b.cuMemAlloc, uintptr(bytes))
}

func (b *binding) memFree(address uint64) status { return b.cuMemFree.call(uintptr(address)) }

func (b *binding) memsetD8Async(address uint64, value byte, bytes int, stream handle) status {
	return b.cuMemsetD8Async.call(uintptr(address), uintptr(value), uintptr(bytes), stream.(uintptr))
}

func (b *binding) memcpyHtoDAsync(dst uint64, src []byte, stream handle) status {
	return b.cuMemcpyHtoDAsync.call(uintptr(dst), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)), stream.(uintptr))
}

func (b *binding) memcpyDtoHAsync(dst []byte, src uint64, stream handle) status {
	return b.cuMemcpyDtoHAsync.call(uintptr(unsafe.Pointer(&dst[0])), uintptr(src), uintptr(len(dst)), stream.(uintptr))
}

func (b *binding) memcpyDtoDAsync(dst, src uint64, bytes int, stream handle) status {
	return b.cuMemcpyDtoDAsync.call(uintptr(dst), uintptr(src), uintptr(bytes), stream.(uintptr))
}

func (b *binding) memcpyPeerAsync(dst uint64, dstContext handle, src uint64, srcContext handle, bytes int, stream handle) status {
	return b.cuMemcpyPeerAsync.call(uintptr(dst), dstContext.(uintptr), uintptr(src), srcContext.(uintptr), uintptr(bytes), stream.(uintptr))
}

func terminated(text string) *byte { return &append([]byte(text), 0)[0] }

func (b *binding) moduleLoadData(ptx string) (handle, status) {
	var module uintptr
	s := b.cuModuleLoadData.call(uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(terminated(ptx))))
	return module, s
}

func (b *binding) moduleUnload(module handle) status { return b.cuModuleUnload.call(module.(uintptr)) }

func (b *binding) moduleGetFunction(module handle, name string) (handle, status) {
	var function uintptr
	s := b.cuModuleGetFunction.call(uintptr(unsafe.Pointer(&function)), module.(uintptr), uintptr(unsafe.Pointer(terminated(name))))
	return function, s
}

// A parameterBuffer is cuLaunchKernel's list of extras, which passes the
// parameters as one buffer and so lets the driver check their size.
type parameterBuffer struct {
	pointerKey uintptr
	pointer    *uint64
	sizeKey    uintptr
	size       *uintptr
	end        uintptr // CU_LAUNCH_PARAM_END is 0
	bytes      uintptr // what size points to
}

const (
	launchParamBufferPointer = 1 // CU_LAUNCH_PARAM_BUFFER_POINTER
	launchParamBufferSize    = 2 // CU_LAUNCH_PARAM_BUFFER_SIZE
)

func (b *binding) launchKernel(function handle, grid, block int, words []uint64, stream handle) status {
	extra := &parameterBuffer{
		pointerKey: launchParamBufferPointer, pointer: &words[0],
		sizeKey: launchParamBufferSize, bytes: uintptr(8 * len(words)),
	}
	extra.size = &extra.bytes
	return b.cuLaunchKernel.call(function.(uintptr), uintptr(grid), 1, 1, uintptr(block), 1, 1,
		0, stream.(uintptr), 0, uintptr(unsafe.Pointer(extra)))
}
