package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Equal is [mask.Equal].
func (x Array[T]) Equal(y Array[T]) Mask { return x.compare(&op.Equal, y) }

// NotEqual is [mask.NotEqual].
func (x Array[T]) NotEqual(y Array[T]) Mask { return x.compare(&op.NotEqual, y) }

// Less is [mask.Less].
func (x Array[T]) Less(y Array[T]) Mask { return x.compare(&op.Less, y) }

// LessEqual is [mask.LessEqual].
func (x Array[T]) LessEqual(y Array[T]) Mask { return x.compare(&op.LessEqual, y) }

// Greater is [mask.Greater].
func (x Array[T]) Greater(y Array[T]) Mask { return x.compare(&op.Greater, y) }

// GreaterEqual is [mask.GreaterEqual].
func (x Array[T]) GreaterEqual(y Array[T]) Mask { return x.compare(&op.GreaterEqual, y) }

// EqualScalar is [mask.EqualScalar].
func (x Array[T]) EqualScalar(s float64) Mask { return x.compareScalar(&op.EqualScalar, s) }

// NotEqualScalar is [mask.NotEqualScalar].
func (x Array[T]) NotEqualScalar(s float64) Mask { return x.compareScalar(&op.NotEqualScalar, s) }

// LessScalar is [mask.LessScalar].
func (x Array[T]) LessScalar(s float64) Mask { return x.compareScalar(&op.LessScalar, s) }

// LessEqualScalar is [mask.LessEqualScalar].
func (x Array[T]) LessEqualScalar(s float64) Mask { return x.compareScalar(&op.LessEqualScalar, s) }

// GreaterScalar is [mask.GreaterScalar].
func (x Array[T]) GreaterScalar(s float64) Mask { return x.compareScalar(&op.GreaterScalar, s) }

// GreaterEqualScalar is [mask.GreaterEqualScalar].
func (x Array[T]) GreaterEqualScalar(s float64) Mask {
	return x.compareScalar(&op.GreaterEqualScalar, s)
}

// IsNaN is [mask.IsNaN].
func (x Array[T]) IsNaN() Mask { return x.classify(&op.IsNaN, &logic.IsNaN) }

// IsInf is [mask.IsInf].
func (x Array[T]) IsInf() Mask { return x.classify(&op.IsInf, &logic.IsInf) }

// IsFinite is [mask.IsFinite].
func (x Array[T]) IsFinite() Mask { return x.classify(&op.IsFinite, &logic.IsFinite) }

// FromFunc is [mask.FromFunc]. It runs only on the CPU, in a pass of its own.
func (x Array[T]) FromFunc(keep func(T) bool) Mask {
	return maskOf(calling("FromFunc", keep, keep == nil, elem.Bit, x.ref(), func(b *fuse.Block) error {
		return errOf(mask.FromFunc(outMask(b), in[T](b, 0), keep))
	}))
}

// calling applies an operation that calls a function of the user's for each element, in order.
func calling(operation string, f any, isNil bool, result elem.Kind, x graph.Ref, run func(*fuse.Block) error) graph.Ref {
	return graph.Apply(operation, &general{
		arguments: arguments(f),
		check: func(n *graph.Node) {
			if isNil {
				n.Fail(mat.ErrArgument, "the function is nil")
			}
			n.Result(result, n.In(0).Shape)
		},
		cut: func(n *graph.Node, axis int, along []int) graph.Role {
			n.Broadcast(axis, along)
			return graph.Serial
		},
		run: run,
	}, x)
}

// Not is [mask.Not].
func (m Mask) Not() Mask { return maskOf(mapOne(&op.Not, logic.Not.For(elem.Bit), elem.Bit, m.ref())) }

// And is [mask.And].
func (m Mask) And(n Mask) Mask { return m.combine(&op.And, &logic.And, n) }

// Or is [mask.Or].
func (m Mask) Or(n Mask) Mask { return m.combine(&op.Or, &logic.Or, n) }

// Xor is [mask.Xor].
func (m Mask) Xor(n Mask) Mask { return m.combine(&op.Xor, &logic.Xor, n) }

// AndNot is [mask.AndNot].
func (m Mask) AndNot(n Mask) Mask { return m.combine(&op.AndNot, &logic.AndNot, n) }
