// Package loop holds what the traversals below it share: how many threads a
// loop may use, how it writes, and where its goroutines get their scratch.
//
// The main traversals have a Loop, which is prepared once for operands of
// certain layouts and kinds, and can then run on block after block of a larger
// whole. Running only reads it, so goroutines may share one if each brings its
// own Scratch. Beside each Loop is a function that does a whole call: it moves
// inputs out of the output's way, prepares and runs.
package loop

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A Policy is what a loop's caller decides. None of it changes a result.
type Policy struct {
	// Threads is the most goroutines to use, or 0 for GOMAXPROCS.
	Threads int
	// NonTemporal asks for the result to be written around the cache.
	NonTemporal bool
}

// NonTemporalFrom is the size in bytes from which a whole result is written
// around the cache, where little of it would stay. Only tests change it.
var NonTemporalFrom = 16 << 20

// PolicyFor returns the policy for a whole call. A result that replaces an input is in cache already.
func PolicyFor(dst *array.View, inPlace bool) Policy {
	return Policy{NonTemporal: !inPlace && len(dst.Data) >= NonTemporalFrom && dst.Kind.Size()*dst.Len() >= NonTemporalFrom}
}

// IsNonTemporal reports whether p asks for such writes, and the processor has them.
func (p Policy) IsNonTemporal() bool { return p.NonTemporal && move.HasNonTemporal() }

// Workers returns how many goroutines should share work that takes as long as
// moving the given number of bytes.
func (p Policy) Workers(bytes int64) int {
	switch p.Threads {
	case 0:
		return parallel.Workers(bytes)
	case 1:
		return 1
	}
	return min(p.Threads, parallel.Workers(bytes))
}

// Scratch is a pointer to the memory that one goroutine needs for a traversal.
// Its zero value is ready for use.
type Scratch[S any] interface {
	*S
	// Close completes the writes, and lets go of the operands.
	Close()
}

// A Pool has scratch for the goroutines that do not bring their own.
type Pool[S any, P Scratch[S]] struct{ mem.Pool[S] }

// Share calls work on up to the given number of goroutines, which take tasks from
// one queue. The calling goroutine uses own, unless that is nil.
func (p *Pool[S, P]) Share(workers, tasks int, own P, work func(s P, q *parallel.Queue, isCaller bool)) {
	parallel.Run(workers, tasks, func(q *parallel.Queue, isCaller bool) {
		s := own
		if s == nil || !isCaller {
			s = p.Get()
			defer p.Put(s)
		}
		work(s, q, isCaller)
		s.Close()
	})
}

// Run calls work for each task of d. Own is as for Share.
func (p *Pool[S, P]) Run(d Division, own P, work func(s P, task, lo, hi int)) {
	if d.Tasks > 1 {
		p.Share(d.Workers, d.Tasks, own, func(s P, q *parallel.Queue, _ bool) {
			for task := range q.Tasks {
				work(s, task, task*d.Size, min(d.Len, (task+1)*d.Size))
			}
		})
		return
	}
	p.Use(own, func(s P) { work(s, 0, 0, d.Len) })
}

// Use calls work on the calling goroutine, so that its closure need not be allocated. Own is as for Share.
func (p *Pool[S, P]) Use(own P, work func(s P)) {
	if own == nil {
		own = p.Get()
		defer p.Put(own)
	}
	work(own)
	own.Close()
}

// Starts returns where each task's part of a result starts and, last, where the result ends.
func (p *Pool[S, P]) Starts(d Division, count func(s P, lo, hi int) int) []int {
	starts := make([]int, d.Tasks+1)
	p.Run(d, nil, func(s P, task, lo, hi int) { starts[task+1] = count(s, lo, hi) })
	for task := range d.Tasks {
		starts[task+1] += starts[task]
	}
	return starts
}
