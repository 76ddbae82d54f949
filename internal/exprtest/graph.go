// Package exprtest builds random expressions beside the plain calls that they
// stand for, and holds an evaluator to the results of those.
package exprtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

// A Setting is what a Graph is for.
type Setting struct {
	OnDevice bool
	InStream bool // the inputs that have a row for each of the Graph's are the series
	Largest  int  // the most elements of an input
}

// A Graph is a random expression.
type Graph struct {
	Setting
	c      kit.Case
	rows   int
	calls  []*call
	values []*value
}

// A call is an input, or an operation. Among its arguments a *value stands for an array.
type call struct {
	name      string
	kind      elem.Kind // picks the function
	arguments []any
	results   []*value
	given     any // an input
	isRows    bool
}

// A value is a result, with what the plain calls make of it.
type value struct {
	array.View
	plain any
	// slack is how far an evaluator may be off, beside the rounding of the result. Such a value is not used further.
	slack      float64
	isExact    bool
	isDeferred bool // its shape depends on the data
}

// Draw returns a Graph. It checks that the calls that fail have the same sentinel in an expression, on the evaluator.
func Draw(c kit.Case, s Setting, on expr.Evaluator) *Graph {
	g := &Graph{Setting: s, c: c}
	shape := g.drawShape()
	g.input(kit.Pick(c, elem.Float64, elem.Float64, elem.Float64, elem.Float32, elem.Float16, elem.BFloat16, elem.Int32, elem.Int64), shape)
	for tries, want := 0, len(g.calls)+2+c.Rand.IntN(14); len(g.calls) < want && tries < 200; tries++ {
		g.extend(on)
	}
	return g
}

func (g *Graph) drawShape() []int {
	c := g.c
	g.rows = kit.Pick(c, 5+c.Rand.IntN(12), 17+c.Rand.IntN(140))
	shape := []int{g.rows}
	for range kit.Pick(c, 0, 1, 1, 1, 1, 2, 2, 4) {
		n := kit.Pick(c, 1, 2, 3, 4, 1+c.Rand.IntN(20), 1+c.Rand.IntN(140))
		if layout.Len(shape)*n <= g.Largest && n != g.rows {
			shape = append(shape, n)
		}
	}
	if !g.InStream && c.OneIn(6) {
		shape[c.Rand.IntN(len(shape))] = kit.Pick(c, 0, 1, 1, 2, 3)
	}
	if !g.InStream && c.OneIn(40) {
		return []int{}
	}
	return shape
}

// input adds one whose elements are tame.
func (g *Graph) input(k elem.Kind, shape []int) *value {
	hasGaps := !k.IsInt() && g.c.OneIn(3)
	return g.inputOf(k, shape, func() float64 {
		switch {
		case k.IsInt():
			return float64(g.c.Rand.IntN(40)-12) + 0.5*float64(g.c.Rand.IntN(2))
		case hasGaps && g.c.OneIn(20):
			return math.NaN()
		}
		return float64(g.c.Rand.IntN(25)-8) / 4
	})
}

func (g *Graph) inputOf(k elem.Kind, shape []int, draw func() float64) *value {
	plain, given := elements[k].make(g.c, shape, draw)
	v := &value{View: elements[k].view(plain), plain: plain, isExact: true}
	g.calls = append(g.calls, &call{name: "Of", kind: k, results: []*value{v}, given: given, isRows: len(shape) > 0 && shape[0] == g.rows})
	g.values = append(g.values, v)
	return v
}

// extend tries to add a call on one of the later values.
func (g *Graph) extend(on expr.Evaluator) {
	c := g.c
	x := g.values[max(c.Rand.IntN(len(g.values)), c.Rand.IntN(len(g.values)))]
	o := kit.Pick(c, operations...)
	if elements[x.Kind].plain[o.name] == nil || !x.isExact || x.Len() > 2*g.Largest || g.OnDevice && (o.name == "FromFunc" || o.name == "Map") {
		return
	}
	calls, values := len(g.calls), len(g.values)
	next := &call{name: o.name, kind: x.Kind, arguments: newDrawing(g, x).arguments(o.arguments)}
	results, err := next.invoke(elements[x.Kind].plain[o.name], func(v *value) any { return v.plain })
	g.calls = append(g.calls, next)
	if err != nil {
		g.wantFailure(on, err)
	}
	if err != nil || !g.admit(o, next, results) {
		g.calls, g.values = g.calls[:calls], g.values[:values]
	}
}

