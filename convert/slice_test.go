package convert_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/cumulus/cumulus/convert"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func TestFromSliceTakesEveryWidthAndChangesNoInteger(t *testing.T) {
	got := fmt.Sprint(
		mat.Must(convert.FromSlice[int32]([]int8{-128})), mat.Must(convert.FromSlice[int64]([]uint32{math.MaxUint32})),
		mat.Must(convert.FromSlice[int64]([]time.Duration{-5})), mat.Must(convert.FromSlice[float32]([]uint64{1 << 63})),
		mat.Must(convert.FromSlice[float64]([]uint{7})))
	if want := "-128 4294967295 -5 9.223372e+18 7"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(convert.FromSlice[int32]([]uint32{1, 1 << 31}, 1, 2)), mat.ErrRange, "convert.FromSlice: int32 cannot hold 2147483648, the element at [0 1]"),
		kit.Refused(kit.Failure(convert.FromSlice[mat.Float16]([]uint16{2049})), mat.ErrRange, "2049"),
		kit.Refused(kit.Failure(convert.FromSlice[float32]([]uint64{1<<63 + 1<<20})), mat.ErrRange, "9223372036855824384"),
		kit.Refused(kit.Failure(convert.FromSlice[int32]([]byte{1, 2}, 3)), mat.ErrShape, "the data has 2"),
	)
}

func TestToVecDenseSharesAColumn(t *testing.T) {
	a := mat.Must(mat.New([]float64{1, 2, 3, 4}, 2, 2))
	mat.Must(convert.ToVecDense(mat.Must(a.Slice(1, 1, 2)))).SetVec(1, 9)
	if a.At(1, 1) != 9 {
		t.Errorf("the array is %v", a)
	}
}

func ExampleFromSlice() {
	pixels := mat.Must(convert.FromSlice[float32]([]byte{0, 100, 200, 255}, 2, 2))
	brighter := mat.Must(mat.Scale(nil, pixels, 1.5))
	fmt.Println(convert.ToSlice[byte](brighter))
	// Output: [0 150 255 255] <nil>
}
