package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Softmax returns exp(a) divided by its sum along axis, without overflow. A lane
// that holds NaN or +Inf, or nothing but -Inf, is NaN throughout.
func Softmax[T mat.Float](dst, a *Dense[T], axis int) (*Dense[T], error) {
	return softmax(&op.Softmax, "softmax", dst, a, axis)
}

// LogSoftmax returns the logarithm of [Softmax], also where that underflows.
func LogSoftmax[T mat.Float](dst, a *Dense[T], axis int) (*Dense[T], error) {
	return softmax(&op.LogSoftmax, "log_softmax", dst, a, axis)
}

// RMSNorm returns a / sqrt(mean(a²) + eps) * weight, with the mean taken over
// the last axis, in float64. The weight is a list as long as that axis, or nil
// to leave it out. A negative or NaN eps is [mat.ErrArgument].
func RMSNorm[T mat.Float](dst, a, weight *Dense[T], eps float64) (*Dense[T], error) {
	return norm(&op.RMSNorm, "rms_norm", dst, a, weight, nil, eps)
}

// LayerNorm returns (a - mean) / sqrt(variance + eps) * weight + bias, with the
// mean and the biased variance taken over the last axis, in float64. The weight,
// the bias and eps are as the weight and eps of [RMSNorm].
func LayerNorm[T mat.Float](dst, a, weight, bias *Dense[T], eps float64) (*Dense[T], error) {
	return norm(&op.LayerNorm, "layer_norm", dst, a, weight, bias, eps)
}

func softmax[T mat.Float](d *op.Softmaxing, name string, dst, a *Dense[T], axis int) (*Dense[T], error) {
	c := begin(d.Name)
	x := c.operand("a", a)
	return normalize(c, normalization{name: name, axis: d.Check(&c.Check, x.Kind, x.Shape, axis)}, dst, x)
}

func norm[T mat.Float](d *op.Norm, name string, dst, a, weight, bias *Dense[T], eps float64) (*Dense[T], error) {
	c := begin(d.Name)
	x := c.operand("a", a)
	n := normalization{name: name, eps: eps, weight: c.optional("weight", weight), bias: c.optional("bias", bias)}
	n.axis = d.Check(&c.Check, x.Kind, x.Shape, eps, &n.weight.Layout, &n.bias.Layout)
	return normalize(c, n, dst, x)
}

// A normalization scales each lane along an axis by what it folds to.
type normalization struct {
	name         string // of its kernel
	axis         int
	eps          float64
	weight, bias view
}

// normalize ends a softmax or a norm whose inputs have been read.
func normalize[T mat.Float](c *call, n normalization, dst *Dense[T], a view) (*Dense[T], error) {
	dst, out := output(c, dst, a.Shape)
	a, n.weight, n.bias = c.detachUnlessSame(a, out), c.detach(n.weight, out), c.detach(n.bias, out)
	if c.Err != nil || out.Len() == 0 {
		return finish(c, dst)
	}
	k, scale, totals := kernel{"normalize", n.name}.of(a.Kind), newReduction(out, a, 1<<n.axis), uint64(0)
	scale.cut(a, scale.isPacked(foldSrc, a) && scale.isPacked(foldDst, out) && isPackedList(n.weight) && isPackedList(n.bias))
	if scale.chunks() > 1 {
		fold := scale
		fold.states = c.foldStates(k, &fold)
		merge := fold.merger()
		merge.states = c.foldStates(k, &merge)
		n.start(c, k, &fold, 0)
		n.start(c, k, &merge, 0)
		totals = merge.states
	}
	n.start(c, k, &scale, totals)
	return finish(c, dst)
}

// isPackedList also holds for a list that was left out.
func isPackedList(v view) bool { return v.Address == 0 || v.Address%packBytes == 0 && v.IsContiguous() }

// start queues one launch; normalize.cu describes its fields.
func (n *normalization) start(c *call, k kernel, r *reduction, totals uint64) {
	p := newParams()
	p.words(totals, uint64(r.row.Stride[foldDst]), math.Float64bits(n.eps))
	p.list(n.weight)
	p.list(n.bias)
	c.startReduction(k, p, r)
}
