package parallel

import "sync/atomic"

// Each is Run for work that needs only a task, and a number below workers that no other goroutine has.
func Each(workers, tasks int, work func(worker, task int)) {
	var started atomic.Int64
	Run(workers, tasks, func(q *Queue, _ bool) {
		worker := int(started.Add(1) - 1)
		for task := range q.Tasks {
			work(worker, task)
		}
	})
}
