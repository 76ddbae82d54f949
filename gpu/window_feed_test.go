package gpu_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// These have the host's bits, one from stacks and the other from heaps.
var fedWindows = map[string]seriesTwin[float64]{
	"RollingMax":    withParameter(scan.RollingMax[float64], gpu.RollingMax[float64], "").exactly(),
	"RollingMedian": withParameter(scan.RollingMedian[float64], gpu.RollingMedian[float64], "").exactly(),
}

func TestFeedsOfShortPiecesEqualTheHosts(t *testing.T) {
	const options = runningOptions + "Times Resume! Feed! "
	r, cases, lengths := newRig(t), []scanCase{{[]int{900}, 0}, {[]int{300, 5}, 0}, {[]int{3, 260}, 1}}, []int{8, 21, 64, 150, math.MaxInt}
	checkLengths(r, options, cases, lengths...)
	median := fedWindows["RollingMedian"]
	median.options = options + gapOptions
	for _, c := range cases {
		for _, n := range lengths {
			if !r.thinnedOut(5) {
				median.checkWindow(r, c, n)
			}
		}
	}
}

// A feed is a series by Times with restarts, which goes to the device a piece at a time.
type feed struct {
	*rig
	twin    seriesTwin[float64]
	a       twins[float64]
	options seriesOptions
	want    *mat.Dense[float64]
}

const fedWindow = 300

// newFeed makes times that leap once, by most of a window.
func newFeed(r *rig, twin seriesTwin[float64]) feed {
	const steps, lanes, leap = 700, 3, 450
	f := feed{rig: r, twin: twin, a: twinsOf[float64](r, normal(0, 1), dense, steps, lanes)}
	times := mat.Must(mat.Arange[int64](steps))
	for i := leap; i < steps; i++ {
		times.Data()[i] += 2 * fedWindow / 3
	}
	restart := mat.Must(mask.GreaterScalar(nil, f.a.host, 3))
	f.options = seriesOptions{
		scanCase: scanCase{[]int{steps, lanes}, 0}, has: map[string]bool{"Times": true, "Restart": true},
		times: uploaded(r, times), restart: maskTwins{restart, mat.Must(gpu.UploadMask(r.device, restart))},
	}
	f.options.skip = f.options.restart
	whole, _ := f.options.of(0, steps)
	f.want = mat.Must(twin.host(f.a.host, nil, seriesArguments{n: fedWindow, options: whole}))
	return f
}

// piece returns the call for some steps, whose elements are those from another step on.
func (f feed) piece(c *scan.Carry, start, end, from int) func() (*gpu.Dense[float64], error) {
	_, options := f.options.of(start, end)
	x := f.a.slice(0, from, from+end-start).device
	return func() (*gpu.Dense[float64], error) {
		return f.twin.device(nil, x, nil, seriesArguments{n: fedWindow, options: append(options, scan.Resume(c))})
	}
}

// check gives some steps in pieces of a length.
func (f feed) check(c *scan.Carry, start, end, length int) {
	for ; start < end; start += length {
		got := mat.Must(f.piece(c, start, start+length, start)())
		wantSameArray(f.rig, fmt.Sprint("steps from ", start), got, mat.Must(f.want.Slice(0, start, start+length)).Clone())
	}
}

func forFeeds(t *testing.T, check func(feed, *scan.Carry)) {
	forCases(newRig(t), fedWindows, func(r *rig, twin seriesTwin[float64]) {
		f, c := newFeed(r, twin), new(scan.Carry)
		f.check(c, 0, 400, 400)
		check(f, c)
	})
}

func TestAFeedGoesOnAfterALeapOfTimes(t *testing.T) {
	forFeeds(t, func(f feed, c *scan.Carry) { f.check(c, 400, 480, 2) })
}

func TestAFeedAndItsClonesGoTheirOwnWays(t *testing.T) {
	forFeeds(t, func(f feed, c *scan.Carry) {
		f.check(c, 400, 405, 1)
		clone, straying := c.Clone(), c.Clone()
		f.check(c, 405, 410, 1)
		for i := 405; i < 410; i++ {
			mat.Must(f.piece(straying, i, i+1, i-400)())
		}
		f.check(c, 410, 420, 1)
		f.check(clone, 405, 420, 1)
	})
}

func TestAFeedOutlivesTimesThatFall(t *testing.T) {
	forFeeds(t, func(f feed, c *scan.Carry) {
		for i := 400; i < 412; i += 3 {
			wantFailure(f.T, failureOf(f.piece(c, 9, 11, 9)()), mat.ErrArgument, "Times")
			f.check(c, i, i+3, 1)
		}
	})
}

func TestAFeedOutlivesAnyLaunchThatFails(t *testing.T) {
	forFeeds(t, func(f feed, trimmed *scan.Carry) {
		for fed := range 2 { // rows, of which the first opens the feed
			after := func() *scan.Carry {
				c := trimmed.Clone()
				f.check(c, 400, 400+fed, 1)
				return c
			}
			stray := f.piece(after(), 400+fed, 404+fed, 0)
			for n := range cudatest.During(f.T, func() { mat.Must(stray()) }).Launches {
				c := after()
				f.Run("", func(t *testing.T) {
					stray := f.piece(c, 400+fed, 404+fed, 0)
					cudatest.RefuseLaunch(t, n+1)
					wantFailure(t, failureOf(stray()), gpu.ErrDevice)
				})
				f.check(c, 400+fed, 404+fed, 1)
			}
		}
	})
}

func TestARowOfAFeedDoesNotCostItsWindow(t *testing.T) {
	cudatest.NeedStandin(t)
	cudatest.CountWork(t)
	// Only the work of heaps may grow, with the logarithm.
	for name, growth := range map[string]float64{"RollingMax": 1.1, "RollingMedian": 2} {
		const lanes, rows = 32, 16
		r, twin := newRig(t), fedWindows[name]
		rowsOf := func(n int) cudatest.Counts {
			a, carry := twinsOf[float64](r, normal(0, 1), dense, n+1+rows, lanes), scan.Resume(new(scan.Carry))
			add := func(start, end int) {
				mat.Must(twin.device(nil, a.slice(0, start, end).device, nil, seriesArguments{n: n, options: []scan.Option{carry}}))
				wantSuccess(r, r.device.Sync())
			}
			add(0, n)
			add(n, n+1)
			return cudatest.During(r.T, func() {
				for i := n + 1; i <= n+rows; i++ {
					add(i, i+1)
				}
			})
		}
		if short, long := rowsOf(32), rowsOf(1024); float64(long.Instructions) > growth*float64(short.Instructions) || long.Launches > 2*rows {
			r.Errorf("%s of 32 takes %+v, and of 1024 %+v", name, short, long)
		}
	}
}
