package arrowconv_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/arrowconv"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// checked returns an allocator that must have had all its memory back when the test ends.
func checked(t *testing.T) *memory.CheckedAllocator {
	allocator := memory.NewCheckedAllocator(memory.NewGoAllocator())
	t.Cleanup(func() { allocator.AssertSize(t, 0) })
	return allocator
}

func fromJSON(t *testing.T, dataType arrow.DataType, text string) arrow.Array {
	a, _, err := array.FromJSON(checked(t), dataType, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Release)
	return a
}

func wantError(t *testing.T, err, sentinel error, text string) {
	t.Helper()
	if !errors.Is(err, sentinel) || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %q, want %q with the text %q", fmt.Sprint(err), sentinel, text)
	}
}

func TestEverySliceSharesItsValuesAndHasItsNulls(t *testing.T) {
	const n = 200
	floats, bools := array.NewFloat64Builder(checked(t)), array.NewBooleanBuilder(checked(t))
	defer floats.Release()
	defer bools.Release()
	isNull, isTrue := make([]bool, n), make([]bool, n)
	for i := range n {
		isNull[i], isTrue[i] = i%7 == 3, i%3 != 0 && i%7 != 3
		floats.AppendValues([]float64{float64(i)}, []bool{!isNull[i]})
		bools.AppendValues([]bool{i%3 != 0}, []bool{!isNull[i]})
	}
	whole, marks := floats.NewFloat64Array(), bools.NewBooleanArray()
	defer whole.Release()
	defer marks.Release()
	for start := range 70 {
		for _, end := range []int{start, start + 1, start + 64, n} {
			slice, markSlice := array.NewSlice(whole, int64(start), int64(end)), array.NewSlice(marks, int64(start), int64(end))
			values, nulls, err := arrowconv.FromArray[float64](slice)
			if err != nil || values.Len() != end-start || end > start && &values.Data()[0] != &whole.Float64Values()[start] ||
				!slices.Equal(nulls.Bools(), isNull[start:end]) || nulls.Count() != slice.NullN() {
				t.Fatalf("%d to %d: got %v, %v and error %v", start, end, values, nulls, err)
			}
			if m, err := arrowconv.FromBoolean(markSlice.(*array.Boolean)); err != nil || !slices.Equal(m.Bools(), isTrue[start:end]) {
				t.Fatalf("%d to %d: got %v and error %v", start, end, m, err)
			}
			slice.Release()
			markSlice.Release()
		}
	}
}

func TestOtherTypesAreConverted(t *testing.T) {
	p := arrow.PrimitiveTypes
	for _, dataType := range []arrow.DataType{p.Int8, p.Int16, p.Int32, p.Int64, p.Uint8, p.Uint16, p.Uint32, p.Uint64,
		p.Float32, p.Float64, arrow.FixedWidthTypes.Float16, arrow.FixedWidthTypes.Duration_s} {
		values, nulls, err := arrowconv.FromArray[int32](fromJSON(t, dataType, "[1, null, 100]"))
		if got := fmt.Sprint(values.Data(), nulls.Bools(), err); got != "[1 0 100] [false true false] <nil>" {
			t.Errorf("%v: got %s", dataType, got)
		}
	}
	junk := mat.Must(arrowconv.ToArray(mat.Vector([]float64{math.NaN(), 2}), mat.Must(mask.New([]bool{true, false}, 2))))
	defer junk.Release()
	if values, _, err := arrowconv.FromArray[int64](junk); err != nil || values.At(1, 0) != 2 {
		t.Errorf("with NaN under a null: got %v and error %v", values, err)
	}
	_, _, err := arrowconv.FromArray[float64](fromJSON(t, p.Int64, "[9007199254740993]"))
	wantError(t, err, mat.ErrRange, "arrowconv.FromArray: ")
	_, _, err = arrowconv.FromArray[float64](fromJSON(t, arrow.BinaryTypes.String, `["a"]`))
	wantError(t, err, mat.ErrArgument, "utf8")
	_, _, err = arrowconv.FromArray[float64]((*array.Float64)(nil))
	wantError(t, err, mat.ErrArgument, "nil")
}

func TestToArray(t *testing.T) {
	second := mat.Must(mask.New([]bool{false, true}, 2))
	ints := mat.Vector([]int64{1, 2})
	shared := mat.Must(arrowconv.ToArray(ints, second))
	ints.Set(0, 0, 7)
	for want, a := range map[string]arrow.Array{
		"int64 [7 (null)]":  shared,
		"int32 []":          mat.Must(arrowconv.ToArray(mat.Vector([]int32{}), nil)),
		"float64 [2 4]":     mat.Must(arrowconv.ToArray(gonum.NewDense(2, 2, []float64{1, 2, 3, 4}).ColView(1), nil)),
		"float32 [0.5]":     mat.Must(arrowconv.ToArray(mat.Scalar[float32](0.5), nil)),
		"float16 [1.5]":     mat.Must(arrowconv.ToArray(mat.Scalar(mat.NewFloat16(1.5)), nil)),
		"float32 [2.5]":     mat.Must(arrowconv.ToArray(mat.Scalar(mat.NewBFloat16(2.5)), nil)),
		"bool [false true]": mat.Must(arrowconv.ToBoolean(second)),
	} {
		if got := fmt.Sprint(a.DataType(), a); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		a.Release()
	}
	_, err := arrowconv.ToArray(mat.Must(mat.Zeros[int32](2, 2)), nil)
	wantError(t, err, mat.ErrShape, "not a list")
	_, err = arrowconv.ToArray(mat.Scalar(1.5), second)
	wantError(t, err, mat.ErrShape, "nulls has shape [2]")
	_, err = arrowconv.ToArray[float64](nil, nil)
	wantError(t, err, mat.ErrArgument, "nil")
	_, err = arrowconv.ToBoolean(nil)
	wantError(t, err, mat.ErrArgument, "nil")
}
