package parallel

import (
	"sync"
	"sync/atomic"
)

// spins is about 50 µs of polling: longer than a running task takes to arrive,
// and short beside the time slice that a descheduled one has to wait.
const spins = 1 << 17

// A Turn lets the tasks of a Queue through a section one by one, in order.
type Turn struct {
	next     atomic.Int64
	sleepers atomic.Int32

	mu    sync.Mutex
	wakes map[int64]chan struct{} // by the task that waits
}

// Wait returns when every earlier task is Done. It spins briefly and then parks,
// and reports whether it had to. It never yields: in a busy program that would
// cost a time slice for each task.
func (t *Turn) Wait(task int) (parked bool) {
	for range spins {
		if t.next.Load() == int64(task) {
			return false
		}
	}
	t.sleepers.Add(1)
	defer t.sleepers.Add(-1)
	if wake := t.enlist(int64(task)); wake != nil {
		<-wake
	}
	return true
}

// enlist returns the channel that is closed on the task's turn, or nil if that has come.
func (t *Turn) enlist(task int64) chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next.Load() == task {
		return nil
	}
	if t.wakes == nil {
		t.wakes = map[int64]chan struct{}{}
	}
	t.wakes[task] = make(chan struct{})
	return t.wakes[task]
}

// Done admits the next task.
func (t *Turn) Done() {
	next := t.next.Add(1)
	if t.sleepers.Load() == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if wake := t.wakes[next]; wake != nil {
		delete(t.wakes, next)
		close(wake)
	}
}
