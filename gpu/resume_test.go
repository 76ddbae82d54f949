package gpu_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A piece is some steps of a series, with the options that go on from the last.
type piece struct {
	start, end int
	options    []scan.Option
}

// piecesOf cuts a series at random, into an empty piece among others, and
// returns them in the order of travel with the options of one call on the host.
func piecesOf(r *rig, c scanCase, set optionSet) (pieces []piece, whole []scan.Option) {
	cuts := []int{0, c.steps(), r.IntN(c.steps() + 1), r.IntN(c.steps() + 1), min(c.steps(), r.IntN(3))}
	cuts = slices.Sorted(slices.Values(append(cuts, cuts[r.IntN(len(cuts))])))
	whole, shared := optionsOf[int64](r, set&^(withSkip|withRestart|withFrom), nil, c)
	whole, shared = append(whole, scan.FromScalar(2)), append(shared, scan.FromScalar(2), scan.Resume(new(scan.Carry)))
	restart := r.marks(c.steps(), c.shape...)
	if set&withRestart != 0 {
		whole = append(whole, scan.Restart(restart.host))
	}
	for i, end := range cuts[1:] {
		p := piece{cuts[i], end, slices.Clone(shared)}
		if set&withRestart != 0 {
			p.options = append(p.options, gpu.Restart(mat.Must(gpu.Slice(nil, restart.device, c.axis, p.start, p.end))))
		}
		pieces = append(pieces, p)
	}
	if set&withReverse != 0 {
		slices.Reverse(pieces)
	}
	return pieces, whole
}

// inPieces gives each piece a layout of its own, since the lanes of a Carry must not depend on it.
func inPieces[T mat.Element](
	host func(*mat.Dense[T], mat.Matrix[T], int, ...scan.Option) (*mat.Dense[T], error), device deviceScan[T], s func(int) sampler, ulps float64,
) func(*rig, scanCase) {
	return func(r *rig, c scanCase) {
		set, a := optionSet(r.IntN(int(optionSets))), twinsOf[T](r, s(c.steps()), dense, c.shape...)
		pieces, whole := piecesOf(r, c, set)
		want := mat.Must(host(nil, a.host, c.axis, whole...))
		for _, p := range pieces {
			part := a.slice(c.axis, p.start, p.end)
			dst := twinsOf[T](r, always(9), r.anyPlacement(), part.host.Shape()...).device
			mat.Must(device(dst, part.device, c.axis, p.options...))
			what := fmt.Sprintf("options %06b, steps %d to %d", set, p.start, p.end)
			wantWithin(r, what, dst, mat.Must(mat.Copy(nil, mat.Must(want.Slice(c.axis, p.start, p.end)))), tolerance{ulps, 1})
		}
	}
}

func positionsInPieces(r *rig, c scanCase) {
	a := twinsOf[float32](r, extremeSteps(c.steps()), dense, c.shape...)
	pieces, whole := piecesOf(r, c, optionSet(r.IntN(int(optionSets)))&^withReverse)
	_, want, err := scan.CumMaxIndex(nil, nil, a.host, c.axis, whole...)
	wantSuccess(r, err)
	for _, p := range pieces {
		_, got, err := gpu.CumMaxIndex(nil, nil, a.slice(c.axis, p.start, p.end).device, c.axis, p.options...)
		wantSuccess(r, err)
		wantSameArray(r, fmt.Sprint("steps from ", p.start), got, mat.Must(mat.Copy(nil, mat.Must(want.Slice(c.axis, p.start, p.end)))))
	}
}

func TestPiecesGiveTheResultOfOneCall(t *testing.T) {
	forCases(newRig(t), map[string]func(*rig, scanCase){
		"CumSum":       inPieces(scan.CumSum[mat.Float16], gpu.CumSum[mat.Float16], termSteps, 0),
		"CumProd":      inPieces(scan.CumProd[float64], gpu.CumProd[float64], factorSteps, 0),
		"CumMin":       inPieces(scan.CumMin[int32], gpu.CumMin[int32], extremeSteps, 0),
		"LogCumSumExp": inPieces(scan.LogCumSumExp[float32], gpu.LogCumSumExp[float32], logSteps, 16),
		"CumMaxIndex":  positionsInPieces,
	}, func(r *rig, check func(*rig, scanCase)) {
		forCases(r, scanCases, func(r *rig, c scanCase) {
			if !r.thinnedOut(4) {
				check(r, c)
			}
		})
	})
}

func TestCarryOutlivesErrorsAndClonesGoTheirOwnWay(t *testing.T) {
	d := openDevice(t)
	var carry scan.Carry
	add := func(c *scan.Carry, terms ...int64) (*gpu.Dense[int64], error) {
		return gpu.CumSum(nil, uploadList(d, terms...), 0, scan.Resume(c))
	}
	wantElements(t, mat.Must(add(&carry, 1, 2)), 1, 3)
	clone := carry.Clone()
	wantElements(t, mat.Must(add(&carry, 10)), 13)
	wantElements(t, mat.Must(add(&carry, 10)), 23)
	wantElements(t, mat.Must(add(clone, 100)), 103)

	wantFailure(t, failureOf(gpu.CumMax(nil, uploadList(d, 1), 0, scan.Resume(&carry))), mat.ErrArgument, "belongs to CumSum")
	wantFailure(t, failureOf(gpu.CumSum(nil, uploadList(openDevice(t), 1), 0, scan.Resume(&carry))), gpu.ErrDevice, "the Carry is on another Device")
	wantFailure(t, failureOf(scan.CumSum(nil, mat.Vector([]int64{1}), 0, scan.Resume(&carry))), mat.ErrArgument, "on a device")
	if cudatest.OnStandin() {
		cudatest.RefuseLaunch(t, 1)
		wantFailure(t, failureOf(add(&carry, 1000)), gpu.ErrDevice)
	}
	wantElements(t, mat.Must(add(&carry, 1)), 24)

	var onHost scan.Carry
	mat.Must(scan.CumSum(nil, mat.Vector([]int64{1}), 0, scan.Resume(&onHost)))
	wantFailure(t, failureOf(add(&onHost, 1)), gpu.ErrDevice, "on the host")
}

func TestALiveFeedAllocatesNothingAndNeverWaits(t *testing.T) {
	r := newRig(t)
	row, dst := twinsOf[float32](r, always(1), dense, 1, 100).device, mat.Must(gpu.Zeros[float32](r.device, 1, 100))
	var carry scan.Carry
	feed := func() {
		for range 5 {
			mat.Must(gpu.CumSum(dst, row, 0, scan.Resume(&carry)))
		}
	}
	feed()
	if counts := cudatest.During(t, feed); counts.Allocations != 0 || counts.Waits != 0 || counts.Launches != 5 {
		t.Errorf("five pieces made %+v", counts)
	}
	wantElements(t, dst, slices.Repeat([]float32{10}, 100)...)
}
