package gpu

import (
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/cumulus/cumulus/internal/cuda"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// minMajor is the compute capability that the kernels are compiled for.
const minMajor = 7

// Info describes a device.
type Info struct {
	Ordinal      int    // what Open takes
	Name         string // as the driver gives it
	Memory       uint64 // in bytes, used or not
	Major, Minor int    // the compute capability
}

func infoOf(ordinal int, p cuda.Properties) Info {
	return Info{Ordinal: ordinal, Name: p.Name, Memory: p.Memory, Major: p.Major, Minor: p.Minor}
}

// Devices lists the CUDA devices, those too old for [Open] included. With no
// driver or no device it returns [ErrUnavailable].
func Devices() ([]Info, error) {
	all, err := cuda.Devices()
	if err != nil {
		return nil, errs.New("gpu.Devices", ErrUnavailable, "%v", err)
	}
	infos := make([]Info, len(all))
	for ordinal, p := range all {
		infos[ordinal] = infoOf(ordinal, p)
	}
	return infos, nil
}

// A Device is a handle on a CUDA device, with a stream and a memory pool of its
// own. It is safe for use by many goroutines.
type Device struct {
	info    Info
	context *cuda.Context
	pool    *pool
	cleanup runtime.Cleanup

	mu      sync.Mutex // orders enter and Close
	closed  atomic.Bool
	calls   sync.WaitGroup
	closing sync.Once
}

// Open returns a new handle on the device with the given ordinal, in its
// primary context. It returns [ErrUnavailable], with the reason, if there is no
// driver or no such device, if the driver is for a CUDA before 12.1, or if the
// device's compute capability is below 7.0.
func Open(ordinal int) (*Device, error) {
	c := layout.Check{Package: "gpu", Op: "Open"}
	all, err := cuda.Devices()
	switch {
	case ordinal < 0:
		c.Fail(mat.ErrArgument, "ordinal %d is negative", ordinal)
	case err != nil:
		c.Fail(ErrUnavailable, "%v", err)
	case ordinal >= len(all):
		c.Fail(ErrUnavailable, "there is no device %d: the driver has %d", ordinal, len(all))
	case all[ordinal].Major < minMajor:
		p := all[ordinal]
		c.Fail(ErrUnavailable, "%s has compute capability %d.%d, which is below %d.0", p.Name, p.Major, p.Minor, minMajor)
	}
	if c.Err != nil {
		return nil, c.Err
	}
	context, err := cuda.Open(ordinal)
	if err != nil {
		return nil, errs.New("gpu.Open", ErrUnavailable, "%v", err)
	}
	d := &Device{info: infoOf(ordinal, all[ordinal]), context: context, pool: newPool(context, ordinal)}
	// Closing waits for the device, which a cleanup should not.
	d.cleanup = runtime.AddCleanup(d, func(p *pool) { go func() { _ = p.close() }() }, d.pool)
	return d, nil
}

// Info describes the device.
func (d *Device) Info() Info {
	if d == nil {
		return Info{}
	}
	return d.info
}

// String names the device by its ordinal, as in "gpu:0".
func (d *Device) String() string {
	if d == nil || d.context == nil {
		return "no device"
	}
	return "gpu:" + strconv.Itoa(d.info.Ordinal)
}

// Sync waits for all the work queued through d, and reports a fault in it.
func (d *Device) Sync() error {
	c := beginOn("Sync", d)
	c.sync()
	return c.end()
}

// Trim waits for the queued work and gives the memory of freed arrays back to
// the driver, for other handles and libraries to use.
func (d *Device) Trim() error {
	c := beginOn("Trim", d)
	if c.Err == nil {
		c.driver(d.pool.trim())
	}
	return c.end()
}

// Close waits for calls in progress and for the queued work, and frees every
// array made through d. Closing twice, or closing nil, does nothing. The garbage
// collector closes a Device once it and all its arrays are forgotten.
func (d *Device) Close() error {
	if d == nil || d.context == nil {
		return nil
	}
	c := layout.Check{Package: "gpu", Op: "Close"}
	d.closing.Do(func() {
		d.mu.Lock()
		d.closed.Store(true)
		d.mu.Unlock()
		d.calls.Wait()
		d.cleanup.Stop()
		checkDriver(&c, d.pool.close())
	})
	return c.Err
}

// enter reports whether d is open, and if so keeps it open until leave.
func (d *Device) enter() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed.Load() {
		return false
	}
	d.calls.Add(1)
	return true
}

func (d *Device) leave() { d.calls.Done() }
