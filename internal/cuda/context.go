package cuda

import (
	"cmp"
	"fmt"
	"runtime"
)

// minVersion is the CUDA that compiles the kernels. An older driver cannot read their PTX.
const minVersion = 12010

// A Context is a device's primary context, with one stream. Its methods may be
// called from any goroutine, but for Close.
type Context struct {
	device          int
	context, stream handle
	modules         *moduleCache
}

// Open returns a Context on the device with the given ordinal.
func Open(ordinal int) (*Context, error) {
	if err := start(); err != nil {
		return nil, err
	}
	if err := checkVersion(); err != nil {
		return nil, err
	}
	c := new(Context)
	var s status
	c.device, s = api.deviceGet(ordinal)
	if s != success {
		return nil, s.err("cuDeviceGet")
	}
	c.context, s = api.primaryCtxRetain(c.device)
	if s != success {
		return nil, s.err("cuDevicePrimaryCtxRetain")
	}
	stream, err := c.get("cuStreamCreate", func() (handle, status) { return api.streamCreate(streamDefault) })
	if err != nil {
		api.primaryCtxRelease(c.device)
		return nil, err
	}
	c.stream, c.modules = stream, retainModules(c.device)
	return c, nil
}

func checkVersion() error {
	version, s := api.driverGetVersion()
	if s != success || version >= minVersion {
		return s.err("cuDriverGetVersion")
	}
	text := func(version int) string { return fmt.Sprintf("%d.%d", version/1000, version%1000/10) }
	return fmt.Errorf("the driver is for CUDA %s, and the kernels need %s or later", text(version), text(minVersion))
}

// Close gives up the modules, the stream and the context, even after a
// failure. The caller has waited for the stream.
func (c *Context) Close() error {
	return cmp.Or(c.modules.release(c),
		c.do("cuStreamDestroy", func() status { return api.streamDestroy(c.stream) }),
		api.primaryCtxRelease(c.device).err("cuDevicePrimaryCtxRelease"))
}

// do makes a call with the context current. A context belongs to an OS thread,
// and that thread may be another library's too, so it is left as it was found.
func (c *Context) do(name string, call func() status) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if s := api.ctxPushCurrent(c.context); s != success {
		return s.err("cuCtxPushCurrent")
	}
	return cmp.Or(call().err(name), api.ctxPopCurrent().err("cuCtxPopCurrent"))
}

// get is do for a call that gives a handle, which is nil after a failure.
func (c *Context) get(name string, call func() (handle, status)) (got handle, err error) {
	err = c.do(name, func() status {
		h, s := call()
		if s == success {
			got = h
		}
		return s
	})
	return got, err
}

// Sync waits for the stream.
func (c *Context) Sync() error {
	return c.do("cuStreamSynchronize", func() status { return api.streamSynchronize(c.stream) })
}

// Memory returns how many bytes of the device's are free, and how many it has.
func (c *Context) Memory() (free, total uint64, err error) {
	err = c.do("cuMemGetInfo", func() (s status) {
		free, total, s = api.memGetInfo()
		return s
	})
	return free, total, err
}

// Alloc returns the address of new device memory, which is a multiple of 256.
func (c *Context) Alloc(bytes int) (address uint64, err error) {
	err = c.do("cuMemAlloc", func() (s status) {
		address, s = api.memAlloc(bytes)
		return s
	})
	if err != nil {
		return 0, fmt.Errorf("allocating %d bytes: %w", bytes, err)
	}
	return address, nil
}

// Free frees memory from Alloc, which no queued work may use.
func (c *Context) Free(address uint64) error {
	return c.do("cuMemFree", func() status { return api.memFree(address) })
}

// Set queues the filling of device memory with one byte.
func (c *Context) Set(address uint64, value byte, bytes int) error {
	return c.do("cuMemsetD8Async", func() status { return api.memsetD8Async(address, value, bytes, c.stream) })
}

// Copy queues a copy within the device.
func (c *Context) Copy(dst, src uint64, bytes int) error {
	return c.do("cuMemcpyDtoDAsync", func() status { return api.memcpyDtoDAsync(dst, src, bytes, c.stream) })
}

// CopyFrom queues a copy from the memory of another Context. It does not wait
// for that one's stream.
func (c *Context) CopyFrom(dst uint64, other *Context, src uint64, bytes int) error {
	if other.device == c.device {
		return c.Copy(dst, src, bytes)
	}
	return c.do("cuMemcpyPeerAsync", func() status {
		return api.memcpyPeerAsync(dst, c.context, src, other.context, bytes, c.stream)
	})
}

// Write copies src, which is not empty, to the device, and waits for that.
func (c *Context) Write(dst uint64, src []byte) error {
	return c.transfer("cuMemcpyHtoDAsync", src, func() status { return api.memcpyHtoDAsync(dst, src, c.stream) })
}

// Read fills dst, which is not empty, from the device, and waits for that.
func (c *Context) Read(dst []byte, src uint64) error {
	return c.transfer("cuMemcpyDtoHAsync", dst, func() status { return api.memcpyDtoHAsync(dst, src, c.stream) })
}

// transfer keeps host in place for as long as the driver may use it.
func (c *Context) transfer(name string, host []byte, queue func() status) error {
	var pinner runtime.Pinner
	pinner.Pin(&host[0])
	defer pinner.Unpin()
	if err := c.do(name, queue); err != nil {
		return err
	}
	return c.Sync()
}
