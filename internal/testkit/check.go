// Package testkit makes the inputs that the tests of several packages share:
// awkward shapes, values and layouts, on every instruction set.
package testkit

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/parallel"
)

// Runs repeat unless -rapid.seed says otherwise.
func init() {
	if err := errors.Join(flag.Set("rapid.seed", "20260101"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
}

var onlyBest = flag.Bool("bestpath", false, "test only the best instruction set")

// Paths runs test on each instruction set that this processor has.
func Paths(t *testing.T, test func(t *testing.T)) {
	defer func() { isa.Active = isa.Best }()
	for isa.Active = range isa.Best + 1 {
		if !*onlyBest || isa.Active == isa.Best {
			t.Run(isa.Active.String(), test)
		}
	}
}

// A Case is one run of a property.
type Case struct {
	*rapid.T
	// Rand makes the choices, which a seed from rapid fixes.
	Rand *rand.Rand
}

// Check tries a property on each instruction set.
func Check(t *testing.T, property func(c Case)) {
	usual := currentThresholds()
	defer usual.set() // only now, since a change of threads stops the world
	Paths(t, func(t *testing.T) { rapid.Check(t, func(t *rapid.T) { usual.try(t, property) }) })
}

// Try runs one case of a property. In most cases the sizes that bring threads
// and non-temporal writes in are lowered, so that small arrays reach them.
func Try(t *rapid.T, property func(c Case)) {
	usual := currentThresholds()
	defer usual.set()
	usual.try(t, property)
}

// thresholds decide how a call is divided and written.
type thresholds struct {
	threads         int
	grain           int64
	nonTemporalFrom int
}

func currentThresholds() thresholds {
	return thresholds{runtime.GOMAXPROCS(0), parallel.Grain, loop.NonTemporalFrom}
}

func (h thresholds) set() {
	runtime.GOMAXPROCS(h.threads)
	parallel.Grain, loop.NonTemporalFrom = h.grain, h.nonTemporalFrom
}

func (h thresholds) try(t *rapid.T, property func(c Case)) {
	seed := rapid.Uint64().Draw(t, "seed")
	c := Case{t, rand.New(rand.NewPCG(seed, rapid.Uint64().Draw(t, "stream")))}
	thresholds{Pick(c, 1, 2, 3, 5), Pick(c, h.grain, 64, 4096), Pick(c, h.nonTemporalFrom, 1)}.set()
	property(c)
}

// Pick returns one of the choices.
func Pick[T any](c Case, choices ...T) T { return choices[c.Rand.IntN(len(choices))] }

// OneIn is true once in n times.
func (c Case) OneIn(n int) bool { return c.Rand.IntN(n) == 0 }

// Failure returns the error of a call that must have failed with a nil result.
func Failure[R any](result *R, err error) error {
	if result != nil {
		return fmt.Errorf("there is a result, and the error %s", fmt.Sprint(err))
	}
	return err
}

// A Refusal is the error that a call gave, and what it should be.
type Refusal struct {
	Err, Sentinel error
	Text          string
}

// Refused makes a Refusal.
func Refused(err, sentinel error, text string) Refusal { return Refusal{err, sentinel, text} }

// CheckRefusals checks that each error wraps its sentinel and holds its text.
func CheckRefusals(t *testing.T, refusals ...Refusal) {
	t.Helper()
	for _, r := range refusals {
		if !errors.Is(r.Err, r.Sentinel) || !strings.Contains(r.Err.Error(), r.Text) {
			t.Errorf("got error %q, want %q with the text %q", fmt.Sprint(r.Err), r.Sentinel, r.Text)
		}
	}
}
