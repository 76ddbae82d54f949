package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/mask"
	xmat "github.com/cumulus/cumulus/mat"
)

func Benchmark(b *testing.B) {
	for _, size := range sizes {
		b.Run(fmt.Sprint(size.side), func(b *testing.B) {
			s := newStorage(size.side)
			for _, c := range cases {
				b.Run(c.name, func(b *testing.B) { benchmarkCase(b, c, s.shaped(c.shape(size.side)), size.threads) })
			}
		})
	}
}

func benchmarkCase(b *testing.B, c benchCase, o *operands, threads int) {
	for contestant, f := range c.calls {
		b.Run(contestant, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
			b.SetBytes(int64(c.bytes * float64(o.rows*o.cols)))
			b.ReportAllocs()
			for b.Loop() {
				f(o)
			}
		})
	}
}

// fresh returns operands on new storage, so that no answer is left over from another contestant.
func fresh(c benchCase) *operands {
	return newStorage(sizes[0].side).shaped(c.shape(sizes[0].side))
}

func TestGoContestantsAgree(t *testing.T) {
	for _, c := range cases {
		want := elements(c.ours(fresh(c)))
		for contestant, f := range c.calls {
			if contestant != cumulus && !agree(elements(f(fresh(c))), want) {
				t.Errorf("%s: %s and Cumulus differ", c.name, contestant)
			}
		}
	}
}

func TestPythonContestantsAgree(t *testing.T) {
	if os.Getenv("PYTHON") == "" {
		t.Skip("PYTHON names no interpreter")
	}
	p, err := startPython(newStorage(sizes[0].side), 1)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Stop()
	for _, c := range cases {
		o := fresh(c)
		want := elements(c.ours(o))
		for contestant, expression := range c.expressions {
			if !p.has(contestant) {
				continue
			}
			var got []float64
			if err := errors.Join(p.use(contestant, o), p.Evaluate("np.asarray("+expression+").astype(float).ravel().tolist()", nil, &got)); err != nil {
				t.Fatal(err)
			}
			if !agree(got, want) {
				t.Errorf("%s: %s and Cumulus differ", c.name, expression)
			}
		}
	}
}

// agree allows for float32 sums in any order.
func agree(got, want []float64) bool {
	return slices.ContainsFunc(want, func(x float64) bool { return x != 0 }) && floats.EqualApprox(got, want, 1e-4)
}

func elements(answer any) []float64 {
	switch a := answer.(type) {
	case int:
		return []float64{float64(a)}
	case float64:
		return []float64{a}
	case []bool:
		return elements(xmat.Must(mask.New(a, len(a))))
	case *mask.Dense:
		return xmat.Must(convert.FromMask[float64](nil, a)).Data()
	}
	return slices.Concat(widen[float64](answer), widen[float32](answer), widen[xmat.Float16](answer), widen[int32](answer), widen[int64](answer))
}

// widen returns nil unless answer is a slice or an array of T.
func widen[T xmat.Element](answer any) []float64 {
	switch a := answer.(type) {
	case []T:
		return widen[T](xmat.Vector(a))
	case *xmat.Dense[T]:
		return xmat.Must(convert.Cast[float64](nil, a)).Data()
	}
	return nil
}