// admit gives a call its results, if an evaluator can be held to them.
func (g *Graph) admit(o operation, made *call, results []any) bool {
	largest, count, isTame, isDeferred := 1.0, 1, true, false
	for v := range made.values {
		count, isDeferred = max(count, v.Len()), isDeferred || v.isDeferred
		for k := 0; k < v.Len() && elem.Floats.Has(v.Kind); k++ {
			if x := v.Load(k).Float64(); !math.IsNaN(x) {
				largest, isTame = max(largest, math.Abs(x)), isTame && x*16 == math.Round(x*16)
			}
		}
	}
	isTame = isTame && largest <= 64
	isExact := o.accuracy == exact || o.accuracy == adds && isTame || o.accuracy == exactOnHost && !g.OnDevice || !elem.Floats.Has(made.kind)
	if o.name == "CumProd" && made.reassociates() {
		isExact = !elem.Floats.Has(made.kind)
	}
	// Long products leave the range in one order and not in another.
	multiplies := strings.HasSuffix(o.name, "Prod") || o.name == "Recur"
	if !isExact && (!isTame || multiplies && count > 60) || isDeferred && o.name == "Squeeze" {
		return false
	}
	for _, plain := range results {
		v := &value{View: elements[kindOf(plain)].view(plain), plain: plain, isExact: isExact}
		v.isDeferred = isDeferred || slices.Contains([]string{"Select", "Compress", "Nonzero", "Unique"}, o.name)
		if !isExact {
			v.slack = 8 * precision[v.Kind] * largest * largest
		}
		made.results, g.values = append(made.results, v), append(g.values, v)
	}
	return true
}

// precision is a generous unit of rounding.
var precision = [elem.Kinds]float64{elem.Float64: 1e-13, elem.Float32: 2e-6, elem.Float16: 1e-3, elem.BFloat16: 8e-3}

var sentinels = []error{mat.ErrShape, mat.ErrAxis, mat.ErrIndex, mat.ErrEmpty, mat.ErrRange, mat.ErrDivideByZero, mat.ErrArgument, mat.ErrTooLarge}

// wantFailure checks that the last call fails as the plain one did.
func (g *Graph) wantFailure(on expr.Evaluator, want error) {
	last := g.calls[len(g.calls)-1]
	last.results = []*value{{}}
	x := g.build(nil)[last.results[0]]
	var err error
	for k := range elem.Kinds {
		if reflect.TypeOf(x) == reflect.TypeOf(elements[k].of(elements[k].wrap(array.New(k, nil)), false)) {
			output, _ := elements[k].to(g.c, x, nil)
			err = on.Eval(context.Background(), output)
		}
	}
	isDeferred := slices.ContainsFunc(slices.Collect(last.values), func(v *value) bool { return v.isDeferred })
	sentinel := sentinels[slices.IndexFunc(sentinels, func(s error) bool { return errors.Is(want, s) })]
	if err == nil && last.name != "Squeeze" || err != nil && !errors.Is(err, sentinel) && !isDeferred {
		g.c.Fatalf("%v\ngave the error %v, want %v", g, err, want)
	}
}

// build returns the expression for each value. Piece, if not nil, gives the part of a series that is an input.
func (g *Graph) build(piece func(v *value) any) map[*value]any {
	built := map[*value]any{}
	for _, each := range g.calls {
		e := &elements[each.kind]
		switch {
		case each.given != nil && each.isRows && piece != nil:
			built[each.results[0]] = e.of(piece(each.results[0]), true)
		case each.given != nil:
			built[each.results[0]] = e.of(each.given, each.isRows)
		default:
			results, _ := each.invoke(e.lazy[each.name], func(v *value) any { return built[v] })
			for i, v := range each.results {
				built[v] = results[i]
			}
		}
	}
	return built
}

// String lists the calls.
func (g *Graph) String() string {
	var text strings.Builder
	name := func(v *value) string { return fmt.Sprintf("v%d", slices.Index(g.values, v)) }
	for _, each := range g.calls {
		for _, v := range each.results {
			fmt.Fprintf(&text, "%s %v%v ", name(v), v.Kind, v.Shape)
		}
		fmt.Fprintf(&text, "= %s", each.name)
		for _, argument := range each.arguments {
			fmt.Fprint(&text, " ", describe(argument, name))
		}
		text.WriteString("\n")
	}
	return text.String()
}

func describe(argument any, name func(*value) string) (text string) {
	switch a := argument.(type) {
	case *value:
		return name(a)
	case []*value:
		for _, v := range a {
			text += name(v) + ","
		}
	case []option:
		for _, o := range a {
			text += fmt.Sprintf("%v(%s),", o.which, describe(o.argument, name))
		}
	default:
		return fmt.Sprint(a)
	}
	return text
}
