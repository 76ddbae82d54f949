// Package timing times contestants side by side.
package timing

import (
	"math"
	"time"
)

// An Entry is one contestant's way to do a job.
type Entry struct {
	Contestant string
	Run        func(calls int) (seconds float64, err error)
}

// Seconds returns the time that some calls take.
func Seconds(calls int, call func()) float64 {
	start := time.Now()
	for range calls {
		call()
	}
	return time.Since(start).Seconds()
}

// Race returns each contestant's best seconds for one call. The entries take
// turns, a batch each, so that a slow spell of the machine falls on all alike.
// An uncounted round warms them up, and each round sizes the batches of the next.
func Race(all []Entry, rounds int, batchSeconds float64) (map[string]float64, error) {
	best, calls := map[string]float64{}, make([]int, len(all))
	for round := range rounds + 1 {
		for i, e := range all {
			n := max(calls[i], 1)
			seconds, err := e.Run(n)
			if err != nil {
				return nil, err
			}
			seconds /= float64(n)
			if old, ok := best[e.Contestant]; round > 0 && (!ok || seconds < old) {
				best[e.Contestant] = seconds
			}
			const shortestCall = 1e-7 // a coarse clock may have read 0
			calls[i] = int(math.Ceil(batchSeconds / max(seconds, shortestCall)))
		}
	}
	return best, nil
}
