package mask_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/mat"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func TestViewsShareAndClonesDoNot(t *testing.T) {
	m := mat.Must(mask.New([]bool{true, false, false, false, false, true}, 2, 3))
	clone, view := m.Clone(), mat.Must(mat.Must(mat.Must(m.Reshape(-1)).Unsqueeze(0)).Squeeze())
	m.Set(0, 1, true)
	if err := view.SetItem(false, 5); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%d %d %v %v %v", view, clone, m.At(1, 2), mat.Must(m.Item(0, 1)), m.Words())
	if want := "[1 1 0 0 0 0] [[1 0 0]\n [0 0 1]] false true [3]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if ones := mat.Must(mask.Ones(5, 13)); !slices.Equal(ones.Words(), []uint64{math.MaxUint64, 1}) {
		t.Errorf("Ones has the words %x", ones.Words())
	}
	if zero := new(mask.Dense); !slices.Equal(mat.Must(mask.Not(nil, zero)).Shape(), []int{0, 0}) || zero.Any() || !zero.All() {
		t.Error("the zero Dense is not an empty 0×0 mask")
	}
}

func TestBadArgumentsLeaveDstAlone(t *testing.T) {
	a, dst, row := gonum.NewDense(3, 4, nil), mat.Must(mask.Ones(3, 4)), mat.Vector(make([]float64, 5))
	_, badItem := dst.Item(3, 0)
	long := mat.Must(mask.Zeros(1 << 22))
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(mask.Greater(dst, a, row)), mat.ErrShape, "mask.Greater: shapes [3 4] and [5] do not broadcast"),
		kit.Refused(kit.Failure(mask.Less(dst, gonum.NewVecDense(5, nil), row)), mat.ErrShape, "Unsqueeze"),
		kit.Refused(kit.Failure(mask.Less(dst, a, nil)), mat.ErrArgument, "b is nil"),
		kit.Refused(kit.Failure(mask.IsNaN(dst, row)), mat.ErrShape, "dst has shape [3 4]"),
		kit.Refused(kit.Failure(mask.FromFunc(dst, a, nil)), mat.ErrArgument, "keep is nil"),
		kit.Refused(kit.Failure(mask.And(dst, nil, dst)), mat.ErrArgument, "a is nil"),
		kit.Refused(kit.Failure(mask.Or(nil, mat.Must(long.Reshape(-1, 1)), mat.Must(long.Reshape(1, -1)))), mat.ErrTooLarge, "[4194304 4194304]"),
		kit.Refused(kit.Failure(mask.Any(dst, dst, 1, -1)), mat.ErrAxis, "twice"),
		kit.Refused(kit.Failure(mask.Transpose(dst, dst, 0)), mat.ErrAxis, "not an order"),
		kit.Refused(kit.Failure(mask.Slice(dst, dst, 0, 2, 4)), mat.ErrIndex, "[2:4]"),
		kit.Refused(kit.Failure(mask.Fill(nil, mat.Scalar(1.0), dst, 0)), mat.ErrShape, "does not broadcast to []"),
		kit.Refused(kit.Failure(mask.Fill(nil, mat.Must(mat.Zeros[int32](3, 4)), dst, 0.5)), mat.ErrRange, "int32 cannot hold 0.5"),
		kit.Refused(kit.Failure(mask.Select(a, nil)), mat.ErrArgument, "m is nil"),
		kit.Refused(kit.Failure(mask.Compress(a, dst, 0)), mat.ErrShape, "not a list"),
		kit.Refused(kit.Failure(mask.Compress(a, long, 0)), mat.ErrShape, "axis 0 of shape [3 4] has 3"),
		kit.Refused(kit.Failure(mask.Compress(mat.Scalar(1.0), long, 0)), mat.ErrAxis, "rank 0"),
		kit.Refused(kit.Failure(mask.Nonzero(nil)), mat.ErrArgument, "m is nil"),
		kit.Refused(kit.Failure(mask.New(nil, 2)), mat.ErrShape, "the data has 0"),
		kit.Refused(kit.Failure(mask.Ones(-1)), mat.ErrShape, "negative"),
		kit.Refused(kit.Failure(mask.FromWords([]uint64{0, 0}, 64)), mat.ErrShape, "takes 1 words"),
		kit.Refused(kit.Failure(mask.FromWords([]uint64{8}, 3)), mat.ErrArgument, "past element 2"),
		kit.Refused(badItem, mat.ErrIndex, "[3 0]"),
	)
	if !dst.All() {
		t.Errorf("dst became %v", dst)
	}
}

func TestCountsDownColumnsPassAByte(t *testing.T) {
	for _, shape := range [][3]int{{1, 600, 70}, {2, 17_001, 3}, {3, 4096, 15}} {
		sets, rows, cols := shape[0], shape[1], shape[2]
		marks, want := make([]bool, sets*rows*cols), make([]int64, sets*cols)
		for k := range marks {
			if marks[k] = k/cols%(1+k%cols) == 0; marks[k] {
				want[k/(rows*cols)*cols+k%cols]++
			}
		}
		if got := mat.Must(mask.Count(nil, mat.Must(mask.New(marks, shape[:]...)), 1)).Data(); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", shape, got, want)
		}
	}
}

// Many short rows are taken a word of them at a time.
func TestAnyAndAllOfManyShortRows(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		rows, cols := 250+c.Rand.IntN(100), 1+c.Rand.IntN(18)
		marks := c.Bools([]int{rows, cols})
		has := func(i int, mark bool) bool { return slices.Contains(marks.Data[i*cols:][:cols], mark) }
		some := kit.Tabulate([]int{rows}, func(i int) bool { return has(i, true) })
		every := kit.Tabulate([]int{rows}, func(i int) bool { return !has(i, false) })
		if m := c.Mask(marks); !slices.Equal(mat.Must(mask.Any(nil, m, 1)).Bools(), some.Data) || !slices.Equal(mat.Must(mask.All(nil, m, 1)).Bools(), every.Data) {
			c.Errorf("Any or All is wrong along %d rows of %d", rows, cols)
		}
	})
}
