package conformance

import (
	"encoding"
	"encoding/json"
	"io"
	"math"
	"math/big"
	"slices"

	"github.com/cumulus/cumulus/convert"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func addStored[T mat.Element](ops table) {
	addMarshalling(ops, "mat", numbers[T](), func() *mat.Dense[T] { return new(mat.Dense[T]) })
	ops.add("convert.FromSlice", oneOf(fromSlice[T, float64], fromSlice[T, float32], fromSlice[T, int32], fromSlice[T, int64]))
	ops.add("convert.ToSlice", oneOf(
		toSlice(kit.Cast[float32, T]), toSlice(kit.Cast[float64, T]), toSlice(saturated[int8, T](math.MinInt8, math.MaxInt8)),
		toSlice(saturated[uint16, T](0, math.MaxUint16)), toSlice(saturated[int32, T](math.MinInt32, math.MaxInt32)),
		toSlice(saturated[int64, T](math.MinInt64, math.MaxInt64)), toSlice(saturated[uint64, T](0, math.MaxUint64))))
	ops.add("convert.ToVecDense", func(t *trial) {
		n := t.below(9)
		a := anyOperand[T](t, t.near(kit.Pick(t.Case, []int{n}, []int{n, 1}, []int{1, n})))
		t.faultIf(len(a.Shape) > 2 || len(a.Shape) == 2 && min(a.Shape[0], a.Shape[1]) > 1, mat.ErrShape)
		got, err := convert.ToVecDense(a.in)
		if t.succeeded(got != nil, err) {
			want := kit.Tabulate([]int{len(a.Data)}, func(k int) float64 { return kit.Float(a.Data[k]) })
			kit.Compare(t, want, kit.Tabulate([]int{got.Len()}, got.AtVec), nil, kit.Same)
		}
	})
}

func fromSlice[To mat.Element, From float64 | float32 | int32 | int64](t *trial) {
	p, mayChange := kit.Values[From](t.Case, t.Shape(0)), t.strays()
	mayRound := !kit.IsInt[From]() && !kit.IsInt[To]()
	for k, x := range p.Data {
		if changes := !mayRound && !kit.Holds[To](x); changes && !t.faultIf(mayChange, mat.ErrRange) {
			p.Data[k] = From(k % 100)
		}
	}
	got, err := convert.FromSlice[To](p.Data, p.Shape...)
	numbers[To]().check(t, got, err, p.Shape, func(k int) To { return kit.Cast[To](p.Data[k]) })
}

func toSlice[To int8 | uint16 | int32 | int64 | uint64 | float32 | float64, From mat.Element](want func(From) To) func(*trial) {
	return func(t *trial) {
		a := anyOperand[From](t, t.Shape(0))
		got, err := convert.ToSlice[To](a.in)
		same := func(x From, y To) bool { return want(x) == y || kit.IsNaN(x) && math.IsNaN(float64(y)) }
		if t.succeeded(got != nil, err) && !slices.EqualFunc(a.Data, got, same) {
			t.Fatalf("%v gives the %T %v", a.Data, got, got)
		}
	}
}

func saturated[To int8 | uint16 | int32 | int64 | uint64, From mat.Element](lowest int64, highest uint64) func(From) To {
	return func(x From) To {
		switch {
		case kit.IsNaN(x):
			return 0
		case kit.Exact(x).Cmp(new(big.Float).SetUint64(highest)) > 0:
			return To(highest)
		case kit.Float(x) < 0:
			n, _ := kit.Exact(x).Int64()
			return To(max(n, lowest))
		}
		n, _ := kit.Exact(x).Uint64()
		return To(n)
	}
}

type marshalled[E, D any] interface {
	array[E, D]
	json.Marshaler
	json.Unmarshaler
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func addMarshalling[E comparable, D marshalled[E, D]](ops table, pkg string, k kind[E, D], zero func() D) {
	add := func(form string, marshal func(D) ([]byte, error), unmarshal func(D, []byte) error) {
		roundTrip := func(t *trial) {
			p := k.values(t.Case, kit.Pick(t.Case, nil, []int{t.below(131)}, []int{t.below(5), t.below(9), t.below(5)}))
			data, got := mat.Must(marshal(k.build(t.Case, p))), zero()
			if t.faultIf(t.strays(), io.ErrUnexpectedEOF) {
				data = data[:t.Rand.IntN(len(data))]
			}
			err := unmarshal(got, data)
			if err != nil && slices.Equal(got.Shape(), zero().Shape()) {
				got = *new(D) // as it was
			}
			k.check(t, got, err, p.Shape, elementsOf(p.Data))
		}
		ops.add(pkg+".Dense.Unmarshal"+form, roundTrip)
	}
	add("JSON", D.MarshalJSON, D.UnmarshalJSON)
	add("Binary", D.MarshalBinary, D.UnmarshalBinary)
}
