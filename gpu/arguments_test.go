package gpu_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// wantSameError demands the host's sentinel, and its text but for the package's name.
func wantSameError(r *rig, got, want error) {
	r.Helper()
	if got == nil && want == nil {
		return
	}
	if got != nil && want != nil && errors.Is(got, errors.Unwrap(want)) {
		if _, text, _ := strings.Cut(want.Error(), "."); got.Error() == "gpu."+text {
			return
		}
	}
	r.Errorf("error is %v, want the twin of %v", got, want)
}

// wantSameFailures takes pairs of the device's error and the host's.
func wantSameFailures(r *rig, pairs [][2]error) {
	r.Helper()
	for _, pair := range pairs {
		if pair[1] == nil {
			r.Errorf("the host allows what fails with %v", pair[0])
		}
		wantSameError(r, pair[0], pair[1])
	}
}

func TestBadArgumentsFailAsOnTheHost(t *testing.T) {
	r := newRig(t)
	a, dst := twinsOf[int32](r, wholeNumbers(0, 49).sprinkled(900, -1, 100), transposed, 100, 100), twinsOf[int32](r, nil, dense, 100, 100)
	odd, empty, list := twinsOf[int32](r, nil, dense, 3, 7), twinsOf[int32](r, nil, dense, 0, 2), twinsOf[int32](r, nil, dense, 100)
	m, wide := r.marks(2, 3, 7), twinsOf[int64](r, nil, dense, 100, 100)
	_, _, gotOverlap := gpu.CumMaxIndex(wide.device, wide.device, wide.device, 0)
	_, _, wantOverlap := scan.CumMaxIndex(wide.host, wide.host, wide.host, 0)
	d, h := dst.device, dst.host
	wantSameFailures(r, [][2]error{
		{failureOf(gpu.Add(d, a.device, odd.device)), failureOf(intmat.Add(h, a.host, odd.host))},
		{failureOf(gpu.Add(d, a.device, nil)), failureOf(intmat.Add(h, a.host, nil))},
		{failureOf(gpu.Neg(d, odd.device)), failureOf(intmat.Neg(h, odd.host))},
		{failureOf(gpu.AddScalar(d, a.device, 0.5)), failureOf(intmat.AddScalar(h, a.host, 0.5))},
		{failureOf(gpu.Clamp(d, a.device, 2, 1)), failureOf(intmat.Clamp(h, a.host, 2, 1))},
		{failureOf(gpu.FloorDiv(d, d, a.device)), failureOf(intmat.FloorDiv(h, h, a.host))},
		{failureOf(gpu.MatMul(d, a.device, odd.device)), failureOf(intmat.MatMul(h, a.host, odd.host))},
		{failureOf(gpu.Sum(d, a.device, 0, -2)), failureOf(intmat.Sum(h, a.host, 0, -2))},
		{failureOf(gpu.Max(nil, empty.device, 0)), failureOf(intmat.Max(nil, empty.host, 0))},
		{failureOf(gpu.ArgMax(nil, a.device, 2)), failureOf(mat.ArgMax(nil, a.host, 2))},
		{failureOf(gpu.TakeAlong(d, d, 1, a.device)), failureOf(mat.TakeAlong(h, h, 1, a.host))},
		{failureOf(gpu.TakeAlong(d, empty.device, 5, a.device)), failureOf(mat.TakeAlong(h, empty.host, 5, a.host))},
		{failureOf(gpu.IndexSelect(d, a.device, 0, list.device)), failureOf(mat.IndexSelect(h, a.host, 0, list.host))},
		{failureOf(gpu.IndexSelect(d, a.device, 0, odd.device)), failureOf(mat.IndexSelect(h, a.host, 0, odd.host))},
		{failureOf(gpu.OneHot(d, list.device, 100)), failureOf(mat.OneHot(h, list.host, 100))},
		{failureOf(gpu.OneHot(d, list.device, -1)), failureOf(mat.OneHot(h, list.host, -1))},
		{failureOf(gpu.Copy(d, odd.device)), failureOf(mat.Copy(h, odd.host))},
		{failureOf(gpu.Concat(d, 0)), failureOf(mat.Concat(h, 0))},
		{failureOf(gpu.Stack(d, 0, a.device, odd.device)), failureOf(mat.Stack(h, 0, a.host, odd.host))},
		{failureOf(gpu.SliceAssign(d, a.device, a.device, 1, 1)), failureOf(mat.SliceAssign(h, a.host, a.host, 1, 1))},
		{failureOf(gpu.Fill(d, a.device, m.device, 1)), failureOf(mask.Fill(h, a.host, m.host, 1))},
		{failureOf(gpu.Select(a.device, m.device)), failureOf(mask.Select(a.host, m.host))},
		{failureOf(gpu.Compress(a.device, m.device, 0)), failureOf(mask.Compress(a.host, m.host, 0))},
		{failureOf(gpu.Nonzero(nil)), failureOf(mask.Nonzero(nil))},
		{failureOf(gpu.Any(nil, m.device, 2)), failureOf(mask.Any(nil, m.host, 2))},
		{failureOf(gpu.Slice(nil, m.device, 1, 2, 9)), failureOf(mask.Slice(nil, m.host, 1, 2, 9))},
		{failureOf(gpu.Transpose(nil, m.device, 1, 1)), failureOf(mask.Transpose(nil, m.host, 1, 1))},
		{failureOf(gpu.Full[int32](r.device, math.NaN(), 2)), failureOf(mat.Full[int32](math.NaN(), 2))},
		{failureOf(gpu.Arange[int32](r.device, -1)), failureOf(mat.Arange[int32](-1))},
		{failureOf(gpu.CumSum(d, a.device, 2)), failureOf(scan.CumSum(h, a.host, 2))},
		{failureOf(gpu.CumSum(d, a.device, 0, gpu.Skip(m.device))), failureOf(scan.CumSum(h, a.host, 0, scan.Skip(m.host)))},
		{failureOf(gpu.CumSum(d, a.device, 0, gpu.From(wide.device))), failureOf(scan.CumSum(h, a.host, 0, scan.From(wide.host)))},
		{failureOf(gpu.CumSum(d, a.device, 0, gpu.From(list.device), scan.FromScalar(1))), failureOf(scan.CumSum(h, a.host, 0, scan.From(list.host), scan.FromScalar(1)))},
		{gotOverlap, wantOverlap},
	})
	dst.agree(r, "dst after the failures")
}

