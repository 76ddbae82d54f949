package exprtest

import (
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat/nn"
	"github.com/cumulus/cumulus/random"
)

// A drawing makes the arguments of one call, which mostly suit its main array x.
type drawing struct {
	*Graph
	x            *value
	axis, length int // the call's, and x's on it
	start, count int
}

func newDrawing(g *Graph, x *value) *drawing {
	d := &drawing{Graph: g, x: x, length: 1, count: 1 + g.c.Rand.IntN(kit.Pick(g.c, 4, 24))}
	if len(x.Shape) > 0 {
		d.axis = kit.Pick(g.c, 0, g.c.Rand.IntN(len(x.Shape)))
		d.length = x.Shape[d.axis]
	}
	d.start = g.c.Rand.IntN(d.length/2 + 1)
	return d
}

func (d *drawing) arguments(names []string) (drawn []any) {
	for _, name := range names {
		drawn = append(drawn, d.argument(name))
	}
	return drawn
}

func (d *drawing) argument(name string) any {
	c, shape := d.c, d.x.Shape
	switch name {
	case "axis":
		if c.OneIn(40) {
			return len(shape) + 1
		}
		return d.axis - kit.Pick(c, 0, len(shape))
	case "axes":
		return kit.Pick(c, nil, []int{d.axis}, []int{d.axis - len(shape)}, c.Rand.Perm(len(shape))[:min(2, len(shape))])
	case "order":
		return kit.Pick(c, nil, c.Rand.Perm(len(shape)), append([]int{0}, []int{-1, 1}[:max(0, min(2, len(shape)-1))]...))
	case "reshaped":
		rest := max(1, layout.Len(shape[min(1, len(shape)):]))
		turned := []int{rest, -1}
		if len(shape) > 0 && rest == shape[0] { // which would keep the rows of the whole, but not those of a piece
			turned = []int{-1, rest}
		}
		return kit.Pick(c, []int{-1}, []int{-1, rest}, []int{-1, 1, rest}, turned)
	case "shape":
		return kit.Pick(c, []int{}, slices.Clone(shape), d.narrowed(shape))
	case "start":
		return d.start
	case "end":
		return d.start + c.Rand.IntN(d.length-d.start+1)
	case "count":
		return d.count
	case "lag":
		return d.count - 3
	case "scalar":
		return kit.Pick(c, 0, 1, 2, -3, 7, 0.5)
	case "fraction":
		return kit.Pick(c, 0.125, 0.3, 0.5, 1)
	case "fractions":
		return []float64{0.5, 0.1, 1}[:c.Rand.IntN(4)]
	case "choice":
		return kit.Pick(c, 0, 0, 1, 1, 3)
	case "source":
		return *random.New(c.Rand.Uint64())
	case "skips":
		unfit := func(o option) bool { return !o.which.Has(op.Skip | op.SkipNaN | op.Blank | op.Population) }
		return slices.DeleteFunc(slices.Concat(d.options(), d.options()), unfit)
	case "seed":
		return c.Rand.Uint64()
	case "conv":
		return nn.Conv{Same: c.OneIn(2), Stride: c.Rand.IntN(3)}
	case "predicate":
		return elements[d.x.Kind].predicate
	case "function":
		return elements[d.x.Kind].function
	case "options":
		return d.options()
	}
	return d.array(name)
}

