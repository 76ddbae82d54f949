package conformance

import (
	"math"
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

func addNetwork[T mat.Float](ops table) {
	ops.add("nn.ReLU", unary(nn.ReLU[T], func(x T) T { return larger(x, *new(T)) }))
	ops.add("nn.Sigmoid", activation(nn.Sigmoid[T], func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }))
	ops.add("nn.SiLU", activation(nn.SiLU[T], func(x float64) float64 { return x / (1 + math.Exp(-x)) }))
	ops.add("nn.GELU", activation(nn.GELU[T], func(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 }))
	ops.add("nn.GELUTanh", activation(nn.GELUTanh[T], func(x float64) float64 {
		return x * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) / 2
	}))
	ops.add("nn.Softmax", softmax(nn.Softmax[T], 64, 0, func(x, total float64) float64 { return math.Exp(x) / total }))
	ops.add("nn.LogSoftmax", softmax(nn.LogSoftmax[T], 16, 1, func(x, total float64) float64 { return x - math.Log(total) }))
	ops.add("nn.RMSNorm", norm[T](false))
	ops.add("nn.LayerNorm", norm[T](true))
	ops.add("nn.Dropout", dropout[T])
	ops.add("nn.Conv1D", conv[T])
}

// expectNear checks that a call gives want, but for some units of the rounding
// of T's arithmetic at the given scale, and the last rounding to T.
func expectNear[T mat.Float](t *trial, shape []int, call func(dst *mat.Dense[T]) (*mat.Dense[T], error), want func(k int) float64, units, scale float64) {
	t.Helper()
	unit, last, tiniest := 0x1p-23, 0.0, 0x1p-149
	switch any(*new(T)).(type) {
	case float64:
		unit, tiniest = 0x1p-52, 0x1p-1074
	case mat.Float16:
		last, tiniest = 0x1p-11, 0x1p-24
	case mat.BFloat16:
		last, tiniest = 0x1p-8, 0x1p-133
	}
	var got []T
	numbers[T]().expect(t, shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
		result, err := call(dst)
		got = result.Data()
		return result, err
	}, func(k int) T {
		w := want(k)
		room := units*unit*max(scale, math.Abs(w)) + last*math.Abs(w) + 4*tiniest
		if k < len(got) && !math.IsInf(w, 0) && math.Abs(kit.Float(got[k])-w) <= room {
			return got[k]
		}
		return kit.FromFloat[T](w)
	})
}

func activation[T mat.Float](call unaryFunc[T], plain func(x float64) float64) func(*trial) {
	return func(t *trial) {
		a := anyOperand[T](t, t.shape(0))
		expectNear(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in) },
			func(k int) float64 { return plain(max(kit.Float(a.Data[k]), -1e100)) }, 4, 1)
	}
}

// carefulSum adds with compensation, so that long lanes lose nothing.
func carefulSum(terms []float64, f func(float64) float64) float64 {
	total, lost := 0.0, 0.0
	for _, x := range terms {
		x = float64(f(x)) // rounded, so that it cannot fuse with the additions
		next := total + x
		part := next - total
		total, lost = next, lost+(total-(next-part))+(x-part)
	}
	if math.IsInf(total, 0) {
		return total
	}
	return total + lost
}

// byLane returns the array in which result has rewritten each lane of a.
func byLane[T mat.Float](a kit.Plain[T], axis int, result func(lane []float64)) func(k int) float64 {
	return lazily(func() kit.Plain[float64] {
		want := kit.Tabulate(a.Shape, func(k int) float64 { return kit.Float(a.Data[k]) })
		kit.Lanes(a.Shape, axis, func(_ int, elements []int) {
			if lane := kit.Tabulate([]int{len(elements)}, func(i int) float64 { return want.Data[elements[i]] }).Data; len(lane) > 0 {
				result(lane)
				for i, k := range elements {
					want.Data[k] = lane[i]
				}
			}
		})
		return want
	})
}

// laneShape now and then has lanes too long for one tile.
func (t *trial) laneShape(minRank int) []int {
	if t.OneIn(25) {
		return kit.Pick(t.Case, []int{70001}, []int{2, 33001}, []int{17001, 3}, []int{1100, 37}, []int{530, 1, 70})
	}
	return t.shape(minRank)
}

