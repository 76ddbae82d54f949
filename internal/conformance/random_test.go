package conformance

import (
	"math"
	"math/big"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
)

// A stream gives the draws of a Source, by their number from its position.
type stream func(k int) uint64

func (draw stream) fraction(k, digits int) float64 {
	return math.Ldexp(float64(draw(k)>>(64-digits)), -digits)
}

// trySampling tries a call on a Source that may have been used, and sees where it leaves that.
func trySampling[T mat.Element](t *trial, result kind[T, *mat.Dense[T]],
	call func(*mat.Dense[T], *random.Source, ...int) (*mat.Dense[T], error), want func(draw stream, k int) T) {
	seed, used := t.Rand.Uint64(), t.below(6)
	src, position := random.New(seed), (used+1)/2
	mat.Must(random.Uniform[float32](nil, src, used))
	draw := stream(func(k int) uint64 {
		words := philoxBlock(seed, uint64(position+k/2), 1)
		return words[k%2*2] | words[k%2*2+1]<<32
	})
	given := src
	if t.faultIf(t.strays() && t.OneIn(3), mat.ErrArgument) {
		given = nil
	}
	shape := t.lengths(t.shape(0))
	var dst *mat.Dense[T]
	named := shape
	if len(shape) > 0 {
		dst = result.dst(t, shape)
	}
	if isAffordable(shape) && t.OneIn(3) && len(t.faults) == 0 {
		dst, named = result.output(t, shape), nil
	}
	got, err := call(dst, given, named...)
	result.checkFilled(t, dst, got, err, shape, func(k int) T { return want(draw, k) })
	if err == nil {
		position += (kit.Len(shape) + 1) / 2
	}
	if next := mat.Must(random.Uniform[float64](nil, src)).At(0, 0); next != draw.fraction(0, 53) {
		t.Fatalf("the Source is not at block %d", position)
	}
}

func addFloatSampling[T mat.Float](ops table) {
	digits := map[string]int{"float64": 53, "float32": 24, "float16": 11, "bfloat16": 8}[new(mat.Dense[T]).DType()]
	ops.add("random.Uniform", func(t *trial) {
		trySampling(t, numbers[T](), random.Uniform[T], func(draw stream, k int) T { return kit.FromFloat[T](draw.fraction(k, digits)) })
	})
	// The tests of the kernel hold it closer, to math/big.
	result := approximate[T]()
	if digits == 24 {
		result.match = func(want, got T) bool {
			return kit.Same(want, got) || math.Abs(kit.Float(got)-kit.Float(want)) <= 0x1p-19
		}
	}
	ops.add("random.Normal", func(t *trial) {
		trySampling(t, result, random.Normal[T], func(draw stream, k int) T {
			sin, cos := math.Sincos(2 * math.Pi * draw.fraction(k|1, 53))
			return kit.FromFloat[T](math.Sqrt(-2*math.Log(1-draw.fraction(k&^1, 53))) * [2]float64{cos, sin}[k%2])
		})
	})
}

func randomIntegers[T mat.Int](t *trial) {
	lo, hi := scalar[T](t), scalar[T](t)
	if hi < lo && !t.strays() {
		lo, hi = hi, lo
	}
	t.faultIf(hi <= lo, mat.ErrArgument)
	low := big.NewInt(int64(lo))
	count := new(big.Int).Sub(big.NewInt(int64(hi)), low)
	trySampling(t, numbers[T](), func(dst *mat.Dense[T], src *random.Source, shape ...int) (*mat.Dense[T], error) {
		return random.Integers(dst, src, lo, hi, shape...)
	}, func(draw stream, k int) T {
		n := new(big.Int).SetUint64(draw(k))
		return T(n.Add(n.Rsh(n.Mul(n, count), 64), low).Int64())
	})
}

func newSource(t *trial) {
	seed := kit.Pick(t.Case, 0, math.MaxUint64, t.Rand.Uint64())
	words := philoxBlock(seed, 0, 1)
	got, err := random.Uniform[float32](nil, random.New(seed))
	numbers[float32]().check(t, got, err, nil, func(int) float32 { return float32(words[1]>>8) / (1 << 24) })
}
