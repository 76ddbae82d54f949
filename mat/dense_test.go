package mat_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/convert"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func counting[T mat.Element](shape ...int) *mat.Dense[T] {
	return mat.Must(mat.Must(mat.Arange[T](kit.Len(shape))).Reshape(shape...))
}

func TestViewsShareStorage(t *testing.T) {
	d := counting[int32](4, 6)
	view := mat.Must(mat.Must(d.Slice(1, 1, 5)).Reshape(2, 2, -1, 2))
	view = mat.Must(mat.Must(mat.Must(view.Transpose(3, -2, 1, 0)).Unsqueeze(-1)).Squeeze(4))
	clone := view.Clone()
	if err := view.SetItem(-1, 1, 1, 1, 1); err != nil || d.At(3, 4) != -1 || mat.Must(clone.Item(1, 1, 1, 1)) != 22 {
		t.Errorf("error %v; array\n%v", err, d)
	}
	if data, strides := view.Raw(); data[0] != 1 || !slices.Equal(strides, []int{1, 2, 6, 12}) {
		t.Errorf("Raw gives %v and %v", data, strides)
	}
	d.Set(0, 0, 9)
	if &d.Data()[0] != &mat.Must(d.Reshape(-1)).Data()[0] || d.Data()[0] != 9 {
		t.Error("Data copied a contiguous array")
	}
}

func TestTIsALiveGonumMatrix(t *testing.T) {
	ints, floats := counting[int32](2, 3), counting[float64](2, 1, 3)
	intsT, floatsT := ints.T(), floats.T()
	ints.Set(0, 1, 8)
	floats.Set(0, 1, 8)
	want := gonum.NewDense(3, 2, []float64{0, 3, 8, 4, 2, 5})
	for _, m := range []gonum.Matrix{intsT, floatsT, intsT.T().T()} {
		if !gonum.Equal(m, want) || !gonum.Equal(mat.Must(mat.Copy[float64](nil, m)), want) {
			t.Errorf("got\n%v", gonum.Formatted(m))
		}
	}
}

func TestTheZeroDenseIsEmpty(t *testing.T) {
	var d mat.Dense[float32]
	sum := mat.Must(mat.Add(&d, &d, d.Clone()))
	if r, c := sum.Dims(); r != 0 || c != 0 || d.Rank() != 2 || d.Len() != 0 || fmt.Sprint(&d) != "[]" {
		t.Errorf("it has shape %v", d.Shape())
	}
}

func TestAtPanicsOutsideTheMatrix(t *testing.T) {
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, mat.ErrIndex) {
			t.Errorf("the panic was %v", err)
		}
	}()
	mat.Must(counting[int32](3, 3).Slice(1, 0, 2)).At(0, 2)
}

func TestFormat(t *testing.T) {
	for _, test := range []struct {
		format string
		array  any
		want   string
	}{
		{"%v", mat.Scalar(1.5), "1.5"},
		{"%.1f", mat.Vector([]int32{1, -20}), "[  1.0 -20.0]"},
		{"%g", mat.Vector([]mat.BFloat16{mat.NewBFloat16(0.5), mat.NewBFloat16(math.Inf(1))}), "[ 0.5 +Inf]"},
		{"%d", counting[int64](2, 2, 1), "[[[0]\n  [1]]\n\n [[2]\n  [3]]]"},
		{"%v", counting[int64](2, 1000), "[[   0    1    2 ...  997  998  999]\n [1000 1001 1002 ... 1997 1998 1999]]"},
		{"%v", mat.Must(mat.Zeros[int32](1<<30, 0)), "[]"},
		{"%v", mat.NewFloat16(0.1), "0.099975586"},
		{"%.2f", mat.NewFloat16(1.5), "1.50"},
		{"%v", *counting[int32](2, 2), "[[0 1]\n [2 3]]"},
		{"%v", counting[float64](2, 3).T(), "[[0 3]\n [1 4]\n [2 5]]"},
		{"%d", counting[int32](3).T(), "[[0 1 2]]"},
		{"%.1f", counting[mat.Float16](1, 2).T().T(), "[[0.0 1.0]]"},
		{"%v", mat.Must(counting[float64](2, 1, 2).Transpose()).T(), "[[0 1]\n [2 3]]"},
		{"%d", *mat.Must(mask.Ones(2)), "[1 1]"},
	} {
		if got := fmt.Sprintf(test.format, test.array); got != test.want {
			t.Errorf("got\n%s\nwant\n%s", got, test.want)
		}
	}
	if text := fmt.Sprint(counting[int32](slices.Repeat([]int{2}, 16)...)); len(text) > 1000 || !strings.Contains(text, "...") {
		t.Errorf("many short axes print %d bytes", len(text))
	}
}

