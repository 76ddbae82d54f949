package arrowconv

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"
	"github.com/klauspost/compress/zstd"

	"github.com/cumulus/cumulus/mat"
)

// A chunk is one column of one row group.
type chunk struct{ group, column int }

// checkPages reads the start of every page. Snappy and Zstandard make room for the size
// that their own data claims, and arrow-go for a dictionary's count, so neither may
// pass the page's size, which is held to the limits. It returns the chunks that have deltas.
func checkPages(ctx context.Context, r io.ReaderAt, footer *metadata.FileMetaData, fileSize int64) (withDeltas []chunk, err error) {
	in, walked := bufio.NewReaderSize(nil, 512), int64(0)
	for group := range footer.RowGroups {
		for column := range footer.RowGroup(group).NumColumns() {
			c, err := footer.RowGroup(group).ColumnChunk(column)
			if err != nil {
				return nil, err
			}
			at, hasDeltas := c.DataPageOffset(), false
			if dictionary := c.DictionaryPageOffset(); c.HasDictionaryPage() && 0 < dictionary && dictionary < at {
				at = dictionary
			}
			for end := at + c.TotalCompressedSize(); at < end && c.NumValues() > 0 && ctx.Err() == nil; {
				h, size, err := checkPage(in, io.NewSectionReader(r, at, end-at), c.Compression())
				at, walked = at+size, walked+size
				if err == nil && walked > fileSize {
					err = fail(mat.ErrArgument, "the pages overlap, or pass the end of the file")
				}
				if err != nil {
					return nil, fail(err, "column %q, row group %d: %v", c.PathInSchema().String(), group, err)
				}
				hasDeltas = hasDeltas || deltaRuns[parquet.Encoding(h.encodings[0])]+deltaRuns[parquet.Encoding(h.encodings[1])] > 0
			}
			if hasDeltas {
				withDeltas = append(withDeltas, chunk{group, column})
			}
		}
	}
	return withDeltas, nil
}

// A pageHeader has the numbers of parquet.thrift's PageHeader that sizes depend on.
type pageHeader struct {
	expanded, stored   int32 // bytes after the header
	dictionaryValues   int32
	encodings          [2]int32 // of the values, in a page of version 1 or 2
	levels             [2]int32 // bytes before the compressed ones, in a page of version 2
	isLeftUncompressed bool
}

func readPageHeader(in io.Reader) (h pageHeader, err error) {
	ctx, p := context.Background(), thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: in}, nil)
	number := func(to *int32) field {
		return field{thrift.I32, func() (err error) {
			*to, err = p.ReadI32(ctx)
			return err
		}}
	}
	nested := func(known fields) field { return field{thrift.STRUCT, func() error { return walkStruct(p, known) }} }
	isCompressed := field{thrift.BOOL, func() error {
		is, err := p.ReadBool(ctx)
		h.isLeftUncompressed = !is
		return err
	}}
	err = walkStruct(p, fields{
		2: number(&h.expanded), 3: number(&h.stored),
		5: nested(fields{2: number(&h.encodings[0])}),
		7: nested(fields{1: number(&h.dictionaryValues)}),
		8: nested(fields{4: number(&h.encodings[1]), 5: number(&h.levels[0]), 6: number(&h.levels[1]), 7: isCompressed}),
	})
	return h, err
}

// checkPage returns the header and the size of the page that section begins with. In is its to use.
func checkPage(in *bufio.Reader, section *io.SectionReader, codec compress.Compression) (h pageHeader, size int64, err error) {
	in.Reset(section)
	h, err = readPageHeader(in)
	if err != nil {
		return h, 0, fail(mat.ErrArgument, "a page's header is malformed: %v", err)
	}
	read, _ := section.Seek(0, io.SeekCurrent)
	size = read - int64(in.Buffered()) + int64(h.stored)
	levels, claimed := int(h.levels[0])+int(h.levels[1]), uint64(0)
	if !h.isLeftUncompressed && int(h.stored) > levels {
		_, _ = in.Discard(levels)
		start, _ := in.Peek(zstd.HeaderMaxSize) // a short page is arrow-go's to report
		claimed = claimedSize(codec, start)
	}
	if h.stored < 0 || h.expanded < 0 || claimed > uint64(h.expanded) || h.dictionaryValues/8 > h.expanded {
		return h, 0, fail(mat.ErrArgument, "a page of %d bytes claims more than it can hold", h.expanded)
	}
	return h, size, nil
}

// claimedSize returns what compressed data that begins with start says it expands to, or 0.
func claimedSize(codec compress.Compression, start []byte) (size uint64) {
	var frame zstd.Header
	switch {
	case codec == compress.Codecs.Snappy:
		size, _ = binary.Uvarint(start)
	case codec == compress.Codecs.Zstd && frame.Decode(start) == nil:
		size = frame.FrameContentSize
	}
	return size
}
