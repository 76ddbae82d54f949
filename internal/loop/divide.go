package loop

import "github.com/cumulus/cumulus/internal/layout"

// TasksPerWorker evens out threads that start late or run slowly.
const TasksPerWorker = 8

// A Division cuts Len pieces of work into tasks, each a range of Size.
type Division struct{ Workers, Tasks, Size, Len int }

// Divide shares n elements, which move the given number of bits each, between
// workers, in ranges that start on a word of a mask.
func (p Policy) Divide(n, bits int) Division {
	return inUnits(n, p.Workers(int64(n)*int64(bits)/8), 64)
}

// Apportion divides n pieces of work, each large, between workers.
func Apportion(n, workers int) Division { return inUnits(n, workers, 1) }

func inUnits(n, workers, unit int) Division {
	if workers == 1 {
		return Division{1, 1, n, n}
	}
	size := layout.RoundUp(layout.CeilDiv(n, workers*TasksPerWorker), unit)
	return Division{workers, layout.CeilDiv(n, size), size, n}
}
