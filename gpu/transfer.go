package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Upload returns a row-major copy of a on d. Any gonum matrix or view will do.
// It waits for the queued work and the copy, so a may be changed at once.
func Upload[T mat.Element](d *Device, a mat.Matrix[T]) (*Dense[T], error) {
	c := begin("Upload")
	return uploadNew[Dense[T]](c, d, array.Input[mat.Dense[T]](&c.Check, "a", a))
}

// UploadMask returns a copy of m on d. It waits as [Upload] does.
func UploadMask(d *Device, m *mask.Dense) (*Mask, error) {
	c := begin("UploadMask")
	return uploadNew[Mask](c, d, array.Operand(&c.Check, "m", m))
}

func uploadNew[D any, P pointer[D]](c *call, d *Device, host array.View) (P, error) {
	c.enter(d)
	p, out := output(c, P(nil), host.Shape)
	c.upload(out, host)
	return finish(c, p)
}

// Upload refills a, which may be a view, from src, which has exactly its
// shape. It waits for the queued work and the copy.
func (a *Dense[T]) Upload(src mat.Matrix[T]) error {
	c := begin("Upload")
	host := array.Input[mat.Dense[T]](&c.Check, "src", src)
	out := c.operand("the array", a)
	if !slices.Equal(host.Shape, out.Shape) {
		c.Fail(mat.ErrShape, "src has shape %v, but the array has shape %v", host.Shape, out.Shape)
	}
	c.upload(out, host)
	return c.end()
}

// expandedElements is about how many of a matrix that stores only its bands are sent at a time.
const expandedElements = 1 << 20

// upload makes one transfer, by packing whichever side has gaps. A matrix that
// stores only its bands goes some rows at a time.
func (c *call) upload(dst view, host array.View) {
	if c.Err != nil {
		return
	}
	if host.Bands == nil {
		c.uploadWhole(dst, host)
		return
	}
	rows, each := host.Shape[0], ceilDiv(expandedElements, host.Shape[1])
	for first := 0; first < rows && c.Err == nil; first += each {
		end := min(rows, first+each)
		c.uploadWhole(dst.with(c.Slice(dst.Layout, 0, first, end)), host.With(c.Slice(host.Layout, 0, first, end)))
	}
}

func (c *call) uploadWhole(dst view, host array.View) {
	if !host.IsFlat() {
		host = elementwise.Clone(&host)
	}
	if dst.IsContiguous() {
		c.write(dst.Address, host.Data[:dst.bytes()])
		return
	}
	packed := c.temporary(dst.Kind, dst.Shape)
	c.write(packed.Address, host.Data[:packed.bytes()])
	if c.Err == nil {
		c.copy(dst, packed)
	}
}

// Download waits for the queued work and copies a to dst, which may be a view,
// or to a new array if dst is nil.
func (a *Dense[T]) Download(dst *mat.Dense[T]) (*mat.Dense[T], error) { return download(a, dst) }

// Download waits for the queued work and copies m to dst, or to a new mask if dst is nil.
func (m *Mask) Download(dst *mask.Dense) (*mask.Dense, error) { return download(m, dst) }

func download[D array.Dense[T], T any](r resident, dst *D) (*D, error) {
	c := begin("Download")
	x := c.operand("the array", r)
	dst, out := array.Output(&c.Check, dst, x.Shape)
	c.download(out, x)
	return finish(c, dst)
}

func (c *call) download(out array.View, x view) {
	x = c.contiguous(x)
	c.sync() // so that an earlier fault leaves dst untouched
	switch {
	case c.Err != nil:
	case out.IsContiguous():
		c.read(out.Data[:x.bytes()], x.Address)
	default:
		packed := array.New(x.Kind, x.Shape)
		c.read(packed.Data, x.Address)
		if c.Err == nil {
			elementwise.Copy(&out, &packed)
		}
	}
}

// Item waits for the queued work and reads back the element with one index for
// each axis. With no index it reads the only element of an array of any rank.
func (a *Dense[T]) Item(index ...int) (T, error) {
	c := begin("Item")
	x := c.operand("the array", a)
	item := mat.Scalar(*new(T))
	c.read(array.ViewOf(item).Data, x.with(x.Layout, c.Item(x.Layout, index)).Address)
	return finish(c, item.At(0, 0))
}

// Item reports whether the element at index is marked, on the terms of [Dense.Item].
func (m *Mask) Item(index ...int) (bool, error) {
	c := begin("Item")
	x := c.operand("the mask", m)
	var bits [1]byte
	k := c.Item(x.Layout, index)
	c.read(bits[:], x.Address+uint64(k/8))
	return finish(c, bits[0]>>(k&7)&1 != 0)
}

// To returns a row-major copy of a on d, which may be a's own Device. Between
// two handles it waits for the work queued on both.
func (a *Dense[T]) To(d *Device) (*Dense[T], error) { return move(a, d) }

// To returns a copy of m on d, as [Dense.To] does of an array.
func (m *Mask) To(d *Device) (*Mask, error) { return move(m, d) }

func move[D any, P pointer[D]](p P, d *Device) (P, error) {
	from, to := begin("To"), beginOn("To", d)
	from.Err = to.Err
	x := from.contiguous(from.operand("the array", p))
	across := from.device != to.device
	if across {
		from.sync()
	}
	to.Err = from.Err
	moved, out := output(to, P(nil), x.Shape)
	if to.Err == nil && out.Len() > 0 {
		to.driver(d.context.CopyFrom(out.Address, from.device.context, x.Address, out.bytes()))
	}
	if across {
		to.sync() // the source's pool knows nothing of this stream
	}
	_ = from.end() // its error is to's as well
	return finish(to, moved)
}
