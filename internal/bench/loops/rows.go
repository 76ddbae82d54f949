package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// A row is one job, done by the library and by a loop. Each leaves its answer where result finds it.
type row struct {
	name       string
	ours, loop func()
	result     func() []float64
	// A row that is slower than its loop has a reason: what the library does besides. The fair loop does that too.
	reason string
	fair   func()
}

func newRow(name string, ours, loop func(), result func() []float64) row {
	return row{name: name, ours: ours, loop: loop, result: result}
}

type (
	native interface{ float | mat.Int }
	float  interface{ float64 | float32 }
)

// A table is some elements, as a slice for the loops and as an array on the same storage.
type table[T mat.Element] struct {
	data  []T
	dense *mat.Dense[T]
}

func tableOf[T mat.Element](element func() float64, shape ...int) table[T] {
	wide := mat.Must(mat.Zeros[float64](shape...))
	for i, data := 0, wide.Data(); i < len(data); i++ {
		data[i] = element()
	}
	dense := mat.Must(convert.Cast[T](nil, wide))
	return table[T]{dense.Data(), dense}
}

func zeros[T mat.Element](shape ...int) table[T] {
	return tableOf[T](func() float64 { return 0 }, shape...)
}

// take returns t's elements, and clears them for the next contestant.
func (t table[T]) take() []float64 {
	defer clear(t.data)
	return mat.Must(convert.Cast[float64](nil, t.dense)).Data()
}

// Marks are a mask for the library, and as many bools for the loops.
type marks struct {
	flags []bool
	dense *mask.Dense
}

func marksOf(r *rand.Rand, share float64, shape ...int) marks {
	flags := make([]bool, mat.Must(mask.Zeros(shape...)).Len())
	for i := range flags {
		flags[i] = r.Float64() < share
	}
	return marks{flags, mat.Must(mask.New(flags, shape...))}
}

// take returns 1 where either form is marked, and clears both.
func (m marks) take() []float64 {
	defer clear(m.flags)
	defer clear(m.dense.Words())
	either := mat.Must(mask.Or(nil, m.dense, mat.Must(mask.New(m.flags, m.dense.Shape()...))))
	return mat.Must(convert.FromMask[float64](nil, either)).Data()
}

// A suite collects the rows for one element type, on operands of one shape.
type suite[T mat.Element] struct {
	*rand.Rand
	height, width int
	rows          []row

	x, y, dst table[T]
	gaps      table[T] // a tenth are NaN, where T has it
	positive  table[T] // floats are near 1
	half      marks    // half are set
	tenth     marks
}

func newSuite[T mat.Element](height, width int) *suite[T] {
	r := rand.New(rand.NewPCG(1, 2))
	s := &suite[T]{Rand: r, height: height, width: width, dst: zeros[T](height, width)}
	normal, positive := r.NormFloat64, func() float64 { return math.Exp(0.1 * r.NormFloat64()) }
	if s.dst.dense.DType()[0] == 'i' {
		normal, positive = func() float64 { return 1000 * r.NormFloat64() }, func() float64 { return float64(1 + 2*r.IntN(10)) }
	}
	s.x, s.y, s.positive = tableOf[T](normal, height, width), tableOf[T](normal, height, width), tableOf[T](positive, height, width)
	s.half, s.tenth = marksOf(r, 0.5, height, width), marksOf(r, 0.1, height, width)
	s.gaps = tableOf[T](func() float64 {
		if r.IntN(10) == 0 {
			return math.NaN()
		}
		return normal()
	}, height, width)
	return s
}

func (s *suite[T]) add(name string, result func() []float64, ours, loop func()) {
	s.rows = append(s.rows, newRow(name+", "+s.dst.dense.DType(), ours, loop, result))
}

// lanes returns a table with an element for each lane along axis.
func lanes[R, T mat.Element](s *suite[T], axis int) table[R] {
	if axis == 0 {
		return zeros[R](1, s.width)
	}
	return zeros[R](s.height, 1)
}

// rowOf returns row i of a table's elements.
func rowOf[E any, T mat.Element](s *suite[T], data []E, i int) []E { return data[i*s.width:][:s.width] }

var axisNames = [...]string{" down columns", " along rows"}

func kernelRows(height, width int) []row {
	return slices.Concat(
		floatRows(newSuite[float64](height, width)), floatRows(newSuite[float32](height, width)),
		intRows(newSuite[int64](height, width)), intRows(newSuite[int32](height, width)),
		halfRows(newSuite[mat.Float16](height, width)), bfloatRows(newSuite[mat.BFloat16](height, width)),
		maskRows(newSuite[int64](height, width)))
}
