package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Copy returns x. An output never shares storage with an input, so it is [mat.Copy] already.
func (x Array[T]) Copy() Array[T] { return x }

// Cast is [convert.Cast].
func Cast[To, From mat.Element](x Array[From]) Array[To] {
	to, from := elem.KindOf[To](), elem.KindOf[From]()
	if to == from {
		return arrayOf[To](x.ref())
	}
	return arrayOf[To](mapOne(&op.Elementwise{Info: op.Cast}, cast.To(to, from), to, x.ref()))
}

// CastExact is [convert.CastExact].
func CastExact[To, From mat.Element](x Array[From]) Array[To] {
	return arrayOf[To](graph.Apply(op.CastExact.Name, &general{
		check: func(n *graph.Node) { n.Result(elem.KindOf[To](), n.In(0).Shape) },
		cut:   everywhere, mayFail: true,
		run: func(b *fuse.Block) error {
			return errOf(host.CastExact[mat.Dense[From]](pkg, &op.CastExact, out[To](b), in[From](b, 0)))
		},
	}, x.ref()))
}

// ToMask is [convert.ToMask].
func (x Array[T]) ToMask() Mask { return x.compareScalar(&op.ToMask) }

// FromMask is [convert.FromMask].
func FromMask[T mat.Element](m Mask) Array[T] {
	k := elem.KindOf[T]()
	return arrayOf[T](mapOne(&op.FromMask, cast.To(k, elem.Bit), k, m.ref()))
}
