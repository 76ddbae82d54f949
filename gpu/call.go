package gpu

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// A call is one operation on one device. Like the Check in it, it keeps the
// first failure, after which its methods queue nothing and return views of no
// storage. Every call ends in end or finish:
//
//	c := begin(op.Neg.Name)
//	x := c.operand("a", a)
//	dst, out := output(c, dst, op.Neg.Check(&c.Check, x.Kind, x.Shape))
//	c.apply(kernel{"arith", "neg"}.of(x.Kind), out, term{view: x})
//	return finish(c, dst)
//
// Calls from several goroutines interleave on the device's one stream. That is
// safe because a call holds all the memory it uses until its last launch is
// queued, so whoever has that memory next queues behind it.
type call struct {
	layout.Check
	device  *Device        // that of the first operand
	held    []*storage     // operands and scratch
	results []*deviceArray // freed if the call fails
	room    [6]*storage
}

// begin starts the operation with the given name, such as "CumSum".
func begin(name string) *call {
	c := &call{Check: layout.Check{Package: "gpu", Op: name}}
	c.held = c.room[:0]
	return c
}

// beginOn is begin for an operation that takes a device and no operand.
func beginOn(name string, d *Device) *call {
	c := begin(name)
	c.enter(d)
	return c
}

// enter keeps d open until the call ends. No code of the user's runs after it,
// such as a matrix's At, since a panic there would keep d open for ever.
func (c *call) enter(d *Device) {
	switch {
	case d == nil || d.context == nil:
		c.Fail(mat.ErrArgument, "the device is nil or was not made by Open")
	case d.enter():
		c.device = d
	default:
		c.Fail(ErrFreed, "%v is closed", d)
	}
}

// end gives back what the call holds, and returns its error.
func (c *call) end() error {
	for _, s := range c.held {
		s.release()
	}
	if c.Err != nil {
		for _, a := range c.results {
			a.free()
		}
	}
	if c.device != nil {
		c.device.leave()
	}
	return c.Err
}

// finish ends the call and returns result, or the zero R if the call failed.
func finish[R any](c *call, result R) (R, error) {
	if err := c.end(); err != nil {
		var zero R
		return zero, err
	}
	return result, nil
}
