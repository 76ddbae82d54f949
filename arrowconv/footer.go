package arrowconv

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/cumulus/cumulus/mat"
)

// The limits on a Parquet file.
const (
	MaxFooter = 256 << 20 // bytes
	MaxPage   = 256 << 20 // bytes, compressed or not; writers aim at 1 MiB
	// MaxExpansion is how many times the file's size one buffer may take, which is
	// the most that Zstandard achieves. A file counts as at least 1 KiB.
	MaxExpansion = 1 << 15

	smallestCounted = 1 << 10
)

// Faults of a file that a second sentinel describes too.
var (
	errShort    = errors.Join(mat.ErrArgument, io.ErrUnexpectedEOF)
	errTooLarge = errors.Join(mat.ErrArgument, mat.ErrTooLarge)
)

// A boundedAllocator refuses a size that no file of this length could fill. An
// allocator can only refuse by a panic.
type boundedAllocator struct{ most int64 }

func (a boundedAllocator) check(size int64) {
	if size > a.most {
		panic(fail(errTooLarge, "the file asks for a buffer of %d bytes, above the limit of %d for its size", size, a.most))
	}
}

func (a boundedAllocator) Allocate(size int) []byte {
	a.check(int64(size))
	return memory.NewGoAllocator().Allocate(size)
}

func (a boundedAllocator) Reallocate(size int, old []byte) []byte {
	a.check(int64(size))
	return memory.NewGoAllocator().Reallocate(size, old)
}

func (boundedAllocator) Free([]byte) {}

// readFooter returns a file's description and its size. A file is the magic, the pages,
// the footer, the footer's length in four bytes, and the magic again.
func readFooter(r *source) (footer *metadata.FileMetaData, size int64, err error) {
	const magic, encryptedMagic, frame = "PAR1", "PARE", 12
	if size, r.err = r.Seek(0, io.SeekEnd); r.err != nil {
		return nil, 0, r.err
	}
	head, tail := make([]byte, min(size, 4)), make([]byte, 8)
	_, _ = r.ReadAt(head, 0) // r keeps the error
	_, _ = r.ReadAt(tail, max(0, size-8))
	length := int64(binary.LittleEndian.Uint32(tail))
	switch {
	case string(head) == encryptedMagic:
		err = fail(mat.ErrArgument, "the file is encrypted")
	case string(head) != magic[:len(head)]:
		err = fail(mat.ErrArgument, "this is no Parquet file: it begins with %q", head)
	case size < frame || string(tail[4:]) != magic:
		err = fail(errShort, "the file ends after %d bytes, without a footer", size)
	case length > size-frame:
		err = fail(errShort, "the footer is to have %d bytes, and the file has %d", length, size)
	case length > MaxFooter:
		err = fail(errTooLarge, "the footer has %d bytes, above the limit of %d", length, MaxFooter)
	}
	if err != nil {
		return nil, 0, err
	}
	encoded := make([]byte, length)
	if _, err := r.ReadAt(encoded, size-8-length); err != nil {
		return nil, 0, err
	}
	if err := checkCounts(encoded); err != nil {
		return nil, 0, err
	}
	if footer, err = metadata.NewFileMetaData(encoded, nil); err != nil {
		return nil, 0, err
	}
	footer.SetSourceFileSize(size)
	return footer, size, nil
}

// checkCounts walks the footer, since arrow-go makes room for each list, and for
// each group's fields, on the footer's word.
func checkCounts(footer []byte) error {
	const schemaField, childrenField, mostGroups = 2, 5, 1000 // the numbers are parquet.thrift's
	ctx := context.Background()
	p := thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(footer)}, nil)
	return walkStruct(p, fields{schemaField: {thrift.LIST, func() error {
		_, elements, err := p.ReadListBegin(ctx)
		groups := 0
		for i := 0; i < elements && err == nil; i++ {
			err = walkStruct(p, fields{childrenField: {thrift.I32, func() error {
				children, err := p.ReadI32(ctx)
				groups += min(int(children), 1)
				if int(children) >= min(elements, len(footer)) || groups > mostGroups {
					return fail(mat.ErrArgument, "the schema has a group of %d fields, or too many groups", children)
				}
				return err
			}}})
		}
		return err
	}}})
}

// fields has the ways to read some fields of a Thrift struct, by their numbers.
type fields map[int16]field

type field struct {
	wireType thrift.TType
	read     func() error
}

// walkStruct reads the known fields of a struct, and skips the others.
func walkStruct(p thrift.TProtocol, known fields) error {
	ctx := context.Background()
	_, err := p.ReadStructBegin(ctx)
	for err == nil {
		_, itsType, itsID, fieldErr := p.ReadFieldBegin(ctx)
		switch {
		case fieldErr != nil:
			return fieldErr
		case itsType == thrift.STOP:
			return p.ReadStructEnd(ctx)
		case itsType == known[itsID].wireType:
			err = known[itsID].read()
		default:
			err = p.Skip(ctx, itsType)
		}
	}
	return err
}
