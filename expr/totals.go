package expr

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A total builds the value so far of a reduction over a stream's rows, out of
// other operations, so that every evaluator has it.
type total struct {
	*piece
	node   *graph.Node
	inputs []graph.Ref
	state  *state
	before []*graph.Cell // nil until a piece has had rows
	used   int           // of those
}

func (t *total) build() graph.Ref {
	if t.flow.Rows == 0 && t.before == nil {
		return t.node.On(t.inputs)
	}
	t.state.totals = nil
	if _, isCount := t.node.Operation.(*general); isCount {
		return t.ofCounts()
	}
	switch x := t.inputs[0]; x.Type().Kind {
	case elem.Float64:
		return totalOf(t, arrayOf[float64](x))
	case elem.Float32:
		return totalOf(t, arrayOf[float32](x))
	case elem.Float16:
		return totalOf(t, arrayOf[mat.Float16](x))
	case elem.BFloat16:
		return totalOf(t, arrayOf[mat.BFloat16](x))
	case elem.Int32:
		return totalOf(t, arrayOf[int32](x))
	case elem.Int64:
		return totalOf(t, arrayOf[int64](x))
	}
	return t.ofCounts()
}

// keep returns the merger of a result for the piece alone with the one that the
// same call kept last time, and keeps that in turn.
func (t *total) keep(part graph.Ref, merge func(before, part graph.Ref) graph.Ref) graph.Ref {
	cell := new(graph.Cell)
	if t.before != nil {
		last := t.before[t.used]
		t.used++
		before := graph.Apply("Of", last)
		if t.flow.Rows == 0 {
			t.state.totals = append(t.state.totals, last)
			return before
		}
		part = merge(before, part)
	}
	t.state.totals, t.outputs = append(t.state.totals, cell), append(t.outputs, Output(graph.To(part, cell)))
	return part
}

// accumulate is keep for arrays.
func accumulate[T mat.Element](t *total, part Array[T], merge func(before, part Array[T]) Array[T]) Array[T] {
	return arrayOf[T](t.keep(part.ref(), func(before, part graph.Ref) graph.Ref {
		return merge(arrayOf[T](before), arrayOf[T](part)).ref()
	}))
}

// again merges two results, which have one row each, by a reduction.
func again[T mat.Element](reduce func(Array[T], ...int) Array[T]) func(before, part Array[T]) Array[T] {
	return func(before, part Array[T]) Array[T] { return reduce(Concat(0, before, part), 0) }
}

// ofCounts is for the reductions of masks, and the operations that count.
func (t *total) ofCounts() graph.Ref {
	part := t.node.On(t.inputs)
	if t.node.Kind != elem.Bit {
		return accumulate(t, arrayOf[int64](part), Array[int64].Add).ref()
	}
	merge := Mask.Or
	if t.node.Op == op.All.Name {
		merge = Mask.And
	}
	return t.keep(part, func(before, part graph.Ref) graph.Ref { return merge(maskOf(before), maskOf(part)).ref() })
}

func totalOf[T mat.Element](t *total, x Array[T]) graph.Ref {
	if g, isGrouping := t.node.Operation.(*grouping); isGrouping {
		return groupsSoFar(t, x, g).ref()
	}
	f := t.node.Operation.(*folding)
	d := f.descriptor
	switch {
	case f.family.Indexed:
		return positionSoFar(t, x, d).ref()
	case f.family.Picks() || elem.KindOf[T]().IsInt():
		same := func(x Array[T], axes ...int) Array[T] { return x.reduce(d, f.family, axes) }
		return accumulate(t, same(x, f.axes...), again(same)).ref()
	}
	// Floats add up in float64, and are rounded once.
	wide := Cast[float64](x)
	switch part := wide.reduce(d, f.family, f.axes); d {
	case &op.Sum, &op.NaNSum:
		wide = accumulate(t, part, Array[float64].Add)
	case &op.Prod:
		wide = accumulate(t, part, Array[float64].MulElem)
	case &op.LogSumExp:
		wide = accumulate(t, part, again(Array[float64].LogSumExp))
	case &op.Mean, &op.NaNMean:
		wide = meanSoFar(t, wide, &f.reduction)
	default:
		return spreadSoFar(t, x, f).ref()
	}
	return Cast[T](wide).ref()
}

