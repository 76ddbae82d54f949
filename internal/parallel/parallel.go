// Package parallel splits work over goroutines. None outlives its call.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// bytesPerWorker is the memory traffic that repays waking a thread: about
// 25 µs of work in cache.
const bytesPerWorker = 1 << 20

// Grain is bytesPerWorker, but for tests that want threads on small arrays.
var Grain int64 = bytesPerWorker

// FitsCaches reports whether an operand of so many bytes is within the size up to which loops were measured to run at the caches' pace.
func FitsCaches(bytes int64) bool { return bytes <= 4*Grain }

// Workers returns how many goroutines should share work that takes as long as
// moving the given number of bytes.
func Workers(bytes int64) int {
	if bytes < 2*Grain {
		return 1
	}
	return int(min(bytes/Grain, int64(runtime.GOMAXPROCS(0))))
}

// A Queue hands out task numbers in rising order.
type Queue struct {
	next  atomic.Int64
	tasks int
}

// Tasks yields the tasks that this goroutine wins.
func (q *Queue) Tasks(yield func(task int) bool) {
	for {
		task := int(q.next.Add(1) - 1)
		if task >= q.tasks || !yield(task) {
			return
		}
	}
}

// Run calls work on up to the given number of goroutines, the caller's among
// them, and waits. Each takes tasks from the one queue, so a thread that
// starts late or runs slowly does less.
func Run(workers, tasks int, work func(q *Queue, isCaller bool)) {
	var shared struct {
		Queue
		sync.WaitGroup
	}
	shared.tasks = tasks
	for range min(workers, tasks) - 1 {
		shared.Go(func() { work(&shared.Queue, false) })
	}
	work(&shared.Queue, true)
	shared.Wait()
}
