package move

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/kernel"
)

// The kernels move blocks that are 16 bytes' worth of dst's rows by 32 bytes. Their distances count bytes.
type (
	// A transposeKernel moves so many in each pass.
	transposeKernel func(dst, src []byte, dstRow, srcRow, dstNext, srcNext, blocks, dstPass, srcPass, passes int)
	// A bandKernel moves one row of blocks. It reads them whole, but writes only some rows, which are at
	// least two. It prefetches as many again, for a caller that goes tile by tile.
	bandKernel func(dst, src []byte, dstRow, srcRow, rows, blocks int)
)

// transpose is rect for neighbours along the rows of dst and down the columns of src.
func transpose(size int, dst, src *kernel.Plane, rows, cols int) {
	shift := bits.TrailingZeros(uint(size))
	tall, wide := 16>>shift, 32>>shift
	height, width := rows&-tall, cols&-wide
	switch {
	case rows == 1:
		width = 0
	case height == 0: // a block then reads on into the next columns, so the last are left out
		width = max(0, cols-tall/2) & -wide
		transposeBlocks(shift, dst, src, rows, width)
		height = rows
	default:
		transposeBlocks(shift, dst, src, height, width)
	}
	const longBand = 64 // columns, for which writing some rows again is quicker than taking the rest by elements
	if height < rows && width >= longBand {
		lastTo, lastFrom := dst.From(rows-tall, 0), src.From(rows-tall, 0)
		transposeBlocks(shift, &lastTo, &lastFrom, tall, width)
		height = rows
	}
	if width < cols && height > 0 {
		byElements(size, dst.From(0, width), src.From(0, width), height, cols-width)
	}
	if height < rows {
		byElements(size, dst.From(height, 0), src.From(height, 0), rows-height, cols)
	}
}

// transposeBlocks copies whole blocks, or some rows of one band of them. An element has 1<<shift bytes.
func transposeBlocks(shift int, dst, src *kernel.Plane, height, width int) {
	if width == 0 {
		return
	}
	size, tall, wide := 1<<shift, 16>>shift, 32>>shift
	down, across := max(1, height<<shift/16), width<<shift/32
	out := dst.Data[dst.At*size : (dst.At+(height-1)*dst.Row+width)*size]
	in := src.Data[src.At*size : (src.At+down*tall+(width-1)*src.Col)*size]
	dstRow, srcRow := dst.Row*size, src.Col*size
	// Finish the lines of the side with the longer stride first: there they
	// may all fall into one cache set.
	const mostBlocks = 64 // whose lines stay in the first cache until the next pass
	switch {
	case down == 1:
		vectorBand[size](out, in, dstRow, srcRow, height, across)
	case dstRow > srcRow:
		band := size * 2 // blocks of 32 rows, which are written in turns: fewer leave the memory idle
		for j := 0; j < across; j += mostBlocks {
			for i := 0; i < down; i += band {
				vectorTranspose[size](out[i*tall*dstRow+j*32:], in[i*16+j*wide*srcRow:], dstRow, srcRow, tall*dstRow, 16, min(band, down-i), 32, wide*srcRow, min(mostBlocks, across-j))
			}
		}
	default:
		for i := 0; i < down; i += mostBlocks {
			vectorTranspose[size](out[i*tall*dstRow:], in[i*16:], dstRow, srcRow, tall*dstRow, 16, min(mostBlocks, down-i), 32, wide*srcRow, across)
		}
	}
}