func TestScanOptionsMustBeOnTheDevice(t *testing.T) {
	r := newRig(t)
	a, m := twinsOf[float64](r, nil, dense, 4), r.marks(2, 4)
	for name, c := range map[string]struct {
		option scan.Option
		want   error
	}{
		"host Skip":    {scan.Skip(m.host), gpu.ErrDevice},
		"host Restart": {scan.Restart(m.host), gpu.ErrDevice},
		"host From":    {scan.From(mat.Scalar(1.0)), gpu.ErrDevice},
		"other handle": {gpu.Skip(newRig(t).marks(2, 4).device), gpu.ErrDevice},
		"nil Restart":  {gpu.Restart(nil), mat.ErrArgument},
		"nil From":     {gpu.From[float64](nil), mat.ErrArgument},
	} {
		if got, err := gpu.CumSum(nil, a.device, 0, c.option); got != nil || !errors.Is(err, c.want) {
			t.Errorf("%s: got %v and %v, want %v", name, got, err, c.want)
		}
	}
}

func TestDstMayOverlapInputs(t *testing.T) {
	type pair = twins[int64]
	const n = 150
	r := newRig(t)
	for name, op := range map[string]func(dst, a pair) (device, host error){
		"Copy": func(dst, a pair) (error, error) {
			return failureOf(gpu.Copy(dst.device, a.device)), failureOf(mat.Copy(dst.host, a.host))
		},
		"Sub of a row": func(dst, a pair) (error, error) {
			row := dst.slice(0, 3, 4)
			return failureOf(gpu.Sub(dst.device, a.device, row.device)), failureOf(intmat.Sub(dst.host, a.host, row.host))
		},
		"MatMul": func(dst, a pair) (error, error) {
			return failureOf(gpu.MatMul(dst.device, a.device, dst.device)), failureOf(intmat.MatMul(dst.host, a.host, dst.host))
		},
		"Sum": func(dst, a pair) (error, error) {
			row := dst.slice(0, 3, 4)
			return failureOf(gpu.Sum(row.device, a.device, 0)), failureOf(intmat.Sum(row.host, a.host, 0))
		},
		"TakeAlong": func(dst, a pair) (error, error) {
			return failureOf(gpu.TakeAlong(dst.device, a.device, 0, a.device)), failureOf(mat.TakeAlong(dst.host, a.host, 0, a.host))
		},
		"Concat": func(dst, a pair) (error, error) {
			x, y := a.slice(0, 40, n), a.slice(0, 0, 40)
			return failureOf(gpu.Concat(dst.device, 0, x.device, y.device)), failureOf(mat.Concat(dst.host, 0, x.host, y.host))
		},
		"SliceAssign": func(dst, a pair) (error, error) {
			x := dst.slice(0, 0, 90)
			return failureOf(gpu.SliceAssign(dst.device, a.device, x.device, 0, 7)), failureOf(mat.SliceAssign(dst.host, a.host, x.host, 0, 7))
		},
		"CumSum From a row": func(dst, a pair) (error, error) {
			row := dst.slice(0, 3, 4)
			return failureOf(gpu.CumSum(dst.device, a.device, 0, gpu.From(row.device))), failureOf(scan.CumSum(dst.host, a.host, 0, scan.From(row.host)))
		},
		"CumMaxIndex's index": func(dst, a pair) (error, error) {
			_, _, device := gpu.CumMaxIndex(nil, dst.device, a.device, 0)
			_, _, host := scan.CumMaxIndex(nil, dst.host, a.host, 0)
			return device, host
		},
	} {
		for _, overlap := range []string{"same", "shifted", "transposed"} {
			whole := twinsOf[int64](r, wholeNumbers(0, n-1), dense, n+1, n)
			dst, a := whole.slice(0, 1, n+1), whole.slice(0, 1, n+1)
			switch overlap {
			case "shifted":
				a = whole.slice(0, 0, n)
			case "transposed":
				a.host, a.device = mat.Must(a.host.Transpose()), mat.Must(a.device.Transpose())
			}
			if err := errors.Join(op(dst, a)); err != nil {
				t.Fatal(err)
			}
			whole.agree(r, name+", "+overlap)
		}
	}
	m := r.marks(2, n, n)
	wantSameMask(r, "Transpose", mat.Must(gpu.Transpose(m.device, m.device)), mat.Must(mask.Transpose(m.host, m.host)))
}

func TestHostScansRefuseOptionsOnTheDevice(t *testing.T) {
	r := newRig(t)
	a, m := twinsOf[float64](r, nil, dense, 1), r.marks(2, 1)
	for _, option := range []scan.Option{gpu.Skip(m.device), gpu.Restart(m.device), gpu.From(a.device)} {
		if got, err := scan.CumSum(nil, a.host, 0, option); got != nil || !errors.Is(err, mat.ErrArgument) {
			t.Errorf("got %v and %v, want ErrArgument", got, err)
		}
	}
}
