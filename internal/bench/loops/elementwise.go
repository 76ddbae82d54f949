package main

import (
	"math"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

// The element-wise rows.

type (
	unaryFunc[T mat.Element]  = func(*mat.Dense[T], mat.Matrix[T]) (*mat.Dense[T], error)
	binaryFunc[T mat.Element] = func(dst *mat.Dense[T], a, b mat.Matrix[T]) (*mat.Dense[T], error)
)

func (s *suite[T]) unary(name string, x table[T], ours unaryFunc[T], loop func(z, x []T)) {
	s.add(name, s.dst.take, func() { mat.Must(ours(s.dst.dense, x.dense)) }, func() { loop(s.dst.data, x.data) })
}

func (s *suite[T]) binary(name string, x, y table[T], ours binaryFunc[T], loop func(z, x, y []T)) {
	s.add(name, s.dst.take, func() { mat.Must(ours(s.dst.dense, x.dense, y.dense)) }, func() { loop(s.dst.data, x.data, y.data) })
}

func (s *suite[T]) predicate(name string, ours func(*mask.Dense) (*mask.Dense, error), loop func(z []bool), packing func(words []uint64)) {
	z := marksOf(s.Rand, 0, s.height, s.width)
	s.add(name, z.take, func() { mat.Must(ours(z.dense)) }, func() { loop(z.flags) })
	if packing != nil {
		s.because(name, packsBits, func() { packing(z.dense.Words()) })
	}
}

// arithmetic is what mat and intmat both have.
type arithmetic[T mat.Element] struct {
	add, mul, maximum binaryFunc[T]
	scale             func(*mat.Dense[T], mat.Matrix[T], int) (*mat.Dense[T], error)
	clamp             func(*mat.Dense[T], mat.Matrix[T], int, int) (*mat.Dense[T], error)
}

func addArithmetic[T native](s *suite[T], ours arithmetic[T]) {
	s.binary("Add", s.x, s.y, ours.add, func(z, x, y []T) {
		for i, v := range x {
			z[i] = v + y[i]
		}
	})
	s.binary("MulElem", s.x, s.y, ours.mul, func(z, x, y []T) {
		for i, v := range x {
			z[i] = v * y[i]
		}
	})
	s.binary("Maximum", s.x, s.y, ours.maximum, func(z, x, y []T) {
		for i, v := range x {
			z[i] = max(v, y[i])
		}
	})
	s.unary("Scale", s.x, func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) { return ours.scale(dst, a, 3) }, func(z, x []T) {
		for i, v := range x {
			z[i] = 3 * v
		}
	})
	addFairScalars(s, "Scale", func(z, x, three, _ []T) {
		for j, v := range x {
			z[j] = three[j] * v
		}
	}, 3, 0)
	s.unary("Clamp", s.x, func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) { return ours.clamp(dst, a, -1, 1) }, func(z, x []T) {
		for i, v := range x {
			z[i] = min(max(v, -1), 1)
		}
	})
	addFairScalars(s, "Clamp", func(z, x, lo, hi []T) {
		for j, v := range x {
			z[j] = min(max(v, lo[j]), hi[j])
		}
	}, -1, 1)
}

