package host

import (
	"encoding/binary"
	"math"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/bins"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/grouping"
	"github.com/cumulus/cumulus/internal/op"
)

// A Keyed is an operation on groups. N is the array type of its keys.
type Keyed[N array.Dense[I], I any] struct {
	Op           *op.Grouping
	Floats, Ints bins.Statistic // nil for a quantile
	Axis, Groups int
	Keys         any
	Fraction     float64
}

// Group runs k on a.
func Group[D array.Dense[T], N array.Dense[I], T, I any, O op.AnyOption](pkg string, k Keyed[N, I], dst *D, a any, opts []O) (*D, error) {
	c := layout.Check{Package: pkg, Op: k.Op.Name}
	return group(&c, k, dst, &scanning{src: array.Input[D](&c, "a", a)}, opts)
}

// GroupCount runs k on the marks of m.
func GroupCount[L array.Dense[int64], M array.Dense[uint64], N array.Dense[I], I any](pkg string, k Keyed[N, I], dst *L, m *M) (*L, error) {
	c := layout.Check{Package: pkg, Op: k.Op.Name}
	return group(&c, k, dst, &scanning{src: array.Operand(&c, "m", m)}, []op.Option(nil))
}

func group[D array.Dense[T], N array.Dense[I], T, I any, O op.AnyOption](c *layout.Check, k Keyed[N, I], dst *D, s *scanning, opts []O) (*D, error) {
	keys := array.Input[N](c, "keys", k.Keys)
	s.Fraction = k.Fraction
	configure[D](c, &k.Op.Scan, s, k.Axis, opts)
	shape, list := k.Op.Groups(c, s.src.Shape, keys.Layout, k.Groups, &s.ScanCall)
	array.CheckOutput(c, "dst", dst, shape)
	isInt := elem.KindOf[T]().IsInt()
	job := grouping.Job{Dst: &s.dst, Src: &s.src, Keys: &keys, Skip: s.skip, Axis: s.Axis, SkipsNaN: s.Has(op.SkipNaN) && !isInt}
	given := keys
	if k.Op.Statistic == op.Quantile || k.Groups == 0 || !job.ChecksKeys() {
		checkIndices(c, &given, k.Groups)
	}
	dst = array.OutputTo(&s.dst, c, dst, shape)
	if c.Err != nil || s.dst.Len() == 0 {
		return dst, c.Err
	}
	keys.Layout = list
	elementwise.Detach(&s.src, &s.dst)
	elementwise.Detach(&keys, &s.dst)
	isDone := true
	switch {
	case k.Op.Statistic == op.Quantile:
		job.Quantile(k.Fraction)
	case isInt:
		isDone = job.Fold(k.Ints, s.groupParams(k.Op, elem.Int64))
	default:
		isDone = job.Fold(k.Floats, s.groupParams(k.Op, elem.Float64))
	}
	if !isDone {
		checkIndices(c, &given, k.Groups)
		return nil, c.Err
	}
	return dst, nil
}

func (s *scanning) groupParams(d *op.Grouping, wide elem.Kind) *bins.Params {
	rounded := array.Scalar(s.dst.Kind, d.Nothing(s.dst.Kind, &s.ScanCall))
	return &bins.Params{
		Lost: s.LostDegrees(), Down: math.Ldexp(1, -40), // no lane has 2^40 elements
		Nothing: binary.NativeEndian.Uint64(array.Scalar(wide, rounded.Load(0)).Data),
	}
}

// BinCount counts each key.
func BinCount[N array.Dense[I], L array.Dense[int64], I any](pkg string, d *op.Counting, dst *L, keys any, groups int) (*L, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[N](&c, "keys", keys)
	shape := d.Check(&c, x.Kind, groups)
	checkIndices(&c, &x, groups)
	dst, out := array.Output(&c, dst, shape)
	if c.Err == nil {
		grouping.BinCount(&out, &x)
	}
	return dst, c.Err
}

// Histogram counts the elements between edges, whose array type is E.
func Histogram[D array.Dense[T], E array.Dense[float64], L array.Dense[int64], T any](pkg string, d *op.Binning, dst *L, a, edges any) (*L, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, list := array.Input[D](&c, "a", a), array.Input[E](&c, "edges", edges)
	shape, _ := d.Check(&c, x.Kind, list.Layout)
	if c.Err != nil {
		return nil, c.Err
	}
	values := elementwise.Flat[float64](&list)
	for i := 1; i < len(values) && c.Err == nil; i++ {
		if inOrder := values[i-1] <= values[i]; !inOrder {
			d.BadEdge(&c, i)
		}
	}
	dst, out := array.Output(&c, dst, shape)
	if c.Err == nil {
		grouping.Histogram(&out, &x, values)
	}
	return dst, c.Err
}

// Boundaries marks where runs of equal keys start or end.
func Boundaries[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Boundary, dst *M, keys any, axis int) (*M, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "keys", keys)
	axis = d.Check(&c, x.Kind, x.Shape, axis)
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err == nil {
		grouping.Boundaries(&out, &x, axis, d.Neighbour)
	}
	return dst, c.Err
}
