package strided

import (
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/mem"
)

// smallScan is the total Cost up to which planning a sweep takes
// longer than its best kernel saves.
const smallScan = 4096

// isSmall reports whether the scan is one block that any kernel takes as it lies.
func (a *Scan) isSmall(op *lanes.Op) bool {
	rank := len(a.Src.Shape)
	return (rank == 1 || rank == 2) && a.Src.Len()*op.Cost <= smallScan && a.Src.Kind == op.Stored &&
		a.Skip == nil && a.Restart == nil && a.From == nil && !a.Reassociate
}

type smallBlock struct {
	lanes.Block
	buffers [2]mem.Buffer
}

var smallBlocks mem.Pool[smallBlock]

func (a *Scan) runSmall(op *lanes.Op) {
	b := smallBlocks.Get()
	b.Steps, b.Lanes, b.Position = a.Src.Shape[a.Axis], 1, 0
	if len(a.Src.Shape) == 2 {
		b.Lanes = a.Src.Shape[1-a.Axis]
	}
	b.Chunk = b.Steps
	if a.Reverse {
		b.Position = int64(b.Steps - 1)
	}
	place := func(p *kernel.Plane, v *View) (adjacent bool) {
		p.Data, p.At, p.Row, p.Col = v.Data, 0, v.Strides[a.Axis], v.Strides[len(v.Strides)-1-a.Axis]
		if a.Reverse {
			p.At, p.Row = (b.Steps-1)*p.Row, -p.Row
		}
		return p.Col == 1
	}
	b.Adjacent = place(&b.Src, &a.Src)
	b.Adjacent = place(&b.Dst, &a.Dst) && b.Adjacent
	if op.Indexed {
		b.Adjacent = place(&b.Index, a.Index) && b.Adjacent
	}
	op.Prepare(&b.Block, a.Reverse, a.Exclusive)
	op.Allot(&b.State, b.buffers[:], b.Lanes)
	op.Clear(&b.Block)
	op.Across(&b.Block)
	b.Src.Data, b.Dst.Data, b.Index.Data = nil, nil, nil
	smallBlocks.Put(b)
}
