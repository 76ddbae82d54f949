package sorting

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Random pivots never use the levels up, so only this reaches what comes after them.
func TestASortThatRunsOutOfLevelsIsFinished(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{blockLen / 2, blockLen, 5 * blockLen} {
		for levels := range 6 {
			data := make([]float64, n)
			for i := range data {
				data[i] = float64(random.IntN(n))
			}
			want := slices.Sorted(slices.Values(data))
			var s Sorter[float64]
			s.prepare()
			s.quicksort(data, 0, levels)
			if !slices.Equal(data, want) {
				t.Errorf("%d elements are not sorted with %d levels", n, levels)
			}
		}
	}
}
