package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// The checks that look at elements. Each waits, and reads one number back.

func (c *call) checkDivisors(d *op.Division, divisors view) {
	if k, found := c.find(kernel{"find", "zero"}, divisors, 0); found {
		d.ZeroDivisor(&c.Check, k, divisors.Shape)
	}
}

func (c *call) checkIndices(indices view, n int) {
	if k, found := c.find(kernel{"find", "outside"}, indices, n); found {
		op.BadIndex(&c.Check, c.load(indices, k), k, indices.Shape, n)
	}
}

func (c *call) checkExact(a view, to elem.Kind) {
	if to.Includes(a.Kind) {
		return
	}
	if k, found := c.find(kernel{"find", "inexact"}.of(to), a, 0); found {
		op.CastExact.Inexact(&c.Check, to, c.load(a, k), k, a.Shape)
	}
}

// find returns the row-major number of the first element of a that test refuses.
func (c *call) find(test kernel, a view, argument int) (k int, found bool) {
	if a.Len() == 0 {
		return 0, false
	}
	return c.firstFound(func(first view) {
		numbers := numbering(a.Shape)
		numbers.Address = first.Address
		terms := []term{numbers, {view: a}}
		s := newMapLoop(packWidth(a.Kind), terms, loopsOver(terms).InStorageOrder(1))
		s.arguments[0] = uint64(argument)
		c.run(test.of(a.Kind), s)
	})
}

// firstFound has search queue a kernel that lowers a word to what it finds, and reads that back.
func (c *call) firstFound(search func(first view)) (k int, found bool) {
	first := c.temporary(elem.Int64, nil)
	if c.Err != nil {
		return 0, false
	}
	c.setBytes(first.Address, 0xff, first.bytes())
	search(first)
	k = c.readInt(first)
	return k, c.Err == nil && k >= 0
}

// readInt reads back the first element of an array of int64.
func (c *call) readInt(v view) int {
	var n [1]int64
	c.read(mem.Cast[byte](n[:]), v.Address)
	return int(n[0])
}

// load reads back element k, in row-major order, of v.
func (c *call) load(v view, k int) elem.Number {
	data := mem.Cast[byte](make([]uint64, 1))[:v.Kind.Size()]
	c.read(data, v.with(v.Layout, v.Offset(k)).Address)
	return elem.Load(v.Kind, data, 0)
}