func TestBadArgumentsLeaveDstAlone(t *testing.T) {
	a, dst := counting[float64](2, 3), mat.Must(mat.Full[float64](7, 2, 3))
	ints := func(shape ...int) *mat.Dense[int32] { return mat.Must(mat.New([]int32{0, 1, 2, -1, 0, 3}, shape...)) }
	_, noIndex := a.Item()
	long := counting[float32](1 << 20)
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(mat.New([]float64{1, 2})), mat.ErrShape, "mat.New: shape [] has 1 elements, but the data has 2"),
		kit.Refused(kit.Failure(mat.Zeros[int32](2, -1)), mat.ErrShape, "negative"),
		kit.Refused(kit.Failure(mat.Zeros[int32](make([]int, 33)...)), mat.ErrTooLarge, "rank 33"),
		kit.Refused(kit.Failure(mat.Zeros[float64](1<<19, 1<<18+1)), mat.ErrTooLarge, "above the limit"),
		kit.Refused(kit.Failure(mat.Zeros[int32](math.MaxInt, math.MaxInt, 0)), mat.ErrTooLarge, "above the limit"),
		kit.Refused(kit.Failure(mat.Add(nil, mat.Must(long.Unsqueeze(0)), mat.Must(long.Unsqueeze(1)))), mat.ErrTooLarge, "[1048576 1048576]"),
		kit.Refused(kit.Failure(mat.FromRows([][]int32{{1}, {2, 3}})), mat.ErrShape, "row 1 has 2"),
		kit.Refused(kit.Failure(mat.Full[int32](int64(1)<<31, 2)), mat.ErrRange, "2147483648"),
		kit.Refused(kit.Failure(mat.Arange[int32](-1)), mat.ErrShape, "negative"),
		kit.Refused(noIndex, mat.ErrShape, "does not name one element"),
		kit.Refused(dst.SetItem(1, 0, -1), mat.ErrIndex, "[0 -1]"),
		kit.Refused(kit.Failure(a.Reshape(4, -1)), mat.ErrShape, "shape [4 -1] cannot be made from shape [2 3]"),
		kit.Refused(kit.Failure(a.Reshape(-1, -1)), mat.ErrShape, "shape [-1 -1] has a negative"),
		kit.Refused(kit.Failure(a.Reshape(math.MaxInt, -1)), mat.ErrTooLarge, " -1] of float64"),
		kit.Refused(kit.Failure(mat.MatMul(nil, counting[float64](2, 1, 1), counting[float64](3, 1, 1))), mat.ErrShape, "[2 1 1] and [3 1 1]"),
		kit.Refused(kit.Failure(mask.Where(nil, mat.Must(mask.Ones(2, 1)), counting[float64](1, 3), counting[float64](1, 4))), mat.ErrShape, "[1 3] and [1 4]"),
		kit.Refused(kit.Failure(mat.Neg(mat.Must(convert.View(gonum.NewVecDense(3, nil))), counting[float64](3))), mat.ErrShape, "use Reshape(3) on dst"),
		kit.Refused(kit.Failure(new(mat.Dense[int32]).Reshape(0, -1)), mat.ErrShape, "undetermined"),
		kit.Refused(kit.Failure(a.Transpose(0, -2)), mat.ErrAxis, "twice"),
		kit.Refused(kit.Failure(a.Slice(1, 2, 1)), mat.ErrIndex, "[2:1]"),
		kit.Refused(kit.Failure(mat.Scalar(1.0).Slice(0, 0, 1)), mat.ErrAxis, "rank 0"),
		kit.Refused(kit.Failure(a.Squeeze(0)), mat.ErrShape, "does not have length 1"),
		kit.Refused(kit.Failure(a.Unsqueeze(3)), mat.ErrAxis, "axis 3"),
		kit.Refused(kit.Failure((*mat.Dense[int32])(nil).Transpose()), mat.ErrArgument, "nil"),
		kit.Refused(kit.Failure(mat.Copy(dst, a.T())), mat.ErrShape, "does not broadcast to [2 3]"),
		kit.Refused(kit.Failure(mat.Clamp(dst, a, math.NaN(), 1)), mat.ErrArgument, "not an interval"),
		kit.Refused(kit.Failure(mat.Concat(dst, 0)), mat.ErrArgument, "no parts"),
		kit.Refused(kit.Failure(mat.Concat(dst, 0, a, nil)), mat.ErrArgument, "nil"),
		kit.Refused(kit.Failure(mat.Concat(dst, 1, a, mat.Scalar(1.0))), mat.ErrShape, "part 1 has shape []"),
		kit.Refused(kit.Failure(mat.Stack(dst, 0, a, a.T())), mat.ErrShape, "part 1 has shape [3 2]"),
		kit.Refused(kit.Failure(mat.Stack(dst, 3, a)), mat.ErrAxis, "axis 3"),
		kit.Refused(kit.Failure(mat.SliceAssign(dst, a, a, 1, 1)), mat.ErrIndex, "3 elements from 1"),
		kit.Refused(kit.Failure(mat.SliceAssign(dst, a, a.T(), 1, 0)), mat.ErrShape, "src has shape [3 2]"),
		kit.Refused(kit.Failure(mat.TakeAlong(dst, a, 1, ints(2, 3))), mat.ErrIndex, "index -1 at [1 0] is outside [0, 3)"),
		kit.Refused(kit.Failure(mat.TakeAlong(dst, a, 1, mat.Must(ints(3, 2).Transpose()))), mat.ErrIndex, "index -1 at [1 1]"),
		kit.Refused(kit.Failure(mat.TakeAlong(dst, a, 1, ints(6))), mat.ErrShape, "rank"),
		kit.Refused(kit.Failure(mat.TakeAlong(dst, a, 1, ints(3, 2))), mat.ErrShape, "beside axis 1"),
		kit.Refused(kit.Failure(mat.IndexSelect(dst, a, 0, ints(6))), mat.ErrIndex, "index 2 at [2]"),
		kit.Refused(kit.Failure(mat.IndexSelect(dst, a, 0, ints(2, 3))), mat.ErrShape, "not a list"),
		kit.Refused(kit.Failure(mat.OneHot(dst, mat.Vector([]int64{0, 3}), 3)), mat.ErrIndex, "index 3 at [1]"),
		kit.Refused(kit.Failure(mat.OneHot(dst, ints(6), -1)), mat.ErrShape, "negative"),
		kit.Refused(kit.Failure(mat.Max(dst, new(gonum.Dense), 0)), mat.ErrEmpty, "axis 0 of shape [0 0]"),
	)
	if !slices.Equal(dst.Data(), []float64{7, 7, 7, 7, 7, 7}) {
		t.Errorf("dst became %v", dst)
	}
}

func TestHalvesRoundOnceAndKeepTheirBits(t *testing.T) {
	// Through float32 the last term would be lost, and the tie would go down.
	half, bfloat := mat.NewFloat16(1+0x1p-11+0x1p-40), mat.NewBFloat16(1+0x1p-8+0x1p-40)
	if half.Bits() != 0x3c01 || bfloat.Bits() != 0x3f81 || bfloat.String() != "1.0078125" {
		t.Errorf("got %v with bits %x, and %v with bits %x", half, half.Bits(), bfloat, bfloat.Bits())
	}
}
