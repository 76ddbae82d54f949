package main

import (
	"math"
	"runtime"

	"github.com/cumulus/cumulus/internal/bench/timing"
)

// batchSeconds is far above the clock's step, and short enough to fall between
// the disturbances of a busy machine.
const batchSeconds = 0.01

// times has the best seconds for one call, by contestant.
type times map[string]float64

// against returns the time of the fastest of the rivals over that of Cumulus,
// if any of them took part.
func (t times) against(rivals ...string) (ratio float64, ok bool) {
	best := math.Inf(1)
	for _, rival := range rivals {
		if seconds, took := t[rival]; took {
			best, ok = min(best, seconds), true
		}
	}
	return best / t[cumulus], ok
}

func entries(c benchCase, o *operands, p *python) (all []timing.Entry) {
	for contestant, f := range c.calls {
		all = append(all, timing.Entry{Contestant: contestant, Run: func(calls int) (float64, error) {
			runtime.GC() // so that nobody pays for another's garbage
			return timing.Seconds(calls, func() { f(o) }), nil
		}})
	}
	for contestant, expression := range c.expressions {
		if p.has(contestant) {
			all = append(all, timing.Entry{Contestant: contestant, Run: func(calls int) (float64, error) {
				if err := p.use(contestant, o); err != nil {
					return 0, err
				}
				return p.Entry(contestant, expression).Run(calls)
			}})
		}
	}
	return all
}