func addSelections[T native](s *suite[T]) {
	x, y, flags := s.x.data, s.y.data, s.half.flags
	s.predicate("Less", func(z *mask.Dense) (*mask.Dense, error) { return mask.Less(z, s.x.dense, s.y.dense) }, func(z []bool) {
		for i, v := range x {
			z[i] = v < y[i]
		}
	}, func(z []uint64) { pack(z, len(x), func(i int) bool { return x[i] < y[i] }) })
	s.predicate("Equal", func(z *mask.Dense) (*mask.Dense, error) { return mask.Equal(z, s.x.dense, s.y.dense) }, func(z []bool) {
		for i, v := range x {
			z[i] = v == y[i]
		}
	}, func(z []uint64) { pack(z, len(x), func(i int) bool { return x[i] == y[i] }) })
	s.predicate("GreaterScalar", func(z *mask.Dense) (*mask.Dense, error) { return mask.GreaterScalar(z, s.x.dense, 1) }, func(z []bool) {
		for i, v := range x {
			z[i] = v > 1
		}
	}, func(z []uint64) { pack(z, len(x), func(i int) bool { return x[i] > 1 }) })
	s.add("Where", s.dst.take, func() { mat.Must(mask.Where(s.dst.dense, s.half.dense, s.x.dense, s.y.dense)) }, func() {
		z := s.dst.data
		for i, isSet := range flags {
			if isSet {
				z[i] = x[i]
			} else {
				z[i] = y[i]
			}
		}
	})
	s.add("Select", s.dst.take, func() { copy(s.dst.data, mat.Must(mask.Select(s.x.dense, s.half.dense)).Data()) }, func() {
		var z []T
		for i, isSet := range flags {
			if isSet {
				z = append(z, x[i])
			}
		}
		copy(s.dst.data, z)
	})
	turned := zeros[T](s.width, s.height)
	s.add("Copy of a transpose", turned.take, func() { mat.Must(mat.Copy(turned.dense, mat.Must(s.x.dense.Transpose()))) }, func() {
		z, height := turned.data, s.height
		for i := range height {
			for j, v := range rowOf(s, x, i) {
				z[j*height+i] = v
			}
		}
	})
	addCast[float64](s)
	addCast[float32](s)
	addCast[int64](s)
	addCast[int32](s)
}

func addCast[To, T native](s *suite[T]) {
	to := zeros[To](s.height, s.width)
	if to.dense.DType() == s.x.dense.DType() {
		return
	}
	s.add("Cast to "+to.dense.DType(), to.take, func() { mat.Must(convert.Cast(to.dense, s.x.dense)) }, func() {
		z := to.data
		for i, v := range s.x.data {
			z[i] = To(v)
		}
	})
}

func floatRows[T float](s *suite[T]) []row {
	addArithmetic(s, arithmetic[T]{mat.Add[T], mat.MulElem[T], mat.Maximum[T], mat.Scale[T, int], mat.Clamp[T, int]})
	s.binary("DivElem", s.x, s.y, mat.DivElem[T], func(z, x, y []T) {
		for i, v := range x {
			z[i] = v / y[i]
		}
	})
	s.binary("Pow", s.positive, s.y, mat.Pow[T], func(z, x, y []T) {
		for i, v := range x {
			z[i] = T(math.Pow(float64(v), float64(y[i])))
		}
	})
	s.unary("Abs", s.x, mat.Abs[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(math.Abs(float64(v)))
		}
	})
	s.unary("Floor", s.x, mat.Floor[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(math.Floor(float64(v)))
		}
	})
	s.unary("Sqrt", s.positive, mat.Sqrt[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(math.Sqrt(float64(v)))
		}
	})
	s.unary("Exp", s.x, mat.Exp[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(math.Exp(float64(v)))
		}
	})
	s.unary("Log", s.positive, mat.Log[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(math.Log(float64(v)))
		}
	})
	s.unary("Sin", s.x, mat.Sin[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(math.Sin(float64(v)))
		}
	})
	s.unary("Tan", s.x, mat.Tan[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(math.Tan(float64(v)))
		}
	})
	s.unary("Tanh", s.x, mat.Tanh[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(math.Tanh(float64(v)))
		}
	})
	s.unary("ReLU", s.x, nn.ReLU[T], func(z, x []T) {
		for i, v := range x {
			z[i] = max(v, 0)
		}
	})
	addFairScalars(s, "ReLU", func(z, x, zero, _ []T) {
		for j, v := range x {
			z[j] = max(v, zero[j])
		}
	}, 0, 0)
	s.unary("Sigmoid", s.x, nn.Sigmoid[T], func(z, x []T) {
		for i, v := range x {
			z[i] = T(1 / (1 + math.Exp(float64(-v))))
		}
	})
	s.unary("GELU", s.x, nn.GELU[T], func(z, x []T) {
		for i, v := range x {
			z[i] = v * T(1+math.Erf(float64(v)/math.Sqrt2)) / 2
		}
	})
	s.predicate("IsNaN", func(z *mask.Dense) (*mask.Dense, error) { return mask.IsNaN(z, s.gaps.dense) }, func(z []bool) {
		for i, v := range s.gaps.data {
			z[i] = math.IsNaN(float64(v))
		}
	}, func(z []uint64) {
		x := s.gaps.data
		pack(z, len(x), func(i int) bool { return math.IsNaN(float64(x[i])) })
	})
	addSelections(s)
	addScans(s, T(math.Inf(-1)))
	addFloatScans(s)
	addFairWideSums(s)
	addReductions(s, reductions[T]{mat.Sum[T], mat.Prod[T], mat.Max[T]}, T(math.Inf(-1)))
	addFloatReductions(s)
	addNorms(s)
	addProduct(s, mat.MatMul[T])
	addSeries(s)
	return s.rows
}

