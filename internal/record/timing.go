package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// timedSetups show a call's fixed costs, its kernel in cache, and its use of memory and threads.
var timedSetups = []setup{
	{4, 4, false}, {200, 200, false}, {200, 200, true}, {1, 40_000, false},
	{2000, 2000, false}, {1_000_000, 3, false}, {1, 4_000_000, false},
}

const (
	batchTime = time.Millisecond
	// tolerance is the ratio of times above which a call counts as slower.
	tolerance = 1.05
	// A call is timed until it is within the tolerance, since noise only adds time.
	fewestRounds, mostRounds = 6, 60
	// oneThread is the number of elements up to which one thread is timed.
	oneThread = 100_000
)

// eachTimed visits the calls whose names match, in a fixed order.
func eachTimed(only *regexp.Regexp, visit func(name string, c call)) {
	for _, s := range timedSetups {
		runtime.GOMAXPROCS(runtime.NumCPU())
		if s.rows*s.cols <= oneThread {
			runtime.GOMAXPROCS(1)
		}
		for _, dtype := range slices.Sorted(maps.Keys(elementTypes)) {
			if !matchesAny(only, dtype, s) {
				continue
			}
			elementTypes[dtype](s, func(c call) {
				if name := nameOf(c, dtype, s); only.MatchString(name) {
					visit(name, c)
				}
			})
		}
	}
}

// matchesAny saves making large operands for nothing.
func matchesAny(only *regexp.Regexp, dtype string, s setup) (found bool) {
	elementTypes[dtype](timedSetups[0], func(c call) { found = found || only.MatchString(nameOf(c, dtype, s)) })
	return found
}

func nameOf(c call, dtype string, s setup) string {
	return strings.TrimSpace(fmt.Sprintln(c.op, dtype, s, c.variant))
}

// A lap is the time of one call, in a batch of them. The last has no name.
type lap struct {
	Name        string
	Nanoseconds float64
}

// serve times a batch of the current call for each request. A request that is
// true moves on to the next call.
func serve(only *regexp.Regexp) error {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var next bool
	err := requests.Decode(&next)
	eachTimed(only, func(name string, c call) {
		c.run()
		runtime.GC()
		for calls, next := 1, false; err == nil && !next; {
			start := time.Now()
			for range calls {
				c.run()
			}
			each := float64(time.Since(start)) / float64(calls)
			calls = 1 + int(float64(batchTime)/max(each, 1))
			err = errors.Join(replies.Encode(lap{name, each}), requests.Decode(&next))
		}
	})
	return errors.Join(err, replies.Encode(lap{}))
}

// A server is a build of this program that runs serve.
type server struct {
	requests *json.Encoder
	replies  *json.Decoder
}

func start(program string, only *regexp.Regexp) (server, error) {
	command := exec.Command(program, "-serve", "-only", only.String())
	command.Stderr = os.Stderr
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	return server{json.NewEncoder(in), json.NewDecoder(out)}, errors.Join(inErr, outErr, command.Start())
}

// race times the next call on both servers in turn, and returns their best laps.
func race(servers [2]server) (best [2]lap, err error) {
	for round := range mostRounds {
		for i, s := range servers {
			var l lap
			if err := errors.Join(s.requests.Encode(round == 0), s.replies.Decode(&l)); err != nil {
				return best, err
			}
			if round == 0 || l.Nanoseconds < best[i].Nanoseconds {
				best[i] = l
			}
		}
		if best[0].Name == "" || round+1 >= fewestRounds && best[1].Nanoseconds <= tolerance*best[0].Nanoseconds {
			break
		}
	}
	return best, nil
}

// compareTimes prints each call's time in two builds, and fails if any is slower in the second.
func compareTimes(programs [2]string, only *regexp.Regexp) (err error) {
	var servers [2]server
	for i, program := range programs {
		if servers[i], err = start(program, only); err != nil {
			return err
		}
	}
	timed, slower, logRatios := 0, 0, 0.0
	for {
		best, err := race(servers)
		if err != nil {
			return err
		}
		if best[0].Name == "" {
			break
		}
		ratio, verdict := best[1].Nanoseconds/best[0].Nanoseconds, ""
		if ratio > tolerance {
			slower, verdict = slower+1, " SLOWER"
		}
		timed, logRatios = timed+1, logRatios+math.Log(ratio)
		fmt.Printf("%-66s %10.0f ns %10.0f ns %5.2f%s\n", best[0].Name, best[0].Nanoseconds, best[1].Nanoseconds, ratio, verdict)
	}
	fmt.Printf("%d calls take %.3f of the time (geometric mean)\n", timed, math.Exp(logRatios/float64(timed)))
	if slower > 0 {
		return fmt.Errorf("%d calls are slower", slower)
	}
	return nil
}
