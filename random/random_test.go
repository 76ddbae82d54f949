package random_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
)

func TestNormalNumbersHaveTheirMoments(t *testing.T) {
	const n = 1 << 18
	var sums [4]float64
	for _, x := range mat.Must(random.Normal[float64](nil, random.New(1), n)).Data() {
		sums[0], sums[1], sums[2], sums[3] = sums[0]+x, sums[1]+x*x, sums[2]+x*x*x, sums[3]+x*x*x*x
	}
	for i, m := range []struct{ want, variance float64 }{{0, 1}, {1, 2}, {0, 15}, {3, 96}} {
		if got := sums[i] / n; math.Abs(got-m.want) > 4*math.Sqrt(m.variance/n) {
			t.Errorf("moment %d is %v, want %v", i+1, got, m.want)
		}
	}
}

func TestAStreamMayBeDrawnInEvenPieces(t *testing.T) {
	testkit.Check(t, func(c testkit.Case) {
		seed := c.Rand.Uint64()
		src := random.New(seed)
		var pieces []float64
		for _, pairs := range rapid.SliceOfN(rapid.IntRange(0, 70), 1, 6).Draw(c.T, "pairs") {
			pieces = append(pieces, mat.Must(random.Normal[float64](nil, src, 2*pairs)).Data()...)
		}
		if whole := mat.Must(random.Normal[float64](nil, random.New(seed), len(pieces))).Data(); !slices.Equal(pieces, whole) {
			c.Errorf("got %v, want %v", pieces, whole)
		}
	})
}

func TestErrorsNameTheCause(t *testing.T) {
	_, noSource := random.Uniform[float64](nil, nil, 3)
	_, noIntegers := random.Integers[int64](nil, random.New(1), 5, 5)
	for want, err := range map[string]error{"random.Uniform: src is nil": noSource, "random.Integers: [5, 5) has no integers": noIntegers} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func benchmark[T mat.Element](b *testing.B, name string, fill func(*mat.Dense[T], *random.Source, ...int) (*mat.Dense[T], error)) {
	dst, src := mat.Must(mat.Zeros[T](40_000)), random.New(1)
	b.Run(name+"/"+dst.DType(), func(b *testing.B) {
		b.SetBytes(int64(elem.KindOf[T]().Bytes(dst.Len())))
		for b.Loop() {
			mat.Must(fill(dst, src))
		}
	})
}

func BenchmarkFill(b *testing.B) {
	benchmark(b, "Uniform", random.Uniform[float64])
	benchmark(b, "Uniform", random.Uniform[float32])
	benchmark(b, "Normal", random.Normal[float64])
	benchmark(b, "Normal", random.Normal[float32])
	benchmark(b, "Integers", func(dst *mat.Dense[int64], src *random.Source, _ ...int) (*mat.Dense[int64], error) {
		return random.Integers(dst, src, 0, 1000)
	})
}