func softmax[T mat.Float](call func(*mat.Dense[T], mat.Matrix[T], int) (*mat.Dense[T], error), units, scale float64,
	result func(shifted, total float64) float64) func(*trial) {
	return func(t *trial) {
		a := anyOperand[T](t, t.laneShape(0))
		axis, named := t.axis(max(len(a.Shape), 1))
		want := byLane(a.Plain, axis, func(lane []float64) {
			largest := slices.Max(lane)
			total := carefulSum(lane, func(x float64) float64 { return math.Exp(x - largest) })
			for i, x := range lane {
				lane[i] = result(x-largest, total)
			}
		})
		expectNear(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in, named) },
			want, units+float64(len(a.Data))/64, scale) // plain Go adds in order
	}
}

var smallWholes = []float64{-2, -1, 0, 1, 2}

// optionalList returns a list of n small whole numbers, or nil, which stands for neutral ones.
func optionalList[T mat.Float](t *trial, n int, neutral float64) (list *operand[T], at func(i int) float64) {
	if t.OneIn(3) {
		return &operand[T]{in: nothing[T](t)}, func(int) float64 { return neutral }
	}
	list = usable(t, among[T](t, t.listShape(n), smallWholes))
	t.faultIf(t.listLength(list.Shape) != n, mat.ErrShape)
	return list, func(i int) float64 { return kit.Float(list.Data[i]) }
}

// fraction returns good, or if it strays a number that may lie outside [0, limit].
func (t *trial) fraction(good, limit float64) float64 {
	if t.strays() {
		good = kit.Pick(t.Case, -1e-300, 1.5, math.NaN(), math.Inf(-1))
	}
	t.faultIf(!(good >= 0 && good <= limit), mat.ErrArgument)
	return good
}

func norm[T mat.Float](isCentred bool) func(*trial) {
	return func(t *trial) {
		a, eps := anyOperand[T](t, t.laneShape(1)), t.fraction(kit.Pick(t.Case, 1e-5, 1e-12, 2), math.Inf(1))
		last := t.resolve(-1, len(a.Shape))
		n := lengthOf(a.Shape, last)
		weight, weightAt := optionalList[T](t, n, 1)
		call := func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return nn.RMSNorm(dst, a.in, weight.in, eps) }
		biasAt, centrings, scale := func(int) float64 { return 0 }, 0, 1.0
		if isCentred {
			var bias *operand[T]
			bias, biasAt = optionalList[T](t, n, 0)
			call = func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
				return nn.LayerNorm(dst, a.in, weight.in, bias.in, eps)
			}
			centrings, scale = 2, 2 // the second takes out the first mean's rounding
		}
		expectNear(t, a.Shape, call, byLane(a.Plain, last, func(lane []float64) {
			for range centrings {
				mean := carefulSum(lane, func(x float64) float64 { return x }) / float64(n)
				for i := range lane {
					lane[i] -= mean
				}
			}
			root := math.Sqrt(carefulSum(lane, func(x float64) float64 { return x * x })/float64(n) + eps)
			for i, x := range lane {
				lane[i] = x/root*weightAt(i) + biasAt(i)
			}
		}), 16+float64(n)/8, scale)
	}
}

// philoxBlock returns the words for a counter that ends in 0 and last, straight from the definition.
func philoxBlock(seed, counter, last uint64) [4]uint64 {
	const low = 1<<32 - 1
	words, keys := [4]uint64{counter & low, counter >> 32, 0, last}, [2]uint64{seed & low, seed >> 32}
	for range 10 {
		p, q := words[0]*0xD2511F53, words[2]*0xCD9E8D57
		words = [4]uint64{q>>32 ^ words[1] ^ keys[0], q & low, p>>32 ^ words[3] ^ keys[1], p & low}
		keys = [2]uint64{(keys[0] + 0x9E3779B9) & low, (keys[1] + 0xBB67AE85) & low}
	}
	return words
}

func dropout[T mat.Float](t *trial) {
	a, seed := anyOperand[T](t, t.shape(0)), t.Rand.Uint64()
	p := t.fraction(kit.Pick(t.Case, 0, 1e-12, 0.1, 0.5, t.Rand.Float64(), 1), 1)
	numbers[T]().expect(t, a.Shape, func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return nn.Dropout(dst, a.in, p, seed) }, func(k int) (zero T) {
		if float64(philoxBlock(seed, uint64(k/4), 0)[k%4]) < p*(1<<32) {
			return zero
		}
		if x, isWide := any(a.Data[k]).(float64); isWide {
			return kit.FromFloat[T](x * (1 / (1 - p)))
		}
		return kit.FromFloat[T](float64(float32(kit.Float(a.Data[k])) * float32(1/(1-p))))
	})
}
