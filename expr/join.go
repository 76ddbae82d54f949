package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Concat is [mat.Concat].
func Concat[T mat.Element](axis int, parts ...Array[T]) Array[T] {
	return join(&op.Concat, axis, parts)
}

// Stack is [mat.Stack].
func Stack[T mat.Element](axis int, parts ...Array[T]) Array[T] { return join(&op.Stack, axis, parts) }

// Join is [mask.Join].
func Join(axis int, parts ...Mask) Mask {
	refs := make([]graph.Ref, len(parts))
	for i, m := range parts {
		refs[i] = m.ref()
	}
	return maskOf(graph.Apply(op.JoinMasks.Name, joining(&op.JoinMasks, elem.Bit, axis, func(b *fuse.Block) error {
		masks := make([]*mask.Dense, len(b.In))
		for i := range masks {
			masks[i] = inMask(b, i)
		}
		return errOf(mask.Join(outMask(b), axis, masks...))
	}), refs...))
}

func refsOf[T mat.Element](arrays []Array[T]) []graph.Ref {
	refs := make([]graph.Ref, len(arrays))
	for i, a := range arrays {
		refs[i] = a.ref()
	}
	return refs
}

func join[T mat.Element](d *op.Join, axis int, parts []Array[T]) Array[T] {
	return arrayOf[T](graph.Apply(d.Name, joining(d, elem.KindOf[T](), axis, func(b *fuse.Block) error {
		matrices := make([]mat.Matrix[T], len(b.In))
		for i := range matrices {
			matrices[i] = in[T](b, i)
		}
		return errOf(host.Join(pkg, d, out[T](b), axis, matrices))
	}), refsOf(parts)...))
}

func joining(d *op.Join, k elem.Kind, axis int, run func(*fuse.Block) error) *general {
	return &general{
		arguments: arguments(axis),
		check: func(n *graph.Node) {
			j := d.Begin(&n.Check, k, axis)
			for i := range n.Inputs {
				j.Take(&n.Check, n.In(i).Shape, 1)
			}
			shape, _ := j.Result(&n.Check)
			n.Result(k, shape)
		},
		cut: func(n *graph.Node, cut int, along []int) graph.Role {
			own := fromFront(axis, len(n.Shape))
			if cut == own {
				return graph.Whole
			}
			if d.AddsAxis && cut > own {
				cut--
			}
			for i := range along {
				along[i] = cut
			}
			return graph.Free
		},
		run: run,
	}
}

// SliceAssign is [mat.SliceAssign].
func (x Array[T]) SliceAssign(src Array[T], axis, start int) Array[T] {
	return arrayOf[T](graph.Apply(op.SliceAssign.Name, &general{
		arguments: arguments(axis, start),
		check: func(n *graph.Node) {
			sameType(n)
			op.SliceAssign.Check(&n.Check, n.Kind, n.Shape, n.In(1).Shape, axis, start)
		},
		cut: beside(axis),
		run: func(b *fuse.Block) error {
			return errOf(host.Assign(pkg, &op.SliceAssign, out[T](b), in[T](b, 0), in[T](b, 1), axis, start))
		},
	}, x.ref(), src.ref()))
}
