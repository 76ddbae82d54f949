package conformance

import (
	"fmt"
	"slices"

	"github.com/x448/float16"
	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/convert"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func addCasts[T mat.Element](ops table) {
	ops.add("convert.Cast", oneOf(cast[float64, T], cast[float32, T], cast[mat.Float16, T], cast[mat.BFloat16, T], cast[int32, T], cast[int64, T]))
	ops.add("convert.CastExact", oneOf(castExact[float64, T], castExact[float32, T], castExact[mat.Float16, T],
		castExact[mat.BFloat16, T], castExact[int32, T], castExact[int64, T]))
	ops.add("convert.ToMask", classify(convert.ToMask[T], func(x T) bool { return kit.Float(x) != 0 }))
	ops.add("convert.FromMask", ofMarks(numbers[T](), convert.FromMask[T], func(x bool) T { return kit.FromInt[T](oneIf(x)) }))
	ops.add("convert.ToGonum", func(t *trial) {
		a := anyOperand[T](t, t.matrixShape())
		got, err := convert.ToGonum(a.in)
		t.checkGonum(got, err, a.Shape, func(k int) float64 { return kit.Float(a.Data[k]) })
	})
	addStored[T](ops)
}

func cast[To, From mat.Element](t *trial) {
	tryElements(t, numbers[To](), anyOperand[From](t, t.shape(0)), convert.Cast[To, From], kit.Cast[To, From])
}

func castExact[To, From mat.Element](t *trial) {
	p, mayChange := kit.Values[From](t.Case, t.shape(0)), t.strays()
	for k, x := range p.Data {
		if changes := !kit.Holds[To](x); changes && !t.faultIf(mayChange, mat.ErrRange) {
			p.Data[k] = kit.FromInt[From](int64(k % 100))
		}
	}
	tryElements(t, numbers[To](), operandOf(t, p), convert.CastExact[To, From], kit.Cast[To, From])
}

func (t *trial) matrixShape() []int {
	shape := t.Shape(0)
	return t.near(shape[:min(2, len(shape))])
}

func (t *trial) checkGonum(got *gonum.Dense, err error, shape []int, want func(k int) float64) {
	t.faultIf(len(shape) > 2, mat.ErrShape)
	if !t.succeeded(got != nil, err) {
		return
	}
	rows, cols := dims(shape)
	if kit.Len(shape) == 0 {
		rows, cols = 0, 0
	}
	kit.Compare(t, kit.Tabulate([]int{rows, cols}, want), readThroughAt(got), nil, kit.Same)
}

func readThroughAt(m gonum.Matrix) kit.Plain[float64] {
	rows, cols := m.Dims()
	return kit.Tabulate([]int{rows, cols}, func(k int) float64 { return m.At(k/cols, k%cols) })
}

// atOnly is a gonum matrix whose storage is unknown.
type atOnly struct{ mat.Matrix[float64] }

func (m atOnly) T() gonum.Matrix { return gonum.Transpose{Matrix: m} }

func fromGonum(call func(gonum.Matrix) (*mat.Dense[float64], error), mustShare bool) func(*trial) {
	return func(t *trial) {
		a := anyOperand[float64](t, t.matrixShape())
		in, isGonum := a.in.(gonum.Matrix)
		if !isGonum && a.in != nil || isGonum && len(t.faults) == 0 && len(a.Shape) == 2 && t.OneIn(4) {
			in = atOnly{a.in}
		}
		_, isAtOnly := in.(atOnly)
		_, isSymmetric := in.(*gonum.SymDense)
		t.faultIf(mustShare && (isAtOnly || isSymmetric || kit.IsBanded(in)), mat.ErrArgument)
		got, err := call(in)
		numbers[float64]().check(t, got, err, a.Shape, elementsOf(a.Data))
	}
}

func addForeign(ops table) {
	addMarshalling(ops, "mask", masks(), func() *mask.Dense { return new(mask.Dense) })
	ops.add("convert.FromGonum", fromGonum(convert.FromGonum, false))
	ops.add("convert.View", fromGonum(convert.View, true))
	ops.add("convert.MaskToGonum", func(t *trial) {
		m := t.marks(t.matrixShape())
		got, err := convert.MaskToGonum(m.in)
		t.checkGonum(got, err, m.Shape, func(k int) float64 { return float64(oneIf(m.Data[k])) })
	})
	foreign := func(data []mat.Float16) []float16.Float16 {
		return kit.Tabulate([]int{len(data)}, func(k int) float16.Float16 { return float16.Frombits(data[k].Bits()) }).Data
	}
	ops.add("convert.FromFloat16", numbers[mat.Float16]().fromData(func(data []mat.Float16, shape ...int) (*mat.Dense[mat.Float16], error) {
		return convert.FromFloat16(foreign(data), shape...)
	}))
	ops.add("convert.ToFloat16", func(t *trial) {
		if p, d := numbers[mat.Float16]().anyArray(t); !slices.Equal(convert.ToFloat16(d), foreign(p.Data)) {
			t.Fatalf("shape %v gives other bits", p.Shape)
		}
	})
}

func addHalves(ops table) {
	ops.add("mat.NewFloat16", half(mat.NewFloat16, mat.Float16FromBits))
	ops.add("mat.NewBFloat16", half(mat.NewBFloat16, mat.BFloat16FromBits))
}

func half[H interface {
	mat.Float
	fmt.Stringer
	Bits() uint16
	Float32() float32
}](round func(float64) H, fromBits func(uint16) H) func(*trial) {
	return func(t *trial) {
		bits := uint16(t.Rand.Uint32())
		h := fromBits(bits)
		if h.Bits() != bits || !kit.Same(round(float64(h.Float32())), h) || h.String() != fmt.Sprint(h.Float32()) {
			t.Fatalf("the bits %#x give %s, with the bits %#x", bits, h.String(), h.Bits())
		}
		if got := fmt.Sprintf("%v %+9.2f %g %q", h, h, h, h); got != fmt.Sprintf("%v %+9.2f %g %q", h.Float32(), h.Float32(), h.Float32(), h.String()) {
			t.Fatalf("%s is printed as %s", h.String(), got)
		}
		if x := scalar[float64](t); !kit.Same(round(x), kit.Cast[H](x)) {
			t.Fatalf("%v rounds to %v, want %v", x, round(x), kit.Cast[H](x))
		}
	}
}