func intRows[T int32 | int64](s *suite[T]) []row {
	addArithmetic(s, arithmetic[T]{intmat.Add[T], intmat.MulElem[T], intmat.Maximum[T], intmat.Scale[T, int], intmat.Clamp[T, int]})
	s.unary("Abs", s.x, intmat.Abs[T], func(z, x []T) {
		for i, v := range x {
			z[i] = max(v, -v)
		}
	})
	s.binary("BitXor", s.x, s.y, intmat.BitXor[T], func(z, x, y []T) {
		for i, v := range x {
			z[i] = v ^ y[i]
		}
	})
	s.binary("ShiftRight", s.x, s.positive, intmat.ShiftRight[T], func(z, x, y []T) {
		for i, v := range x {
			z[i] = v >> y[i]
		}
	})
	s.binary("FloorDiv", s.x, s.positive, intmat.FloorDiv[T], func(z, x, y []T) {
		for i, v := range x {
			q := v / y[i]
			if v%y[i] != 0 && (v < 0) != (y[i] < 0) {
				q--
			}
			z[i] = q
		}
	})
	addSelections(s)
	addScans(s, math.MinInt32)
	addFairMarkedScans(s)
	addReductions(s, reductions[T]{intmat.Sum[T], intmat.Prod[T], intmat.Max[T]}, math.MinInt32)
	addProduct(s, intmat.MatMul[T])
	return s.rows
}

func halfRows(s *suite[mat.Float16]) []row {
	s.binary("Add", s.x, s.y, mat.Add, func(z, x, y []mat.Float16) {
		for i, v := range x {
			z[i] = mat.NewFloat16(float64(v.Float32() + y[i].Float32()))
		}
	})
	wide := zeros[float32](s.height, s.width)
	s.add("Cast to float32", wide.take, func() { mat.Must(convert.Cast(wide.dense, s.x.dense)) }, func() {
		for i, v := range s.x.data {
			wide.data[i] = v.Float32()
		}
	})
	return s.rows
}

func bfloatRows(s *suite[mat.BFloat16]) []row {
	s.binary("Add", s.x, s.y, mat.Add, func(z, x, y []mat.BFloat16) {
		for i, v := range x {
			z[i] = mat.NewBFloat16(float64(v.Float32() + y[i].Float32()))
		}
	})
	wide := zeros[float32](s.height, s.width)
	s.add("Cast to float32", wide.take, func() { mat.Must(convert.Cast(wide.dense, s.x.dense)) }, func() {
		for i, v := range s.x.data {
			wide.data[i] = v.Float32()
		}
	})
	return s.rows
}

func maskRows(s *suite[int64]) []row {
	p, q := s.half, s.tenth
	s.predicate("And of masks", func(z *mask.Dense) (*mask.Dense, error) { return mask.And(z, p.dense, q.dense) }, func(z []bool) {
		for i, isSet := range p.flags {
			z[i] = q.flags[i] && isSet
		}
	}, nil)
	s.add("FromMask", s.dst.take, func() { mat.Must(convert.FromMask(s.dst.dense, p.dense)) }, func() {
		z := s.dst.data
		for i, isSet := range p.flags {
			z[i] = one(isSet)
		}
	})
	addCounts(s)
	addFairCounts(s)
	return s.rows
}

func one(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
