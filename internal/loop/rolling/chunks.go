package rolling

import (
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// A chunk has at least chunkRuns runs, since it reads one more, and enough steps to repay setting it up.
	chunkRuns, stagedChunkSteps, apartChunkSteps = 8, 512, 1536
	// farChunkSteps is for runs too long for the strip before to prefetch, which then are best read again seldom.
	farChunkSteps = 1 << 15
	// deepestApart is the most interleaved lanes that repay a pass for each. More are turned together.
	deepestApart = 3
	// mostChunkTasks is enough to share a lane between threads.
	mostChunkTasks = 64
)

// A chunking is strips that cut one lane into chunks. Each follows the one before.
type chunking struct {
	first  strip
	strips int
}

// repaysChunks takes the steps of a stretch. Its first run goes alone, and the rest must fill a vector.
func (j *Job) repaysChunks(steps int) bool {
	runs := narrowStrip
	if j.takesApart() {
		runs = 1 + narrowStrip/2
	}
	return steps/runs >= j.length() && steps >= j.Family.FewestInChunks()
}

// runChunks is for too few lanes to fill a vector. One task has the same chunks of them all, which may share cache lines.
func (j *Job) runChunks(stretches []stretch, steps int) {
	var chunkings []chunking
	workers := j.workersFor(steps, stripCost)
	for _, s := range stretches {
		chunkings = j.appendChunks(chunkings, s, workers)
	}
	j.share(j.outer.Len()*len(chunkings), steps, stripCost, func(w *worker, task int) {
		c, corner := chunkings[task%len(chunkings)], j.outer.Move(layout.Offsets{}, task/len(chunkings))
		s, covered := &c.first, c.first.lanes.Len*(c.first.to-c.first.from)
		for range c.strips {
			for lane := 0; lane < j.lanes.Len; lane += s.depth {
				s.at = j.lanes.Move(corner, lane)
				w.runStrip(s)
			}
			s.from, s.to = s.from+covered, s.to+covered
		}
	})
}

// depth returns the number of lanes if they fill the memory of every operand in turns, and else 1.
func (j *Job) depth() int {
	for i, v := range j.views[:restart] {
		if v != nil && (j.lanes.Stride[i] != 1 || j.steps.Stride[i] != j.lanes.Len) {
			return 1
		}
	}
	return j.lanes.Len
}

// appendChunks cuts a stretch into strips whose lanes are its own consecutive chunks.
func (j *Job) appendChunks(chunkings []chunking, whole stretch, workers int) []chunking {
	run, depth, steps, isApart := j.length(), j.depth(), stagedChunkSteps, j.takesApart()
	width := j.Family.ChunksTogether(run, (whole.to-whole.from)/run)
	isApart = isApart && depth <= deepestApart
	if isApart {
		depth, width, steps = 1, window.LanesApart(run), apartChunkSteps
		if j.wide().Bytes(width*chunkRuns*run) > mostAhead {
			steps = farChunkSteps
		}
		if n := whole.to - whole.from; n*j.lanes.Len <= tile.Direct { // it is in cache, so no strip need fetch the next
			steps = n
		}
	}
	// Long windows read more, rather than leave a thread idle.
	perWorker := (whole.to - whole.from) / run / width / layout.CeilDiv(workers, j.outer.Len())
	longest := max(1, min(perWorker, max(chunkRuns, layout.CeilDiv(steps/depth, run))))
	for from := whole.from; from < whole.to; {
		left, primes := whole.to-from, whole.primes || from > whole.from
		count, size := 1, min(run, left) // the first run may have none before it, and the last may be short
		if primes && left >= run {
			// To do some runs again is quicker than to leave a vector short. Two threads must not both write them.
			if again := (width - left/run) * run; again > 0 && workers == 1 && depth == 1 && from-again > whole.from {
				from, left = from-again, left+again
			}
			count = min(width, left/run)
			size = j.withoutConflicts(min(longest, left/count/run)) * run
		}
		c := chunking{strip{stretch: stretch{from, from + size, primes}, lanes: j.chunksAsLanes(count, size), depth: depth, isApart: isApart}, 1}
		if primes {
			c.strips = max(1, min(left, (whole.to-whole.from)/mostChunkTasks)/(count*size))
		}
		if j.Has(op.Reverse) {
			c.first.from, c.first.to = from+(count-1)*size, from+count*size
		}
		chunkings, from = append(chunkings, c), from+c.strips*count*size
	}
	return chunkings
}

// chunksAsLanes returns the loop over chunks whose starts are so many steps apart.
func (j *Job) chunksAsLanes(count, apart int) layout.Loop {
	return layout.Loop{Len: count, Stride: j.steps.Move(layout.Offsets{}, apart)}
}

// withoutConflicts returns about so many runs, and no more, at which distance chunks fall in different sets of the cache.
func (j *Job) withoutConflicts(runs int) int {
	const period, near = 2048, 128 // bytes
	for n := runs; n > runs-runs/4; n-- {
		if (j.Dst.Kind.Bytes(n*j.length()*j.steps.Stride[dst])+near)%period > 2*near {
			return n
		}
	}
	return runs
}
