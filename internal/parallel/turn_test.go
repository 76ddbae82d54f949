package parallel

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

// Synctest's Wait returns only when the other goroutines are blocked, so it would hang on ones that spin or yield.
func TestEarlyTasksParkAndThenPassInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turn Turn
		var order []int
		var all sync.WaitGroup
		for task := 5; task > 0; task-- {
			all.Go(func() {
				parked := turn.Wait(task)
				if !parked {
					t.Errorf("task %d did not park", task)
				}
				order = append(order, task)
				turn.Done()
			})
		}
		synctest.Wait()
		parked := turn.Wait(0)
		turn.Done()
		all.Wait()
		if parked || !slices.Equal(order, []int{1, 2, 3, 4, 5}) {
			t.Errorf("the first task parked: %t, and the others passed as %v", parked, order)
		}
	})
}
