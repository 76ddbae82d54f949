package arrowconv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

// ReadParquet reads r so many rows at a time, as [FromRecord] converts them. The last
// piece may have fewer, and a file of no rows has no piece. Each piece is the caller's
// to keep. An error, or the end of ctx, ends the sequence. It does not close r.
//
// A malformed file is [mat.ErrArgument], one cut short also [io.ErrUnexpectedEOF], and
// one past [MaxFooter], [MaxPage] or [MaxExpansion] also [mat.ErrTooLarge].
func ReadParquet(ctx context.Context, r parquet.ReaderAtSeeker, rows int) iter.Seq2[*table.Table, error] {
	return func(yield func(*table.Table, error) bool) {
		if err := readParquet(ctx, r, rows, func(t *table.Table) bool { return yield(t, nil) }); err != nil {
			nameError("ReadParquet", &err)
			yield(nil, err)
		}
	}
}

func readParquet(ctx context.Context, r parquet.ReaderAtSeeker, rows int, yield func(*table.Table) bool) error {
	switch {
	case ctx == nil || isNil(r):
		return fail(mat.ErrArgument, "ctx or r is nil")
	case rows < 1:
		return fail(mat.ErrArgument, "rows is %d, and a piece needs at least 1", rows)
	}
	p := &parquetReader{source: &source{ReaderAtSeeker: r}}
	defer p.close()
	err := p.guard(ctx, func() error { return p.open(ctx, rows) })
	for err == nil {
		var piece *table.Table
		err = p.guard(ctx, func() (err error) {
			piece, err = p.next(ctx, rows)
			return err
		})
		if err == nil && (piece.Len() == 0 || !yield(piece)) {
			break
		}
	}
	return err
}

// A parquetReader cuts arrow-go's batches into pieces.
type parquetReader struct {
	source   *source
	batches  pqarrow.RecordReader
	builder  *tableBuilder
	used     int   // rows of the current batch
	length   int   // of the current batch
	promised int64 // rows that the footer has still to make good
}

// A batch is small, since arrow-go makes room for one before it knows that the rows exist.
const (
	mostBatchRows  = 1 << 16
	mostBatchCells = 1 << 20
)

func (p *parquetReader) open(ctx context.Context, rows int) error {
	footer, size, err := readFooter(p.source)
	if err != nil {
		return err
	}
	withDeltas, err := checkPages(ctx, p.source, footer, size)
	if err != nil {
		return err
	}
	zones := takeZones(footer)
	allocator := boundedAllocator{most: min(max(size, smallestCounted), math.MaxInt64/MaxExpansion) * MaxExpansion}
	properties := parquet.NewReaderProperties(allocator)
	properties.BufferedStreamEnabled = true // or a row group is read whole
	properties.MaxCompressedPageSize, properties.MaxUncompressedPageSize = min(size, MaxPage), MaxPage
	whole, err := file.NewParquetReader(p.source, file.WithMetadata(footer), file.WithReadProps(properties))
	if err != nil {
		return err
	}
	batchRows := min(rows, mostBatchRows, 1+mostBatchCells/max(1, footer.Schema.NumColumns()))
	reader, err := pqarrow.NewFileReader(whole, pqarrow.ArrowReadProperties{BatchSize: int64(batchRows)}, allocator)
	if err != nil {
		return err
	}
	var columns []arrow.Field
	for _, f := range reader.Manifest.Fields {
		columns = append(columns, inZone(*f.Field, zones))
	}
	if p.builder, err = newTableBuilder(columns); err != nil {
		return err
	}
	for _, c := range withDeltas {
		if err := checkDeltas(ctx, whole, c, allocator); err != nil {
			return err
		}
	}
	p.promised = footer.GetNumRows()
	p.batches, err = reader.GetRecordReader(ctx, nil, nil)
	return err
}

// next returns a piece, which has no rows at the end of the file.
func (p *parquetReader) next(ctx context.Context, rows int) (*table.Table, error) {
	for p.builder.rows < rows && ctx.Err() == nil {
		if p.used == p.length {
			if !p.batches.Next() {
				return p.last()
			}
			p.used, p.length = 0, int(p.batches.RecordBatch().NumRows())
			p.promised -= int64(p.length)
		}
		n := min(p.length-p.used, rows-p.builder.rows)
		if err := p.builder.add(p.batches.RecordBatch(), p.used, p.used+n); err != nil {
			return nil, err
		}
		p.used += n
	}
	return p.builder.take()
}

func (p *parquetReader) last() (*table.Table, error) {
	switch err := p.batches.Err(); {
	case err != nil:
		return nil, err
	case p.promised > 0:
		return nil, fail(errShort, "the footer promises %d more rows than the file has", p.promised)
	case p.promised < 0:
		return nil, fail(mat.ErrArgument, "the file has %d more rows than its footer says", -p.promised)
	}
	return p.builder.take()
}

// guard runs a step, and tells whose fault its error is. Arrow-go panics on some malformed files.
func (p *parquetReader) guard(ctx context.Context, step func() error) (err error) {
	defer func() {
		if reason := recover(); reason != nil {
			if err, _ = reason.(error); err == nil {
				err = fmt.Errorf("%v", reason)
			}
		}
		switch {
		case ctx.Err() != nil:
			err = ctx.Err()
		case p.source.err != nil:
			err = p.source.err
		case err != nil && !errors.Is(err, mat.ErrArgument):
			err = fail(errors.Join(mat.ErrArgument, err), "the file is malformed: %v", err)
		}
	}()
	return step()
}

func (p *parquetReader) close() {
	if p.batches != nil {
		p.batches.Release()
	}
}

// A source keeps the error of the user's reader, which arrow-go may reword or drop.
type source struct {
	parquet.ReaderAtSeeker
	err error
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, fail(mat.ErrArgument, "the file points before its own start")
	}
	n, err := s.ReaderAtSeeker.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

// WriteParquet writes t, as [ToRecord] converts it, with Snappy compression. It does not close w.
func WriteParquet(w io.Writer, t *table.Table) (err error) {
	defer nameError("WriteParquet", &err)
	if isNil(w) {
		return fail(mat.ErrArgument, "w is nil")
	}
	record, err := toRecord(t)
	if err != nil {
		return err
	}
	defer record.Release()

	const groupRows = 1 << 20 // as in pyarrow
	out := &sink{w: w}
	writer, err := pqarrow.NewFileWriter(record.Schema(), out,
		parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithMaxRowGroupLength(groupRows)),
		pqarrow.NewArrowWriterProperties(pqarrow.WithStoreSchema()))
	if err == nil {
		err = errors.Join(writer.Write(record), writer.Close())
	}
	return cmp.Or(out.err, err)
}

// A sink keeps a writer's first error to itself, and hides its Close, which arrow-go would call.
type sink struct {
	w   io.Writer
	err error
}

func (s *sink) Write(p []byte) (int, error) {
	if s.err == nil {
		_, s.err = s.w.Write(p)
	}
	return len(p), nil
}