// positionSoFar keeps each lane's extreme beside its position.
func positionSoFar[T mat.Element](t *total, x Array[T], d *op.Reduction) Array[int64] {
	f, extreme := t.node.Operation.(*folding), Array[T].Max
	switch skips := d.SkipsNaN && !elem.KindOf[T]().IsInt(); {
	case f.family == &lanes.ArgMax && skips:
		extreme = Array[T].NaNMax
	case f.family == &lanes.ArgMin && skips:
		extreme = Array[T].NaNMin
	case f.family == &lanes.ArgMin:
		extreme = Array[T].Min
	}
	var isLater Mask
	accumulate(t, extreme(x, 0), func(before, part Array[T]) Array[T] {
		both := Concat(0, before, part)
		isLater = both.search(d, f.family, 0).EqualScalar(1)
		return extreme(both, 0)
	})
	return accumulate(t, x.search(d, f.family, 0), func(before, part Array[int64]) Array[int64] {
		return part.Add(Scalar[int64](t.rows)).Where(isLater, before)
	})
}

// meanScale keeps the sum of any finite numbers in range.
const meanScale = 0x1p-64

// meanSoFar divides a sum by a count. A scaled sum stands in where the plain one overflows.
func meanSoFar(t *total, x Array[float64], r *reduction) Array[float64] {
	var count Array[float64]
	add := Array[float64].Sum
	if r.descriptor.SkipsNaN {
		add, count = Array[float64].NaNSum, Cast[float64](accumulate(t, x.IsNaN().Not().Count(r.axes...), Array[int64].Add))
	} else {
		steps := float64(t.rows) + float64(t.flow.Rows)
		for axis, n := range t.inputs[0].Type().Shape {
			if axis > 0 && r.reduces(axis, len(t.node.Shape)) {
				steps *= float64(n)
			}
		}
		count = Scalar[float64](steps)
	}
	mean := accumulate(t, add(x, r.axes...), Array[float64].Add).DivElem(count)
	if t.node.Kind != elem.Float64 {
		return mean
	}
	scaled := accumulate(t, add(x.Scale(meanScale), r.axes...), Array[float64].Add).DivElem(count)
	rescued := scaled.Scale(1/meanScale).Clamp(-math.MaxFloat64, math.MaxFloat64).Where(scaled.IsFinite(), scaled)
	return mean.Where(mean.IsFinite(), rescued)
}

// spreadSoFar is the last step of a running variance or deviation, whose state loses nothing to an offset.
func spreadSoFar[T mat.Element](t *total, x Array[T], r *folding) Array[T] {
	shape := x.Shape()
	var reduced, kept []int
	steps := 1
	for axis, n := range shape {
		if r.reduces(axis, len(shape)) {
			reduced, steps = append(reduced, axis), steps*n
		} else {
			kept = append(kept, axis)
		}
	}
	if steps == 0 {
		return accumulate(t, arrayOf[T](t.node.On(t.inputs)), Array[T].Add)
	}
	var opts []scan.Option
	if r.descriptor.SkipsNaN {
		opts = append(opts, scan.SkipNaN())
	}
	if r.family == &lanes.PopVar || r.family == &lanes.PopStd {
		opts = append(opts, scan.Population())
	}
	running := Array[T].CumVar
	if r.family == &lanes.Std || r.family == &lanes.PopStd {
		running = Array[T].CumStd
	}
	n := running(x.Transpose(append(reduced, kept...)...).Reshape(steps, t.node.Len()), 0, opts...).ref().Node
	all := arrayOf[T](n.Rebuild(n.Operation.(graph.Scanner).Resuming(t.state.resumed()), n.Inputs))
	return accumulate(t, all.Slice(0, steps-1, steps).Reshape(t.node.Shape...), func(_, latest Array[T]) Array[T] { return latest })
}
