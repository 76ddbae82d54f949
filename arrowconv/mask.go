package arrowconv

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// FromBoolean returns the mask, of rank 1, that is marked where a is true. A null is not.
func FromBoolean(a *array.Boolean) (m *mask.Dense, err error) {
	defer nameError("FromBoolean", &err)
	if a == nil {
		return nil, fail(mat.ErrArgument, "a is nil")
	}
	return mask.AndNot(nil, maskOf(a, 1), nullsOf(a))
}

// ToBoolean returns a list of marks as an Arrow array without nulls.
func ToBoolean(m *mask.Dense) (a *array.Boolean, err error) {
	defer nameError("ToBoolean", &err)
	if m == nil {
		return nil, fail(mat.ErrArgument, "m is nil")
	}
	if err := checkList("m", m.Shape()); err != nil {
		return nil, err
	}
	return array.NewBoolean(m.Len(), bitmapOf(m), nil, 0), nil
}

func nullsOf(a arrow.Array) *mask.Dense {
	if a.NullN() == 0 {
		return mat.Must(mask.Zeros(a.Len()))
	}
	valid := maskOf(a, 0)
	return mat.Must(mask.Not(valid, valid))
}

// maskOf copies one of a's bitmaps, in which a may begin at any bit.
func maskOf(a arrow.Array, buffer int) *mask.Dense {
	m := mat.Must(mask.Zeros(a.Len()))
	if a.Len() == 0 {
		return m
	}
	bitmap := make([]byte, 8*len(m.Words()))
	bitutil.CopyBitmap(a.Data().Buffers()[buffer].Bytes(), a.Data().Offset(), a.Len(), bitmap, 0)
	mat.Must(binary.Decode(bitmap, binary.LittleEndian, m.Words()))
	return m
}

func bitmapOf(m *mask.Dense) *memory.Buffer {
	return memory.NewBufferBytes(mat.Must(binary.Append(nil, binary.LittleEndian, m.Words())))
}
