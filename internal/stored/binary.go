package stored

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
)

// The binary form, which docs/files.md describes. Users keep it, so a change
// needs a new version, and the old one must still be read.
const (
	magic       = "CMLS"
	version     = 1
	prefixBytes = len(magic) + 4 // and the version, the type's code, the rank and a 0
	lengthBytes = 8
)

// codes has each kind at its code in the binary form.
var codes = []elem.Kind{elem.Float64, elem.Float32, elem.Float16, elem.BFloat16, elem.Int32, elem.Int64, elem.Bit}

// MarshalBinary returns v in the binary form.
func MarshalBinary(v array.View) []byte {
	out := make([]byte, 0, prefixBytes+lengthBytes*len(v.Shape)+v.Kind.Bytes(v.Len()))
	out = append(append(out, magic...), version, byte(slices.Index(codes, v.Kind)), byte(len(v.Shape)), 0)
	for _, n := range v.Shape {
		out = binary.LittleEndian.AppendUint64(out, uint64(n))
	}
	start := len(out)
	if v.Kind == elem.Bit {
		out = append(out, v.Data...)
	} else {
		elementwise.Each(v, func(run []byte) { out = append(out, run...) })
	}
	swapUnlessLittleEndian(out[start:], v.Kind)
	return out
}

func swapUnlessLittleEndian(data []byte, k elem.Kind) {
	if IsBigEndian() {
		Swap(data, k.Bytes(1))
	}
}

// UnmarshalBinary sets *d to the array that data holds in the binary form.
func UnmarshalBinary[D array.Dense[T], T any](pkg string, d *D, data []byte) error {
	return unmarshal(layout.Check{Package: pkg, Op: "UnmarshalBinary"}, d, data, fromBinary)
}

func unmarshal[D array.Dense[T], T any](c layout.Check, d *D, data []byte, decode func(*layout.Check, []byte) array.View) error {
	array.Operand(&c, "the receiver", d)
	v := converted(&c, elem.KindOf[T](), decode(&c, data))
	if c.Err == nil {
		*d = *array.Wrap[D](v)
	}
	return c.Err
}

func fromBinary(c *layout.Check, data []byte) (v array.View) {
	kind, shape, elements := binaryHeader(c, data)
	switch want := kind.Bytes(c.Size(shape, kind)); {
	case len(elements) < want:
		c.Fail(io.ErrUnexpectedEOF, "shape %v of %v takes %d bytes, but the data ends after %d", shape, kind, want, len(elements))
	case len(elements) > want:
		c.Fail(errs.ErrArgument, "%d bytes follow the last element", len(elements)-want)
	}
	if c.Err != nil {
		return v
	}
	v = array.New(kind, shape)
	copy(v.Data, elements)
	swapUnlessLittleEndian(v.Data, kind)
	if n := v.Len(); kind == elem.Bit && n%64 != 0 && mem.Cast[uint64](v.Data)[n/64]>>(n%64) != 0 {
		c.Fail(errs.ErrArgument, "the last word has bits set past element %d", n-1)
	}
	return v
}

func binaryHeader(c *layout.Check, data []byte) (kind elem.Kind, shape []int, elements []byte) {
	if n := min(len(data), len(magic)); string(data[:n]) != magic[:n] {
		c.Fail(errs.ErrArgument, "the data begins with %q, not with %q", data[:n], magic)
	}
	if len(data) < prefixBytes {
		c.Fail(io.ErrUnexpectedEOF, "the data ends within its header, after %d bytes", len(data))
		return 0, nil, nil
	}
	itsVersion, code, rank, spare := data[4], int(data[5]), int(data[6]), data[7]
	switch {
	case itsVersion != version:
		c.Fail(errs.ErrArgument, "the data has version %d, and this release reads version %d", itsVersion, version)
	case code >= len(codes):
		c.Fail(errs.ErrArgument, "byte 5 is %d, which is no element type", code)
	case spare != 0:
		c.Fail(errs.ErrArgument, "byte 7 is %d, not 0", spare)
	case len(data) < prefixBytes+rank*lengthBytes:
		c.Fail(io.ErrUnexpectedEOF, "the data ends within its shape, after %d bytes", len(data))
	}
	if c.Err != nil {
		return 0, nil, nil
	}
	elements = data[prefixBytes:]
	for range rank {
		n := binary.LittleEndian.Uint64(elements)
		if n > math.MaxInt {
			c.Fail(errs.ErrTooLarge, "the length %d does not fit an int", n)
		}
		shape, elements = append(shape, int(n)), elements[lengthBytes:]
	}
	return codes[code], shape, elements
}
