package convert_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/convert"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func exact[T mat.Element](x T) *big.Float {
	if kit.IsInt[T]() {
		return new(big.Float).SetInt64(kit.Int(x))
	}
	return big.NewFloat(kit.Float(x))
}

// formats gives each float type's significant bits and the exponents of its
// smallest and one past its largest numbers.
var formats = map[string]struct{ bits, tiniest, overflow int }{
	"float64": {53, -1074, 1024}, "float32": {24, -149, 128}, "float16": {11, -24, 16}, "bfloat16": {8, -133, 128},
}

// bigCast is Cast for one element, in unbounded arithmetic.
func bigCast[To, From mat.Element](x From, to string) To {
	format, isFloat := formats[to]
	switch {
	case kit.IsNaN(x) && isFloat:
		return kit.FromFloat[To](math.NaN())
	case kit.IsNaN(x):
		return kit.FromInt[To](0)
	case !isFloat:
		whole, _ := exact(x).Int64()
		if to == "int32" && !kit.IsInt[From]() {
			whole = min(max(whole, math.MinInt32), math.MaxInt32)
		}
		return kit.FromInt[To](whole)
	}
	v := exact(x)
	size := new(big.Float).Abs(v)
	if bits := min(format.bits, v.MantExp(nil)-format.tiniest); bits > 0 {
		size.SetPrec(uint(bits))
	} else if smallest := big.NewFloat(math.Ldexp(1, format.tiniest)); size.Add(size, size).Cmp(smallest) > 0 {
		size = smallest
	} else {
		size.SetInt64(0)
	}
	result, _ := size.Float64()
	if size.MantExp(nil) > format.overflow {
		result = math.Inf(1)
	}
	return kit.FromFloat[To](math.Copysign(result, kit.Float(x)))
}

// hardValues returns every half, or numbers at and next to the places where
// some narrower type must round, saturate or overflow.
func hardValues[T mat.Element]() (values []T) {
	r, stride := rand.New(rand.NewPCG(3, 4)), 1
	if testing.Short() {
		stride = 37
	}
	switch p := any(&values).(type) {
	case *[]mat.Float16:
		for bits := 0; bits < 1<<16; bits += stride {
			*p = append(*p, mat.Float16FromBits(uint16(bits)))
		}
		return values
	case *[]mat.BFloat16:
		for bits := 0; bits < 1<<16; bits += stride {
			*p = append(*p, mat.BFloat16FromBits(uint16(bits)))
		}
		return values
	}
	for exponent := -152; exponent <= 130; exponent++ {
		for _, bits := range []int{1, 2, 3, 8, 9, 11, 12, 24, 25, 31, 53, 54} {
			for _, digits := range []uint64{1 << 63, math.MaxUint64, r.Uint64() | 1<<63} {
				digits, sign := digits>>(64-bits)<<(64-bits), int64(1-2*r.IntN(2))
				for nudge := int64(-1); nudge <= 1 && r.IntN(1+stride/8) == 0; nudge++ {
					if !kit.IsInt[T]() {
						v := math.Float64bits(math.Ldexp(float64(digits), exponent-63)) + uint64(nudge<<(29*r.IntN(2)))
						values = append(values, kit.FromFloat[T](float64(sign)*math.Float64frombits(v)))
					} else if exponent >= 0 && exponent < 64 {
						values = append(values, kit.FromInt[T](sign*int64(digits>>(63-exponent))+nudge))
					}
				}
			}
		}
	}
	if !kit.IsInt[T]() {
		for _, v := range []float64{0, math.Copysign(0, -1), math.NaN(), math.Float64frombits(0x7ff0000000000001), math.Inf(1), math.Inf(-1), 5e-324, 1e300, 1 << 63, -1 << 63, 1 << 31, -1 << 31} {
			values = slices.Insert(values, 0, kit.FromFloat[T](v))
		}
	}
	return values
}

func TestCastsAgreeWithMathBig(t *testing.T) {
	castsFrom[float64](t)
	castsFrom[float32](t)
	castsFrom[mat.Float16](t)
	castsFrom[mat.BFloat16](t)
	castsFrom[int32](t)
	castsFrom[int64](t)
}

func castsFrom[From mat.Element](t *testing.T) {
	values := hardValues[From]()
	casts[float64](t, values)
	casts[float32](t, values)
	casts[mat.Float16](t, values)
	casts[mat.BFloat16](t, values)
	casts[int32](t, values)
	casts[int64](t, values)
}

func casts[To, From mat.Element](t *testing.T, values []From) {
	a, to := mat.Vector(values), new(mat.Dense[To]).DType()
	want := kit.Tabulate(a.Shape(), func(k int) To { return bigCast[To](values[k], to) })
	var kept, changed []From
	for k, x := range values {
		if y := want.Data[k]; kit.IsNaN(x) && kit.IsNaN(y) || !kit.IsNaN(x) && exact(x).Cmp(exact(y)) == 0 {
			kept = append(kept, x)
		} else {
			changed = append(changed, x)
		}
	}
	t.Run(a.DType()+" to "+to, func(t *testing.T) {
		kit.Paths(t, func(t *testing.T) {
			got, err := convert.Cast[To](nil, a)
			kit.Expect(t, want, got, err)
			if _, err := convert.CastExact[To](nil, mat.Vector(kept)); err != nil {
				t.Error(err)
			}
			row := make([]From, 32)
			for k, x := range changed {
				clear(row)
				row[k%32] = x
				_, err := convert.CastExact[To](nil, mat.Vector(row))
				if !errors.Is(err, mat.ErrRange) || !strings.HasSuffix(err.Error(), fmt.Sprintf("at [%d]", k%32)) {
					t.Fatalf("CastExact of %v at %d gives the error %v", x, k%32, err)
				}
			}
		})
	})
}

func TestCastsTakeAnyLayout(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		kit.Pick(c, laidOut[float32, float64], laidOut[int64, mat.Float16], laidOut[mat.BFloat16, int32],
			laidOut[float64, int64], laidOut[int32, int32], laidOut[mat.Float16, float32])(c)
	})
}

func laidOut[To, From mat.Element](c kit.Case) {
	a, to := kit.Values[From](c, c.Shape(0)), new(mat.Dense[To]).DType()
	got, err := convert.Cast(kit.Dst[To](c, a.Shape), kit.Matrix(c, a))
	kit.Expect(c, kit.Tabulate(a.Shape, func(k int) To { return bigCast[To](a.Data[k], to) }), got, err)

	marks := kit.Tabulate(a.Shape, func(k int) bool { return kit.Float(a.Data[k]) != 0 })
	m, err := convert.ToMask(c.MaskDst(a.Shape), kit.Matrix(c, a))
	kit.ExpectMask(c, marks, m, err)
	got, err = convert.FromMask(kit.Dst[To](c, a.Shape), m)
	kit.Expect(c, kit.Tabulate(a.Shape, func(k int) To { return kit.FromInt[To](map[bool]int64{true: 1}[marks.Data[k]]) }), got, err)
}

func TestAnInexactCastNamesTheValueAndLeavesDstAlone(t *testing.T) {
	dst := mat.Must(mat.Full[float64](7, 2, 2))
	err := kit.Failure(convert.CastExact(dst, mat.Must(mat.New([]int64{1, 2, 1<<53 + 1, math.MaxInt64}, 2, 2))))
	kit.CheckRefusals(t, kit.Refused(err, mat.ErrRange, "convert.CastExact: float64 cannot hold 9007199254740993, the element at [1 0]"))
	if slices.Min(dst.Data()) != 7 {
		t.Errorf("dst became %v", dst)
	}
}
