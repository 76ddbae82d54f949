package arrowconv

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
)

// mostBlockValues bounds a block of deltas. Writers use from 128 to 2,048.
const mostBlockValues = 1 << 16

// deltaRuns is how many runs of bit-packed deltas begin the values of a page.
var deltaRuns = map[parquet.Encoding]int{
	parquet.Encodings.DeltaBinaryPacked: 1, parquet.Encodings.DeltaLengthByteArray: 1, parquet.Encodings.DeltaByteArray: 2,
}

// checkDeltas expands the pages of a flat column, since arrow-go makes room for a block of
// deltas, and for the lengths of a page's strings, on the word of the page's contents.
func checkDeltas(ctx context.Context, whole *file.Reader, c chunk, allocator boundedAllocator) error {
	pages, err := whole.RowGroup(c.group).GetColumnPageReader(c.column)
	if err != nil {
		return err
	}
	defer func() { _ = pages.Close() }()
	hasLevels := whole.MetaData().Schema.Column(c.column).MaxDefinitionLevel() > 0
	for ctx.Err() == nil && pages.Next() {
		page := pages.Page()
		encoding := parquet.Encoding(page.Encoding())
		if deltaRuns[encoding] == 0 {
			continue
		}
		if encoding != parquet.Encodings.DeltaBinaryPacked {
			const lengthBytes = 4
			allocator.check(lengthBytes * int64(page.NumValues()))
		}
		in := bytes.NewReader(page.Data()[levelBytes(page, hasLevels):])
		for range deltaRuns[encoding] {
			if err := skipDeltas(in); err != nil {
				return err
			}
		}
	}
	return pages.Err()
}

// levelBytes returns how many bytes come before a page's values.
func levelBytes(page file.Page, hasLevels bool) int {
	switch page := page.(type) {
	case *file.DataPageV2:
		return int(page.RepetitionLevelByteLen()) + int(page.DefinitionLevelByteLen())
	case *file.DataPageV1:
		if hasLevels && page.DefinitionLevelEncoding() == parquet.Encodings.RLE {
			return 4 + int(binary.LittleEndian.Uint32(page.Data()))
		} else if hasLevels {
			return (int(page.NumValues()) + 7) / 8
		}
	}
	return 0
}

// skipDeltas reads a run of DELTA_BINARY_PACKED: a header with the first value, and then blocks, each of
// which is a least delta, a width for each miniblock, and the miniblocks that are needed.
// A run that is cut short is arrow-go's to report.
func skipDeltas(in *bytes.Reader) error {
	number := func() uint64 {
		n, _ := binary.ReadUvarint(in)
		return n
	}
	blockValues, miniblocks, values, _ := number(), number(), number(), number()
	if blockValues > mostBlockValues {
		return fail(errTooLarge, "a block of deltas has %d values, above the limit of %d", blockValues, mostBlockValues)
	}
	if miniblocks == 0 || miniblocks > blockValues {
		return nil
	}
	widths, miniblockValues := make([]byte, miniblocks), blockValues/miniblocks
	for read := uint64(1); read < values && in.Len() > 0; {
		number()
		_, _ = in.Read(widths)
		for _, width := range widths {
			if read < values {
				_, _ = in.Seek(int64(miniblockValues)*int64(width)/8, io.SeekCurrent)
				read += miniblockValues
			}
		}
	}
	return nil
}
