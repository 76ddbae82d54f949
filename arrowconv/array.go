package arrowconv

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/x448/float16"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// FromArray returns a's values, with rank 1, and a mask of its nulls for scan.Skip.
// The value at a null means nothing. Dates, times and durations are their counts.
//
// Values of type T are shared, also those of a slice. Others are copied: a float may be
// rounded to a narrower float, and any other change of value is [mat.ErrRange].
func FromArray[T mat.Element](a arrow.Array) (values *mat.Dense[T], nulls *mask.Dense, err error) {
	defer nameError("FromArray", &err)
	if isNil(a) {
		return nil, nil, fail(mat.ErrArgument, "a is nil")
	}
	switch a.DataType().ID() {
	case arrow.FLOAT64:
		values, err = fromValues[T, float64](a)
	case arrow.FLOAT32:
		values, err = fromValues[T, float32](a)
	case arrow.FLOAT16:
		values, err = fromHalves[T](a)
	case arrow.INT64, arrow.DATE64, arrow.TIME64, arrow.TIMESTAMP, arrow.DURATION:
		values, err = fromValues[T, int64](a)
	case arrow.INT32, arrow.DATE32, arrow.TIME32:
		values, err = fromValues[T, int32](a)
	case arrow.INT16:
		values, err = fromValues[T, int16](a)
	case arrow.INT8:
		values, err = fromValues[T, int8](a)
	case arrow.UINT64:
		values, err = fromValues[T, uint64](a)
	case arrow.UINT32:
		values, err = fromValues[T, uint32](a)
	case arrow.UINT16:
		values, err = fromValues[T, uint16](a)
	case arrow.UINT8:
		values, err = fromValues[T, uint8](a)
	default:
		err = fail(mat.ErrArgument, "an array of %v does not hold integers or floats", a.DataType())
	}
	if err != nil {
		return nil, nil, err
	}
	return values, nullsOf(a), nil
}

type number interface {
	arrow.IntType | arrow.UintType | float32 | float64
}

// storageOf returns a's own values.
func storageOf[N number](a arrow.Array) []N {
	if a.Len() == 0 {
		return nil
	}
	return arrow.GetValues[N](a.Data(), 1)
}

// withoutJunk returns values with 0 at a's nulls, where Arrow allows what would not convert.
func withoutJunk[N number](a arrow.Array, values []N) []N {
	if a.NullN() == 0 {
		return values
	}
	values = slices.Clone(values)
	for i := range values {
		if a.IsNull(i) {
			values[i] = 0
		}
	}
	return values
}

func fromValues[T mat.Element, N number](a arrow.Array) (*mat.Dense[T], error) {
	if same, isSame := any(storageOf[N](a)).([]T); isSame {
		return mat.Vector(same), nil
	}
	return convert.FromSlice[T](withoutJunk(a, storageOf[N](a)), a.Len())
}

func fromHalves[T mat.Element](a arrow.Array) (*mat.Dense[T], error) {
	halves := mat.Must(convert.FromFloat16(storageOf[float16.Float16](a), a.Len()))
	if same, isSame := any(halves).(*mat.Dense[T]); isSame {
		return same, nil
	}
	return convert.FromSlice[T](withoutJunk(a, mat.Must(convert.ToSlice[float32](halves))), a.Len())
}

// ToArray returns a list, of shape n, n×1 or 1×n, as an Arrow array that is null where
// nulls is marked. Nulls may be nil. The values are shared if they are a contiguous
// [mat.Dense]. Arrow has no bfloat16, so that becomes float32.
func ToArray[T mat.Element](values mat.Matrix[T], nulls *mask.Dense) (result arrow.Array, err error) {
	defer nameError("ToArray", &err)
	dense, isDense := values.(*mat.Dense[T])
	if !isDense || dense == nil {
		if dense, err = mat.Copy(nil, values); err != nil {
			return nil, err
		}
	}
	if err := checkList("values", dense.Shape()); err != nil {
		return nil, err
	}
	if nulls != nil && nulls.Len() != dense.Len() {
		return nil, fail(mat.ErrShape, "there are %d values, but nulls has shape %v", dense.Len(), nulls.Shape())
	}
	switch d := any(dense).(type) {
	case *mat.Dense[float64]:
		return arrayOf(arrow.PrimitiveTypes.Float64, d.Data(), nulls), nil
	case *mat.Dense[int64]:
		return arrayOf(arrow.PrimitiveTypes.Int64, d.Data(), nulls), nil
	case *mat.Dense[int32]:
		return arrayOf(arrow.PrimitiveTypes.Int32, d.Data(), nulls), nil
	case *mat.Dense[float32]:
		return arrayOf(arrow.PrimitiveTypes.Float32, d.Data(), nulls), nil
	case *mat.Dense[mat.Float16]:
		return arrayOf(arrow.FixedWidthTypes.Float16, convert.ToFloat16(d), nulls), nil
	}
	wide, err := convert.ToSlice[float32](dense)
	if err != nil {
		return nil, err
	}
	return arrayOf(arrow.PrimitiveTypes.Float32, wide, nulls), nil
}

func checkList(name string, shape []int) error {
	if len(shape) > 2 || len(shape) == 2 && min(shape[0], shape[1]) > 1 {
		return fail(mat.ErrShape, "%s has shape %v, which is not a list", name, shape)
	}
	return nil
}

// arrayOf shares values, of which nulls is nil or has as many.
func arrayOf[N number](dataType arrow.DataType, values []N, nulls *mask.Dense) arrow.Array {
	var validity *memory.Buffer
	nullCount := 0
	if nulls != nil && nulls.Any() {
		validity, nullCount = bitmapOf(mat.Must(mask.Not(nil, nulls))), nulls.Count()
	}
	data := array.NewData(dataType, len(values), []*memory.Buffer{validity, memory.NewBufferBytes(arrow.GetBytes(values))}, nil, nullCount, 0)
	defer data.Release()
	return array.MakeFromData(data)
}
