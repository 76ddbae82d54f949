package sorting

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// sieveRun is how many elements a sieve takes at once. They stay in the first cache.
const sieveRun = 2048

// A sieve marks the elements that stand in a relation to a bound.
type sieve[T elem.Native] struct {
	test     kernel.Map
	relation elem.Relation // of test
	level    isa.Level
	bounds   [kernel.ScalarRun]T
	marks    [sieveRun / 64]uint64
}

func (s *sieve[T]) set(r elem.Relation, bound T) {
	if s.test.Plain == nil || s.relation != r || s.level != isa.Active {
		s.test, s.relation, s.level = logic.AgainstScalar[r].For(elem.KindOf[T]()), r, isa.Active
	}
	if s.bounds[0] != bound {
		move.Fill(s.bounds[:], bound)
	}
}

// mark returns the marks of the first run of src, and its length.
func (s *sieve[T]) mark(src []T) (marks []uint64, n int) {
	n = min(sieveRun, len(src))
	marks = s.marks[:layout.CeilDiv(n, 64)]
	marks[len(marks)-1] = 0
	s.test.Run(mem.Cast[byte](marks), mem.Cast[byte](src), mem.Cast[byte](s.bounds[:]), nil, n)
	return marks, n
}

// inChunks cuts n elements into so many chunks, each for a goroutine of its own.
func inChunks(chunks, n int, work func(chunk, from, to int)) {
	InRuns(chunks, n, func(i int) int { return i }, work)
}

// InRuns is that for work that takes runs of ties whole. NextRun returns the first start of one from i on, which is above 0.
func InRuns(chunks, n int, nextRun func(i int) int, work func(chunk, from, to int)) {
	size, starts := layout.CeilDiv(n, chunks), make([]int, chunks+1)
	for i := 1; i <= chunks; i++ {
		starts[i] = nextRun(min(n, max(i*size, starts[i-1])))
	}
	parallel.Each(chunks, chunks, func(_, i int) { work(i, starts[i], starts[i+1]) })
}
