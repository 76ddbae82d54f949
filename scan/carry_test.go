package scan_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

func TestACarryBelongsToItsFirstCall(t *testing.T) {
	piece, dst := mat.Must(mat.Full[float64](1, 2, 2)), mat.Must(mat.Zeros[float64](2, 2))
	var c scan.Carry
	resume := scan.Resume(&c)
	mat.Must(scan.CumSum(nil, piece, 0, resume))
	_, _, reversed := scan.CumMaxIndex(dst, nil, piece, 0, scan.Reverse(), scan.Resume(new(scan.Carry)))
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(scan.CumProd(dst, piece, 0, resume)), mat.ErrArgument, "scan.CumProd: the Carry belongs to CumSum"),
		kit.Refused(kit.Failure(scan.CumSum(nil, mat.Must(mat.Zeros[float32](2, 2)), 0, resume)), mat.ErrArgument, "of float64, not float32"),
		kit.Refused(kit.Failure(scan.CumSum(dst, piece, 0, resume, scan.SkipNaN(), scan.Exclusive())), mat.ErrArgument, "with no options, not Exclusive and SkipNaN"),
		kit.Refused(kit.Failure(scan.CumSum(dst, piece, 1, resume)), mat.ErrArgument, "along axis 0, not 1"),
		kit.Refused(kit.Failure(scan.CumSum(nil, mat.Must(mat.Zeros[float64](2, 3)), 0, resume)), mat.ErrArgument, "shape [1 2], not [1 3]"),
		kit.Refused(kit.Failure(scan.CumSum(dst, piece, 0, resume, resume)), mat.ErrArgument, "Resume is given twice"),
		kit.Refused(kit.Failure(scan.CumSum(dst, piece, 0, scan.Resume(nil))), mat.ErrArgument, "Resume's Carry is nil"),
		kit.Refused(kit.Failure(scan.CumSum(mat.Scalar(0.0), piece, 0, resume)), mat.ErrShape, "dst has shape []"),
		kit.Refused(kit.Failure(scan.CumSum(nil, mat.Must(mat.Zeros[float64](0, math.MaxInt/2)), 0, scan.Resume(new(scan.Carry)))), mat.ErrTooLarge, "shape"),
		kit.Refused(reversed, mat.ErrArgument, "with Reverse it depends on later pieces"),
	)
	if got := mat.Must(scan.CumSum(nil, piece, -2, resume)).Data(); !slices.Equal(got, []float64{3, 3, 4, 4}) || slices.Max(dst.Data()) != 0 {
		t.Errorf("after the errors the series goes on with %v, and dst is %v", got, dst)
	}
}

func TestACarryKeepsItsWindow(t *testing.T) {
	piece, resume := mat.Vector([]float64{1, 2}), scan.Resume(new(scan.Carry))
	mat.Must(scan.RollingSum(nil, piece, 0, 3, resume))
	kit.CheckRefusals(t, kit.Refused(kit.Failure(scan.RollingSum(piece, piece, 0, 4, resume)), mat.ErrArgument, "another window"))
	got, err := scan.RollingSum(nil, piece, 0, 3, resume)
	kit.Expect(t, kit.Plain[float64]{Shape: []int{2}, Data: []float64{4, 5}}, got, err)
}

func TestReassociatedPiecesNeverStepDown(t *testing.T) {
	lane := longLane((*rand.Rand).Float64)
	whole := mat.Must(scan.CumSum(nil, lane, -1)).Data()
	kit.Paths(t, func(t *testing.T) {
		var c scan.Carry
		var got []float64
		for _, end := range []int{100, 103, 150_000, 150_000, lane.Len()} {
			piece := mat.Must(lane.Slice(-1, len(got), end))
			got = append(got, mat.Must(scan.CumSum(nil, piece, -1, scan.Reassociate(), scan.Resume(&c))).Data()...)
		}
		if !slices.IsSorted(got) || !slices.EqualFunc(whole, got, near) {
			t.Errorf("the pieces end in %v, and the loop in %v", got[len(got)-1], whole[len(whole)-1])
		}
	})
}

