package fuse

import (
	"sync"
	"sync/atomic"

	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A run is one time through the blocks of a pass.
type run struct {
	*pass
	isRetry    bool
	isDoubtful atomic.Bool
	storing    sync.Mutex // blocks of a mask share words

	isStopped   atomic.Bool
	failing     sync.Mutex
	err         error
	failedBlock int
}

func (p *pass) run() error {
	if p.isOneCall() {
		return p.runWhole(p.steps[0].Step)
	}
	for i := range p.steps {
		for _, out := range p.steps[i].out {
			if err := p.makeRoom(&out, p.steps[i].Node); err != nil {
				return err
			}
		}
	}
	rewind := p.checkpoint()
	r := &run{pass: p}
	r.share()
	if r.err == nil && r.isDoubtful.Load() {
		rewind()
		r.isRetry = true
		r.share()
	}
	return r.err
}

// makeRoom allocates a result that is kept. Of another it checks the block, which is large if no axis can be cut.
func (p *pass) makeRoom(out *operand, n *graph.Node) error {
	v := &p.Values[out.value]
	if out.isKept {
		return p.allocate(&p.whole[out.value], v.Type, n)
	}
	if length := out.blockLen(v.Shape, &p.size); length > 2*BlockLen {
		return checkRoom([]int{length}, v.Kind, n)
	}
	return nil
}

// checkpoint returns the function that takes a stream's scans back to where they are now, for a retry.
func (p *pass) checkpoint() (rewind func()) {
	var carries, saved []*op.Carry
	if p.mayRetry() {
		for i := range p.steps {
			if carry := p.steps[i].Carry(); carry != nil {
				carries, saved = append(carries, carry), append(saved, carry.Clone())
			}
		}
	}
	return func() {
		for i, carry := range carries {
			*carry = *saved[i]
		}
	}
}

// stepBytes is the time that a step takes for an element in cache, in bytes of memory traffic.
const stepBytes = 8

func (p *pass) workersFor(elements int) int {
	return parallel.Workers(int64(elements) * int64(min(len(p.steps), 64)+1) * stepBytes)
}

// share gives each goroutine whole stripes if there are enough, and else has them form a pipeline.
func (r *run) share() {
	elements := 0
	for o := range r.operands {
		if o.along != uncut {
			elements = max(elements, r.Values[o.value].Len())
		}
	}
	workers := min(r.blocks(), r.workersFor(elements))
	stripes := r.stripes()
	if r.length() > 1 && stripes%workers != 0 && stripes < loop.TasksPerWorker*workers/2 {
		r.pipeline(workers, stripes)
		return
	}
	d := loop.Apportion(stripes, workers)
	parallel.Run(d.Workers, d.Tasks, func(q *parallel.Queue, _ bool) {
		w := r.hire()
		defer w.leave()
		for task := range q.Tasks {
			for stripe := task * d.Size; stripe < min(stripes, (task+1)*d.Size); stripe++ {
				clear(w.states)
				for block := 0; block < r.length() && !r.isStopped.Load(); block++ {
					w.runBlock(stripe, block, w.states, nil)
				}
			}
		}
	})
}

// pipeline deals the blocks out in order. One waits at each step that has a
// state until the block before has passed it, so the steps overlap.
func (r *run) pipeline(workers, stripes int) {
	n := len(r.steps)
	states, turns := make([]any, stripes*n), make([]parallel.Turn, stripes*n)
	parallel.Run(workers, r.blocks(), func(q *parallel.Queue, _ bool) {
		w := r.hire()
		defer w.leave()
		for task := range q.Tasks {
			stripe := task % stripes
			w.runBlock(stripe, task/stripes, states[stripe*n:], turns[stripe*n:])
			if r.isStopped.Load() {
				return
			}
		}
	})
}

// fail stops the run. Of several errors it keeps that of the earliest block.
func (r *run) fail(block int, err error) {
	r.failing.Lock()
	defer r.failing.Unlock()
	if r.err == nil || block < r.failedBlock {
		r.err, r.failedBlock = err, block
	}
	r.isStopped.Store(true)
}
