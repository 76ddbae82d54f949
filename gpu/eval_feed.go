package gpu

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/cuda"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
)

// A feed uploads the pieces of some series, each while the one before is in use.
// The parts of a piece lie one after another, in one of two blocks of the device.
type feed struct {
	*pieces
	call     *call // keeps the device open
	uploader *cuda.Uploader
	blocks   [2]*held
	inUse    []*held
}

// partAlignment is that of the driver's own blocks.
const partAlignment = 256

func (p *pieces) newFeed() *feed {
	f := &feed{pieces: p, call: beginOn("Eval", p.device)}
	c, bytes := f.call, f.eachPart(0, func(int, int, *array.View) {})
	for i := range f.blocks {
		f.blocks[i] = c.keep(c.allocate(elem.Int64, []int{bytes / elem.Int64.Size()}))
	}
	if c.Err == nil {
		var err error
		f.uploader, err = p.device.context.NewUploader(bytes)
		c.driver(err)
	}
	f.send(0)
	return f
}

// eachPart visits the rows of each series in the piece from start on, with their offset in it. It returns the piece's size.
func (f *feed) eachPart(start int, visit func(value, offset int, rows *array.View)) (bytes int) {
	for _, value := range f.series {
		whole := f.inputs[value].Host
		rows := whole.With(f.call.Slice(whole.Layout, 0, start, min(f.flow.Rows, start+f.pieceRows)))
		visit(value, bytes, &rows)
		bytes += layout.RoundUp(rows.Kind.Bytes(rows.Len()), partAlignment)
	}
	return bytes
}

func (f *feed) slotOf(start int) int { return start / f.pieceRows % len(f.blocks) }

func (f *feed) send(start int) {
	if f.call.Err != nil || start >= f.flow.Rows {
		return
	}
	f.call.driver(f.uploader.Send(f.slotOf(start), f.blocks[f.slotOf(start)].view.Address, func(pinned []byte) int {
		return f.eachPart(start, func(_, offset int, rows *array.View) {
			packed := array.View{Layout: layout.RowMajor(rows.Shape), Kind: rows.Kind, Data: pinned[offset:][:rows.Kind.Bytes(rows.Len())]}
			if packed.Kind == elem.Bit {
				clear(packed.Data) // for the spare bits
			}
			elementwise.Copy(&packed, rows)
		})
	}))
}

// next sends the piece after the one from start on, and gives each series a cell with its rows of this one.
func (f *feed) next(start int, cells map[int]*graph.Cell) error {
	f.send(start + f.pieceRows)
	if f.call.Err == nil {
		f.call.driver(f.uploader.Use(f.slotOf(start)))
	}
	if f.call.Err != nil {
		return f.call.Err
	}
	f.releaseParts()
	block := f.blocks[f.slotOf(start)]
	f.eachPart(start, func(value, offset int, rows *array.View) {
		part := block.with(view{Layout: layout.RowMajor(rows.Shape), Kind: rows.Kind, Address: block.view.Address + uint64(offset)})
		f.inUse, cells[value] = append(f.inUse, part), cellOf(part)
		cells[value].IsRows = true
	})
	return nil
}

func (f *feed) releaseParts() {
	for _, part := range f.inUse {
		part.Release()
	}
	f.inUse = f.inUse[:0]
}

func (f *feed) close() error {
	if f.uploader != nil {
		f.call.driver(f.uploader.Close())
	}
	f.releaseParts()
	for _, block := range f.blocks {
		block.Release()
	}
	return f.call.end()
}
