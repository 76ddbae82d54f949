package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
)

// A viewing is another arrangement of its input.
type viewing struct {
	arguments []any
	// arrange returns the view's layout, and the offset of its first element.
	arrange func(c *layout.Check, l layout.Layout) (layout.Layout, int)
	// source returns the axis of the input that an axis of the view is, or graph.None. It may be nil.
	source func(n *graph.Node, axis int) int
}

func (v *viewing) Arguments() []any { return v.arguments }

func (v *viewing) Check(n *graph.Node) {
	l, _ := v.arrange(&n.Check, n.In(0).Layout)
	n.Result(n.In(0).Kind, l.Shape)
}

func (v *viewing) Cut(n *graph.Node, axis int, along []int) graph.Role {
	if v.source != nil {
		along[0] = v.source(n, axis)
	}
	if along[0] == graph.None {
		return graph.Whole
	}
	return graph.Free
}

func (v *viewing) View(x *array.View, _ []int) array.View {
	arranged := x.With(v.arrange(new(layout.Check), x.Layout))
	// A mask is always packed, and the functions take bands only as gonum has them.
	if x.Bands != nil || x.Kind == elem.Bit && (!arranged.IsFlat() || arranged.Len() < x.Len()) {
		return elementwise.Clone(&arranged)
	}
	return arranged
}

// allBut is the source of a view that changes one axis.
func allBut(changed int) func(n *graph.Node, axis int) int {
	return func(n *graph.Node, axis int) int {
		if axis == fromFront(changed, len(n.Shape)) {
			return graph.None
		}
		return axis
	}
}

// without is the source of a view that drops some axes.
func without(dropped ...int) func(n *graph.Node, axis int) int {
	return func(n *graph.Node, axis int) int {
		rank := len(n.In(0).Shape)
		for own := 0; own <= axis; own++ {
			if slices.Contains(dropped, own) || slices.Contains(dropped, own-rank) {
				axis++
			}
		}
		return axis
	}
}

// A reshaping is the shape that Reshape was given.
type reshaping []int

func (r reshaping) Arguments() []any { return arguments([]int(r)) }

func (r reshaping) Check(n *graph.Node) {
	l, _ := n.Reshape(n.In(0).Layout, n.In(0).Kind, r)
	n.Result(n.In(0).Kind, l.Shape)
}

func (r reshaping) Guess(n *graph.Node) {
	if inferred := slices.Index(r, -1); inferred >= 0 {
		n.Size(layout.WithLength(r, inferred, 1), n.In(0).Kind)
	} else {
		n.Size(r, n.In(0).Kind)
	}
	n.Result(n.In(0).Kind, r)
}

func (reshaping) Cut(n *graph.Node, axis int, along []int) graph.Role {
	given := n.In(0).Shape
	if axis >= len(given) || !slices.Equal(given[:axis+1], n.Shape[:axis+1]) || layout.Len(given[axis+1:]) != layout.Len(n.Shape[axis+1:]) {
		return graph.Whole
	}
	along[0] = axis
	return graph.Free
}

func (reshaping) View(x *array.View, shape []int) array.View {
	if x.Bands != nil {
		whole := elementwise.Clone(x)
		x = &whole
	}
	return elementwise.Reshaped(x, shape)
}

func (r reshaping) WithRows(rows int) graph.Operation {
	if len(r) == 0 || r[0] == -1 {
		return r
	}
	return reshaping(layout.WithLength(r, 0, rows))
}