func (d *drawing) array(name string) any {
	c, k, shape := d.c, d.x.Kind, d.x.Shape
	last := shape[max(0, len(shape)-1):]
	switch name {
	case "x":
		return d.x
	case "y", "decay":
		return d.like(k, d.narrowed(shape))
	case "mask":
		return d.like(elem.Bit, d.narrowed(shape))
	case "float64":
		return d.like(elem.Float64, shape)
	case "int32":
		return d.like(elem.Int32, shape)
	case "single":
		return d.like(k, layout.WithLength(shape, d.axis, 1))
	case "parts":
		return []*value{d.x, d.like(k, shape), d.x}[:1+c.Rand.IntN(3)]
	case "slab":
		return d.like(k, layout.WithLength(shape, d.axis, d.length/3))
	case "marklist":
		return d.like(elem.Bit, d.list(d.length))
	case "indexlist":
		return d.indices(d.list(kit.Pick(c, 1, d.count, d.rows)), d.length)
	case "indices":
		return d.indices(layout.WithLength(shape, d.axis, kit.Pick(c, 1, 3, d.length)), d.length)
	case "keys":
		return d.indices(d.list(d.length), d.count)
	case "sorted":
		return d.rising(k, kit.Pick(c, d.list(d.count), layout.WithLength(shape, len(shape)-1, d.count)))
	case "edges":
		return d.rising(elem.Float64, d.list(d.count))
	case "classes":
		return d.indices(shape[:min(len(shape), 2)], d.count)
	case "weight":
		return d.optional(k, last)
	case "bias":
		return d.optional(k, []int{2})
	case "taps":
		return d.like(k, []int{2, layout.Len(shape[max(0, len(shape)-2):max(0, len(shape)-1)]), 2})
	case "factor":
		return d.like(k, slices.Concat(kit.Pick(c, nil, shape[:max(0, len(shape)-2)]), last, kit.Pick(c, nil, []int{3})))
	}
	panic("no way to draw " + name)
}

// narrowed returns a shape that broadcasts to the given one.
func (d *drawing) narrowed(shape []int) []int {
	shape = slices.Clone(shape)
	if len(shape) > 0 && d.c.OneIn(3) {
		shape[d.c.Rand.IntN(len(shape))] = 1
	}
	if len(shape) > 0 && d.c.OneIn(6) {
		return shape[1:]
	}
	return shape
}

func (d *drawing) list(n int) []int {
	return kit.Pick(d.c, []int{n}, []int{n}, []int{n, 1}, []int{1, n})
}

// like returns a value of the kind and shape: mostly one that is there already, if any is.
func (d *drawing) like(k elem.Kind, shape []int) *value {
	fitting := slices.DeleteFunc(slices.Clone(d.values), func(v *value) bool {
		return v.Kind != k || !v.isExact || !slices.Equal(v.Shape, shape)
	})
	if len(fitting) == 0 || d.c.OneIn(5) {
		return d.input(k, shape)
	}
	return kit.Pick(d.c, fitting...)
}

func (d *drawing) optional(k elem.Kind, shape []int) any {
	if d.c.OneIn(3) {
		return omitted{}
	}
	return d.like(k, shape)
}

// indices returns an input of numbers below limit or, now and then, up to it.
func (d *drawing) indices(shape []int, limit int) *value {
	if d.c.OneIn(10) {
		limit++
	}
	return d.inputOf(elem.Int64, shape, func() float64 { return float64(d.c.Rand.IntN(max(1, limit))) })
}

// rising returns an input that never decreases.
func (d *drawing) rising(k elem.Kind, shape []int) *value {
	now := -3
	return d.inputOf(k, shape, func() float64 {
		now += d.c.Rand.IntN(4)
		return float64(now)
	})
}

func (d *drawing) options() (options []option) {
	c, shape := d.c, d.x.Shape
	for range kit.Pick(c, 0, 0, 1, 1, 2, 3) {
		o := option{which: kit.Pick(c, 1<<c.Rand.IntN(bits.Len(uint(op.IgnoreGaps))), op.SkipNaN, op.Skip, op.Restart, op.From, op.Exclusive)}
		switch o.which {
		case op.Resume:
			continue
		case op.Skip, op.Restart:
			o.argument = d.like(elem.Bit, kit.Pick(c, shape, d.narrowed(shape), []int{d.length}))
		case op.From:
			k, lanes := d.x.Kind, layout.WithLength(shape, d.axis, 1)
			if k == elem.Bit {
				k = elem.Int64
			}
			o.argument = 2
			if !c.OneIn(3) {
				o.argument = d.like(k, kit.Pick(c, d.narrowed(lanes), []int{layout.Len(lanes)}))
			}
		case op.Times:
			o.argument = d.rising(elem.Int64, d.list(d.length))
		case op.MinCount, op.Limit, op.Blank:
			o.argument = c.Rand.IntN(4)
		}
		options = append(options, o)
	}
	return options
}
