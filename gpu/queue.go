package gpu

import (
	"github.com/cumulus/cumulus/internal/cuda"
	"github.com/cumulus/cumulus/internal/cuda/kernels"
)

// lookUp returns the code of k. It does so after a failure too, so that a plan can be finished, unless k does not exist.
func (c *call) lookUp(k kernel) *kernels.Kernel {
	code, err := kernels.Find(k.family, k.name)
	if err != nil {
		c.driver(err)
		return new(kernels.Kernel)
	}
	return code
}

// moduleOf is what the driver is given for a kernel. Tests plant faults here.
var moduleOf = func(code *kernels.Kernel) cuda.Module { return code }

// start queues k on the given number of blocks. With none it does nothing.
func (c *call) start(k kernel, blocks int, p params) {
	if c.Err != nil || blocks == 0 {
		return
	}
	code := c.lookUp(k)
	if c.Err != nil {
		return
	}
	launch := func() error { return c.device.context.Launch(moduleOf(code), blocks, code.Threads, p) }
	err := launch()
	if cuda.IsOutOfMemory(err) { // loading a module takes device memory
		err = c.device.pool.card.makeRoomFor(launch)
	}
	c.driver(err)
}

// blocksFor returns how many of k's have so many threads.
func (c *call) blocksFor(k kernel, threads int) int {
	return ceilDiv(threads, max(1, c.lookUp(k).Threads))
}

// stridingBlocks returns how many to start of a kernel that strides over work for so many threads.
func (c *call) stridingBlocks(k kernel, threads int) int {
	return min(c.blocksFor(k, threads), maxStridingBlocks)
}

// setBytes queues the filling of device memory with one byte.
func (c *call) setBytes(address uint64, value byte, bytes int) {
	if c.Err == nil && bytes > 0 {
		c.driver(c.device.context.Set(address, value, bytes))
	}
}

// copyBytes queues a copy between parts of device memory that do not overlap.
func (c *call) copyBytes(dst, src uint64, bytes int) {
	if c.Err == nil && bytes > 0 {
		c.driver(c.device.context.Copy(dst, src, bytes))
	}
}

// write waits for the queued work, and copies src to the device.
func (c *call) write(address uint64, src []byte) {
	if c.Err == nil && len(src) > 0 {
		c.driver(c.device.context.Write(address, src))
	}
}

// read waits for the queued work, and fills dst from the device.
func (c *call) read(dst []byte, address uint64) {
	if c.Err == nil && len(dst) > 0 {
		c.driver(c.device.context.Read(dst, address))
	}
}

// sync waits for the queued work.
func (c *call) sync() {
	if c.Err == nil {
		c.driver(c.device.context.Sync())
	}
}

func (c *call) driver(err error) { checkDriver(&c.Check, err) }
