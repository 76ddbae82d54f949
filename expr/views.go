package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
)

// Reshape is [mat.Dense.Reshape]. In a stream it must leave the rows as they are.
func (x Array[T]) Reshape(shape ...int) Array[T] { return arrayOf[T](reshape(x.ref(), shape)) }

// Transpose is [mat.Dense.Transpose].
func (x Array[T]) Transpose(axes ...int) Array[T] { return arrayOf[T](transpose(x.ref(), axes)) }

// Slice is [mat.Dense.Slice].
func (x Array[T]) Slice(axis, start, end int) Array[T] {
	return arrayOf[T](slice(x.ref(), axis, start, end))
}

// Squeeze is [mat.Dense.Squeeze]. With no axes it keeps those whose length
// depends on the data; the rows of a stream need the axes named.
func (x Array[T]) Squeeze(axes ...int) Array[T] { return arrayOf[T](squeeze(x.ref(), axes)) }

// Unsqueeze is [mat.Dense.Unsqueeze].
func (x Array[T]) Unsqueeze(axis int) Array[T] { return arrayOf[T](unsqueeze(x.ref(), axis)) }

// SwapAxes is [mat.Dense.SwapAxes].
func (x Array[T]) SwapAxes(i, j int) Array[T] {
	return x.view("SwapAxes", &viewing{
		arguments: arguments(i, j),
		arrange:   func(c *layout.Check, l layout.Layout) (layout.Layout, int) { return c.SwapAxes(l, i, j), 0 },
		source: func(n *graph.Node, axis int) int {
			if i, j := fromFront(i, len(n.Shape)), fromFront(j, len(n.Shape)); axis == i || axis == j {
				return i + j - axis
			}
			return axis
		},
	})
}

// Pick is [mat.Dense.Pick].
func (x Array[T]) Pick(axis, i int) Array[T] {
	return x.view("Pick", &viewing{
		arguments: arguments(axis, i),
		arrange:   func(c *layout.Check, l layout.Layout) (layout.Layout, int) { return c.Pick(l, axis, i) },
		source:    without(axis),
	})
}

// Step is [mat.Dense.Step].
func (x Array[T]) Step(axis, step int) Array[T] {
	return x.view("Step", &viewing{
		arguments: arguments(axis, step),
		arrange:   func(c *layout.Check, l layout.Layout) (layout.Layout, int) { return c.Step(l, axis, step), 0 },
		source:    allBut(axis),
	})
}

// Diagonal is [mat.Dense.Diagonal].
func (x Array[T]) Diagonal() Array[T] {
	return x.view("Diagonal", &viewing{
		arrange: func(c *layout.Check, l layout.Layout) (layout.Layout, int) { return c.Diagonal(l), 0 },
		source:  allBut(-1),
	})
}

func (x Array[T]) view(name string, v *viewing) Array[T] {
	return arrayOf[T](graph.Apply(name, v, x.ref()))
}

// Reshape is [mask.Dense.Reshape].
func (m Mask) Reshape(shape ...int) Mask { return maskOf(reshape(m.ref(), shape)) }

// Transpose is [mask.Transpose].
func (m Mask) Transpose(axes ...int) Mask { return maskOf(transpose(m.ref(), axes)) }

// Slice is [mask.Slice].
func (m Mask) Slice(axis, start, end int) Mask { return maskOf(slice(m.ref(), axis, start, end)) }

// Squeeze is [mask.Dense.Squeeze].
func (m Mask) Squeeze(axes ...int) Mask { return maskOf(squeeze(m.ref(), axes)) }

// Unsqueeze is [mask.Dense.Unsqueeze].
func (m Mask) Unsqueeze(axis int) Mask { return maskOf(unsqueeze(m.ref(), axis)) }

func transpose(x graph.Ref, axes []int) graph.Ref {
	axes = slices.Clone(axes)
	return graph.Apply("Transpose", &viewing{
		arguments: arguments(axes),
		arrange:   func(c *layout.Check, l layout.Layout) (layout.Layout, int) { return c.Transpose(l, axes), 0 },
		source: func(n *graph.Node, axis int) int {
			if len(axes) == 0 {
				return len(n.Shape) - 1 - axis
			}
			return fromFront(axes[axis], len(n.Shape))
		},
	}, x)
}

func slice(x graph.Ref, axis, start, end int) graph.Ref {
	return graph.Apply("Slice", &viewing{
		arguments: arguments(axis, start, end),
		arrange:   func(c *layout.Check, l layout.Layout) (layout.Layout, int) { return c.Slice(l, axis, start, end) },
		source:    allBut(axis),
	}, x)
}

func squeeze(x graph.Ref, axes []int) graph.Ref {
	axes = slices.Clone(axes)
	if len(axes) == 0 && x.Err() == nil && slices.Contains(x.Type().Shape, graph.Unknown) {
		for axis, length := range x.Type().Shape {
			if length == 1 {
				axes = append(axes, axis)
			}
		}
		if axes == nil {
			return x
		}
	}
	v := &viewing{
		arguments: arguments(axes),
		arrange:   func(c *layout.Check, l layout.Layout) (layout.Layout, int) { return c.Squeeze(l, axes), 0 },
	}
	// With no axes, a block of one row would lose its rows.
	if len(axes) > 0 {
		v.source = without(axes...)
	}
	return graph.Apply("Squeeze", v, x)
}

func unsqueeze(x graph.Ref, axis int) graph.Ref {
	return graph.Apply("Unsqueeze", &viewing{
		arguments: arguments(axis),
		arrange:   func(c *layout.Check, l layout.Layout) (layout.Layout, int) { return c.Unsqueeze(l, axis), 0 },
		source: func(n *graph.Node, cut int) int {
			switch own := fromFront(axis, len(n.Shape)); {
			case cut == own:
				return graph.None
			case cut > own:
				return cut - 1
			}
			return cut
		},
	}, x)
}

func reshape(x graph.Ref, shape []int) graph.Ref {
	return graph.Apply("Reshape", reshaping(slices.Clone(shape)), x)
}
