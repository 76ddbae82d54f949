package mat_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/mat"
)

func TestLinspaceSpansTheWholeRange(t *testing.T) {
	const most = 0x1p1023
	if got := mat.Must(mat.Linspace[float64](-most, most, 5)).Data(); !slices.Equal(got, []float64{-most, -most / 2, 0, most / 2, most}) {
		t.Errorf("got %v", got)
	}
}

func TestTrianglesHideWhatTheyZero(t *testing.T) {
	if got := mat.Must(mat.Tril(nil, mat.Must(mat.Full[float64](math.NaN(), 2, 2)), -1)); got.At(0, 1) != 0 || !math.IsNaN(got.At(1, 0)) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkRearrangements(b *testing.B) {
	type array = *mat.Dense[float32]
	for _, shape := range [][]int{{200, 200}, {2000, 2000}, {1_000_000, 4}} {
		a := mat.Must(mat.Full[float32](1, shape...))
		dst, inner, indices := a.Clone(), mat.Must(a.Slice(1, 1, shape[1]-1)), mat.Must(mat.Must(mat.Arange[int64](shape[1])).Unsqueeze(0))
		for _, c := range []struct {
			name string
			call func() (array, error)
		}{
			{"Copy", func() (array, error) { return mat.Copy(dst, a) }},
			{"Flip0", func() (array, error) { return mat.Flip(dst, a, 0) }},
			{"Flip1", func() (array, error) { return mat.Flip(dst, a, 1) }},
			{"Roll", func() (array, error) { return mat.Roll(dst, a, 1, 1) }},
			{"Pad", func() (array, error) { return mat.Pad(dst, inner, 1, 1, 1, mat.PadReflect) }},
			{"Tril", func() (array, error) { return mat.Tril(dst, a, 0) }},
			{"PutAlong", func() (array, error) { return mat.PutAlong(dst, dst, 1, indices, a) }},
		} {
			b.Run(fmt.Sprint(c.name, shape), func(b *testing.B) {
				b.SetBytes(8 * int64(a.Len()))
				for b.Loop() {
					mat.Must(c.call())
				}
			})
		}
	}
}
