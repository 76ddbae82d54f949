package exprtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

// pickOutputs returns the last value and some others.
func (g *Graph) pickOutputs() []*value {
	outputs := []*value{g.values[len(g.values)-1]}
	for range g.c.Rand.IntN(5) {
		outputs = append(outputs, kit.Pick(g.c, g.values...))
	}
	return outputs
}

// evaluate returns the given values of an expression. Some go to a dst.
func (g *Graph) evaluate(on expr.Evaluator, built map[*value]any, wanted []*value) ([]array.View, error) {
	outputs, variables := make([]expr.Output, len(wanted)), make([]func() any, len(wanted))
	for i, v := range wanted {
		shape := built[v].(interface{ Shape() []int }).Shape()
		if g.c.OneIn(2) || slices.Contains(shape, -1) {
			shape = nil
		}
		outputs[i], variables[i] = elements[v.Kind].to(g.c, built[v], shape)
	}
	g.c.Log(expr.Explain(outputs...))
	if err := on.Eval(context.Background(), outputs...); err != nil {
		return nil, err
	}
	results := make([]array.View, len(wanted))
	for i, v := range wanted {
		results[i] = elements[v.Kind].view(variables[i]())
	}
	return results, nil
}

// Check holds an evaluator to the plain calls. Each of the further evaluators must then give the first one's bits.
func (g *Graph) Check(on expr.Evaluator, further ...expr.Evaluator) {
	wanted, built := g.pickOutputs(), g.build(nil)
	for v, x := range built {
		shape := x.(interface{ Shape() []int }).Shape()
		if shape == nil || !slices.EqualFunc(shape, v.Shape, func(said, is int) bool { return said == is || said == -1 && v.isDeferred }) {
			g.c.Fatalf("%v\nv%d has shape %v and the error %v", g, slices.Index(g.values, v), shape, x.(interface{ Err() error }).Err())
		}
	}
	var first []array.View
	for _, each := range append([]expr.Evaluator{on}, further...) {
		choices := rand.New(rand.NewPCG(1, 2)) // the same layouts each time, since a sum's order may follow them
		choices, g.c.Rand = g.c.Rand, choices
		results, err := g.evaluate(each, built, wanted)
		g.c.Rand = choices
		if err != nil {
			g.c.Fatalf("%v\ngave the error %v", g, err)
		}
		for i, v := range wanted {
			g.compare(v, &v.View, &results[i], v.isExact)
			if first != nil {
				g.compare(v, &first[i], &results[i], true)
			}
		}
		first = results
	}
}

// CheckStream cuts the series at random, and holds a stream on the evaluator to the plain calls on the whole.
// It returns how many outputs a stream could have.
func (g *Graph) CheckStream(on expr.Evaluator) int {
	whole := g.build(nil)
	var wanted []*value
	var byRow []bool
	for _, v := range append(g.pickOutputs(), g.pickOutputs()...) {
		if flow, streams := flowOf(g.c, v, whole[v]); streams {
			wanted, byRow = append(wanted, v), append(byRow, flow == graph.ByRow)
		}
	}
	stream, isDeferred := expr.NewStream(on), slices.ContainsFunc(wanted, func(v *value) bool { return v.isDeferred })
	for start, isLast := 0, false; !isLast; {
		end := min(g.rows, start+kit.Pick(g.c, 0, 1, 1+g.c.Rand.IntN(g.rows), 1+g.c.Rand.IntN(g.rows)))
		isLast = end == g.rows && !g.c.OneIn(4)
		g.c.Logf("rows %d to %d", start, end)
		built := g.build(func(v *value) any { return elements[v.Kind].wrap(rowsOf(v, start, end)) })
		if g.c.OneIn(4) {
			spoiled := stream
			stream = stream.Clone()
			_, _ = g.evaluate(spoiled, built, wanted) // which must leave the clone alone
		}
		results, err := g.evaluate(stream, built, wanted)
		switch {
		case errors.Is(err, mat.ErrEmpty) && end == 0:
			continue
		case err != nil && end < g.rows && (errors.Is(err, mat.ErrDivideByZero) || errors.Is(err, mat.ErrRange) || isDeferred):
			return 0 // of a total so far
		case err != nil:
			g.c.Fatalf("%v\ngave the error %v", g, err)
		}
		for i, v := range wanted {
			if byRow[i] {
				want := rowsOf(v, start, end)
				g.compare(v, &want, &results[i], v.isExact)
			} else if end == g.rows {
				g.compare(v, &v.View, &results[i], v.isExact)
			}
		}
		start = end
	}
	return len(wanted)
}

// flowOf returns the flow of a value, if a stream can have it.
func flowOf(c kit.Case, v *value, x any) (graph.Flow, bool) {
	var p graph.Program
	output, _ := elements[v.Kind].to(c, x, nil)
	if err := graph.Build(&p, []expr.Output{output}); err != nil {
		c.Fatal(err)
	}
	f, err := p.Streaming(func(step int) bool { return p.Steps[step].HasRows })
	if err != nil {
		return graph.Fixed, false
	}
	return f.Flows[len(f.Flows)-1], true
}

func rowsOf(v *value, start, end int) array.View {
	part := v.With(new(layout.Check).Slice(v.Layout, 0, start, end))
	return elementwise.Clone(&part)
}

func (g *Graph) compare(v *value, want, got *array.View, isExact bool) {
	fail := func(format string, args ...any) {
		g.c.Fatalf("%v\nv%d %s", g, slices.Index(g.values, v), fmt.Sprintf(format, args...))
	}
	if !slices.Equal(want.Shape, got.Shape) {
		fail("has shape %v, want %v", got.Shape, want.Shape)
	}
	if v.Kind == elem.Bit {
		if !bytes.Equal(want.Data, got.Data) {
			fail("has the words %x, want %x", got.Data, want.Data)
		}
		return
	}
	for k := range want.Len() {
		a, b := want.Load(k), got.Load(k)
		x, y := a.Float64(), b.Float64()
		isSame := a.Same(b) && (a.IsNaN() || math.Signbit(x) == math.Signbit(y))
		if isClose := x == y || math.Abs(x-y) <= v.slack+8*precision[v.Kind]*math.Abs(x); !isSame && (isExact || !isClose) {
			fail("has %v at %v, want %v", b, layout.Unravel(k, want.Shape), a)
		}
	}
}
