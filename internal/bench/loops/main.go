// Loops times each kind of kernel, for each element type and option, beside the
// loop that a user would write: once in plain Go, and once on the best
// instruction set. With -estimate it times nothing, and has llvm-mca estimate
// arm64's kernels. docs/performance.md has the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"regexp"
	"runtime"
	"slices"

	"github.com/cumulus/cumulus/internal/bench/timing"
	"github.com/cumulus/cumulus/internal/isa"
)

const (
	// side is that of a table that fits in cache, and is no multiple of a vector.
	side = 211
	// goal is the least that a row should have of the loop's speed.
	goal = 0.9
)

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "take only the rows whose names match this `regexp`")
	estimates := flag.Bool("estimate", false, "estimate cycles on arm64; needs qemu-aarch64, llvm-mc and llvm-mca")
	traces := flag.Bool("trace", false, "call each row once on each instruction set, for -estimate")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal("loops: ", err)
	}
	runtime.GOMAXPROCS(1)
	switch {
	case *estimates:
		err = estimate(pattern)
	case *traces:
		trace(tracedRows(pattern))
	default:
		err = compare(matching(pattern, slices.Concat(kernelRows(side, side), cornerRows())))
	}
	if err != nil {
		log.Fatal("loops: ", err)
	}
}

func matching(pattern *regexp.Regexp, rows []row) []row {
	return slices.DeleteFunc(rows, func(r row) bool { return !pattern.MatchString(r.name) })
}

// on returns the entry that calls f on an instruction set.
func on(level isa.Level, contestant string, f func()) timing.Entry {
	return timing.Entry{Contestant: contestant, Run: func(calls int) (float64, error) {
		isa.Active = level
		return timing.Seconds(calls, f), nil
	}}
}

// compare prints how many times as fast as its loop each row is.
func compare(rows []row) error {
	const rounds, batchSeconds = 15, 0.001
	if len(rows) == 0 {
		return errors.New("-only matches no row")
	}
	fmt.Printf("| operation | loop, µs | plain Go | %v | plain Go beside a fair loop | which also |\n| --- | --- | --- | --- | --- | --- |\n", isa.Best)
	var plain []float64
	for _, r := range rows {
		entries := []timing.Entry{on(isa.Go, "loop", r.loop), on(isa.Go, "plain", r.ours), on(isa.Best, "best", r.ours)}
		if r.fair != nil {
			entries = append(entries, on(isa.Go, "fair", r.fair))
		}
		best, err := timing.Race(entries, rounds, batchSeconds)
		if err != nil {
			return err
		}
		plain = append(plain, best["loop"]/best["plain"])
		fair := ""
		if r.fair != nil {
			fair = cell(best["fair"]/best["plain"], goal)
		}
		fmt.Printf("| %s | %.0f | %s | %s | %s | %s |\n",
			r.name, 1e6*best["loop"], cell(best["loop"]/best["plain"], goal), cell(best["loop"]/best["best"], goal), fair, r.reason)
	}
	fmt.Println("\nPlain Go:", summary(plain, goal))
	return nil
}

// cell returns a ratio as text, in bold if it is below least.
func cell(ratio, least float64) string {
	if math.Round(100*ratio) < math.Round(100*least) {
		return fmt.Sprintf("**%.2f**", ratio)
	}
	return fmt.Sprintf("%.2f", ratio)
}

func summary(ratios []float64, least float64) string {
	slices.Sort(ratios)
	below, _ := slices.BinarySearch(ratios, least-0.005)
	return fmt.Sprintf("median %.2f, from %.2f to %.2f; %d of %d below %v", ratios[len(ratios)/2], ratios[0], ratios[len(ratios)-1], below, len(ratios), least)
}
