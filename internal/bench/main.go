// Bench times Cumulus beside gonum, a plain Go loop, NumPy and PyTorch, and
// prints the ratios as a Markdown table. docs/performance.md has the method.
//
// PYTHON names the interpreter that has NumPy and PyTorch.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"regexp"
	"runtime"
	"slices"

	"github.com/cumulus/cumulus/internal/bench/timing"
)

// sizes are one that fits in cache and one that does not.
var sizes = [2]size{{200, 1}, {4000, runtime.GOMAXPROCS(0)}}

func main() {
	log.SetFlags(0)
	write := flag.Bool("write", false, "also rewrite the figures and the chart in README.md and docs/; run it from the module's root")
	only := flag.String("only", "", "time only the rows whose names match this `regexp`")
	rounds := flag.Int("rounds", 5, "take the best of this many batches")
	flag.Parse()
	if err := run(*only, *rounds, *write); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(only string, rounds int, write bool) error {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(slices.Clone(cases), func(c benchCase) bool { return !pattern.MatchString(c.name) })
	switch {
	case len(chosen) == 0:
		return errors.New("-only matches no row")
	case rounds < 1:
		return errors.New("-rounds must be at least 1")
	case write && len(chosen) < len(cases):
		return errors.New("-write needs every row, so it does not go with -only")
	}

	r := &report{rows: make([]row, len(chosen))}
	for i := range sizes {
		if err := r.measure(chosen, i, rounds); err != nil {
			return err
		}
	}
	if _, err := os.Stdout.WriteString(r.table()); err != nil || !write {
		return err
	}
	return r.publish(".")
}

// measure fills in the times at one of the sizes.
func (r *report) measure(chosen []benchCase, which, rounds int) error {
	size := sizes[which]
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(size.threads))
	s := newStorage(size.side)

	p, err := startPython(s, size.threads)
	switch {
	case err == nil:
		defer p.Stop()
		r.versions = p.versions
		if which == 0 && !p.has(torch) {
			log.Print("Leaving out PyTorch: set PYTHON to an interpreter that has it.")
		}
	case !errors.Is(err, errNoPeers):
		return err
	case which == 0:
		log.Printf("Leaving out NumPy and PyTorch (%v): set PYTHON to an interpreter that has them.", err)
	}

	log.Printf("Timing %s...", size)
	for i, c := range chosen {
		r.rows[i].name = c.name
		r.rows[i].times[which], err = timing.Race(entries(c, s.shaped(c.shape(size.side)), p), rounds, batchSeconds)
		if err != nil {
			return err
		}
	}
	return nil
}