// Many lanes keep their last inputs, and feed on from those, until a piece makes them change to queues.
func TestAFeedOfWindowsHasTheBitsOfOneCall(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		switch c.Rand.IntN(4) {
		case 0:
			testFeed(c, kit.Pick(c, scan.RollingSum[int32], scan.RollingMin[int32], scan.RollingMax[int32]))
		case 1:
			testFeed(c, kit.Pick(c, scan.RollingMean[float32], scan.RollingMedian[float32]))
		default:
			testFeed(c, kit.Pick(c, scan.RollingSum[float64], scan.RollingMean[float64], scan.RollingMin[float64], scan.RollingMax[float64],
				scan.RollingMedian[float64], scan.RollingVar[float64], scan.RollingStd[float64], withItsSize(scan.RollingCov[float64]), withItsSize(scan.RollingCorr[float64])))
		}
	})
}

// withItsSize pairs an array with its absolute values.
func withItsSize[T mat.Float](f func(*mat.Dense[T], mat.Matrix[T], mat.Matrix[T], int, int, ...scan.Option) (*mat.Dense[T], error),
) func(*mat.Dense[T], mat.Matrix[T], int, int, ...scan.Option) (*mat.Dense[T], error) {
	return func(dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...scan.Option) (*mat.Dense[T], error) {
		return f(dst, a, mat.Must(mat.Abs(nil, a)), axis, n, opts...)
	}
}

func testFeed[T mat.Element](c kit.Case, f func(*mat.Dense[T], mat.Matrix[T], int, int, ...scan.Option) (*mat.Dense[T], error)) {
	const steps = 400
	width, n := kit.Pick(c, 3, 6, 11), kit.Pick(c, 1, 2, 7, 20, 90, 150, math.MaxInt)
	if c.OneIn(20) { // several threads' bands
		width = 180
	}
	a, skipOdds := kit.Dense(c, kit.Values[T](c, []int{3, steps, width})), kit.Pick(c, 5, 300, math.MaxInt, math.MaxInt)
	skips := kit.Tabulate([]int{steps, width}, func(int) bool { return c.OneIn(skipOdds) }).Data
	options := []scan.Option{scan.Exclusive(), scan.SkipNaN()}
	if !kit.IsInt[T]() {
		options = append(options, scan.MinCount(2), scan.KeepGaps())
	}
	options = slices.DeleteFunc(options, func(scan.Option) bool { return c.OneIn(2) })
	isReversed := c.OneIn(2)
	if isReversed {
		options = append(options, scan.Reverse())
	}
	var times []int64
	for now, byTimes := int64(0), c.OneIn(3); byTimes && len(times) < steps; now += kit.Pick[int64](c, 0, 1, 1, 2, 9) {
		times = append(times, now)
	}
	starts := kit.Tabulate([]int{steps}, func(int) bool { return c.OneIn(300) }).Data
	call := func(dst *mat.Dense[T], lo, hi int, more ...scan.Option) (*mat.Dense[T], error) {
		if times != nil {
			more = append(more, scan.Times(mat.Vector(times[lo:hi])))
		}
		if slices.Contains(starts[lo:hi], true) {
			more = append(more, scan.Restart(c.Mask(kit.Plain[bool]{Shape: []int{hi - lo, 1}, Data: starts[lo:hi]})))
		}
		if own := skips[lo*width : hi*width]; slices.Contains(own, true) {
			more = append(more, scan.Skip(c.Mask(kit.Plain[bool]{Shape: []int{hi - lo, width}, Data: own})))
		}
		return f(dst, mat.Must(a.Slice(1, lo, hi)), 1, n, append(more, options...)...)
	}
	want, carry := mat.Must(call(nil, 0, steps)), new(scan.Carry)
	for done := 0; done < steps; {
		lo, hi := done, min(steps, done+kit.Pick(c, 0, 1, 1, 1, 2, 5, 16, kit.Pick(c, 3, 70, 250)))
		if done = hi; isReversed {
			lo, hi = steps-hi, steps-lo
		}
		if c.OneIn(10) { // the original moves on, and must leave the clone alone
			clone := carry.Clone()
			mat.Must(call(nil, lo, hi, scan.Resume(carry)))
			carry = clone
		}
		got, err := call(kit.Pick(c, nil, mat.Must(a.Slice(1, lo, hi))), lo, hi, scan.Resume(carry))
		kit.Expect(c, kit.Plain[T]{Shape: []int{3, hi - lo, width}, Data: mat.Must(want.Slice(1, lo, hi)).Data()}, got, err)
	}
}
