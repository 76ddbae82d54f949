package expr

import (
	"context"
	"slices"

	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// An Array describes an array that has yet to be computed. It never changes, so
// it is safe to copy, to use twice and to share between goroutines. The zero
// Array gives [mat.ErrArgument].
type Array[T mat.Element] graph.Array[T]

// A Mask is to [mask.Dense] what an [Array] is to [mat.Dense].
type Mask graph.Array[uint64]

func arrayOf[T mat.Element](r graph.Ref) Array[T] { return Array[T](graph.ArrayOf[T](r)) }
func maskOf(r graph.Ref) Mask                     { return Mask(graph.ArrayOf[uint64](r)) }

func (x Array[T]) ref() graph.Ref { return graph.Array[T](x).Ref() }
func (m Mask) ref() graph.Ref     { return graph.Array[uint64](m).Ref() }

// resultOf returns a further result of the operation whose first result is r.
func resultOf[T mat.Element](r graph.Ref, part int) Array[T] {
	if r.Err() == nil {
		r.Part = part
	}
	return arrayOf[T](r)
}

// Shape returns the length of each axis, in a new slice, with -1 for a length
// that depends on the data. After an error it returns nil.
func (x Array[T]) Shape() []int { return shapeOf(x.ref()) }

// Shape is as for an [Array].
func (m Mask) Shape() []int { return shapeOf(m.ref()) }

func shapeOf(r graph.Ref) []int {
	if r.Err() != nil {
		return nil
	}
	return slices.Clone(r.Type().Shape)
}

// Err returns the first error in the chain that made x. It wraps a sentinel of
// package mat, and names the operation and the file and line that called it.
func (x Array[T]) Err() error { return x.ref().Err() }

// Err is as for an [Array].
func (m Mask) Err() error { return m.ref().Err() }

// Eval computes x on the CPU, into a new array.
func (x Array[T]) Eval(ctx context.Context) (result *mat.Dense[T], err error) {
	err = CPU{}.Eval(ctx, x.To(&result))
	return result, err
}

// Eval computes m on the CPU, into a new mask.
func (m Mask) Eval(ctx context.Context) (result *mask.Dense, err error) {
	err = CPU{}.Eval(ctx, m.To(&result))
	return result, err
}

// An Output is a result, and the variable that it goes to.
type Output graph.Output

// To returns the Output that fills *dst, which has exactly x's shape and may be a
// view, or that points *dst to a new array if it is nil.
func (x Array[T]) To(dst **mat.Dense[T]) Output { return Output(graph.ToHost(x.ref(), dst)) }

// To is as for an [Array].
func (m Mask) To(dst **mask.Dense) Output { return Output(graph.ToHost(m.ref(), dst)) }
