package scan_test

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// BenchmarkBesideBusyGoroutines reports the longest call while other goroutines
// want every core, as in a server. Add, whose threads never wait for each other,
// is the yardstick.
func BenchmarkBesideBusyGoroutines(b *testing.B) {
	a := mat.Must(mat.Arange[float64](3_000_000))
	dst := a.Clone()
	for _, c := range []struct {
		name string
		call func()
	}{
		{"Add", func() { mat.Must(mat.Add(dst, a, a)) }},
		{"Sum", func() { mat.Must(mat.Sum(nil, a)) }},
		{"CumMax", func() { mat.Must(scan.CumMax(dst, a, 0)) }},
		{"CumSum,Reassociate", func() { mat.Must(scan.CumSum(dst, a, 0, scan.Reassociate())) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			var stop atomic.Bool
			var busy sync.WaitGroup
			for range 4 * runtime.GOMAXPROCS(0) {
				busy.Go(func() {
					for !stop.Load() {
					}
				})
			}
			defer busy.Wait()
			defer stop.Store(true)
			var worst time.Duration
			for b.Loop() {
				start := time.Now()
				c.call()
				worst = max(worst, time.Since(start))
			}
			b.ReportMetric(worst.Seconds(), "worst-s")
		})
	}
}

// BenchmarkMoreThreadsThanCores shows a long lane's time as GOMAXPROCS outgrows
// the cores, as under a container's quota. Times the cores, it bounds the processor time.
func BenchmarkMoreThreadsThanCores(b *testing.B) {
	a := mat.Must(mat.Full[int32](1, 20_000_000))
	dst := a.Clone()
	for _, threads := range []int{1, runtime.NumCPU(), 24 * runtime.NumCPU()} {
		b.Run(fmt.Sprint(threads), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
			b.SetBytes(8 * int64(a.Len()))
			for b.Loop() {
				mat.Must(scan.CumSum(dst, a, 0))
			}
		})
	}
}
