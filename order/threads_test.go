package order_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
)

func TestThreadsDoNotChangeTheOrderOfNaNs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	data := make([]float64, 1<<19)
	for i := range data {
		data[i] = float64(i % 1000)
		if i%3 == 0 {
			data[i] = math.Float64frombits(math.Float64bits(math.NaN()) + uint64(i))
		}
	}
	want := mat.Must(order.Sort(nil, mat.Vector(data), 0, order.Ascending)).Data()
	runtime.GOMAXPROCS(3)
	got := mat.Must(order.Sort(nil, mat.Vector(data), 0, order.Ascending)).Data()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }) {
		t.Error("three threads give other bits than one")
	}
}
