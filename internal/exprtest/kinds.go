package exprtest

import (
	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// An element has what depends on an element type. Its arrays are a *mat.Dense or a
// *mask.Dense, and its expressions an expr.Array or an expr.Mask.
type element struct {
	plain, lazy functions
	// make returns an array whose elements are drawn, and the same in some layout.
	make                func(c kit.Case, shape []int, draw func() float64) (array, given any)
	view                func(array any) array.View
	wrap                func(v array.View) any
	of                  func(given any, isRows bool) any
	to                  func(c kit.Case, x any, shape []int) (expr.Output, func() any) // with a shape it gives a dst
	from                func(x any) scan.Option
	predicate, function any
}

var elements = [elem.Kinds]element{
	elem.Float64:  floats[float64](),
	elem.Float32:  floats[float32](),
	elem.Float16:  floats[mat.Float16](),
	elem.BFloat16: floats[mat.BFloat16](),
	elem.Int32:    ints[int32](),
	elem.Int64:    ints[int64](),
	elem.Bit:      marks,
}

func floats[T mat.Float]() element { return numbers[T](floatFunctions[T](), exprFloatFunctions[T]()) }
func ints[T mat.Int]() element     { return numbers[T](intFunctions[T](), exprIntFunctions[T]()) }

func numbers[T mat.Element](plain, lazy functions) element {
	return element{
		plain: plain, lazy: lazy,
		make: func(c kit.Case, shape []int, draw func() float64) (any, any) {
			p := kit.Tabulate(shape, func(int) T { return kit.FromFloat[T](draw()) })
			return mat.Must(mat.New(p.Data, shape...)), kit.Matrix(c, p)
		},
		view: func(a any) array.View { return array.ViewOf(a.(*mat.Dense[T])) },
		wrap: func(v array.View) any { return array.Wrap[mat.Dense[T]](v) },
		of: func(given any, isRows bool) any {
			if isRows {
				return expr.Rows(given.(mat.Matrix[T]))
			}
			return expr.Of(given.(mat.Matrix[T]))
		},
		to: func(c kit.Case, x any, shape []int) (expr.Output, func() any) {
			var dst *mat.Dense[T]
			if shape != nil {
				dst = kit.Dense(c, kit.Tabulate(shape, func(int) T { return kit.FromInt[T](55) }))
			}
			return x.(expr.Array[T]).To(&dst), func() any { return dst }
		},
		from: func(x any) scan.Option {
			if lazy, isLazy := x.(expr.Array[T]); isLazy {
				return expr.From(lazy)
			}
			return scan.From(x.(mat.Matrix[T]))
		},
		function:  func(x T) int32 { return kit.Cast[int32](x) / 2 },
		predicate: func(x T) bool { return kit.Less(x, kit.FromInt[T](1)) },
	}
}

var marks = element{
	plain: maskFunctions, lazy: exprMaskFunctions,
	make: func(_ kit.Case, shape []int, draw func() float64) (any, any) {
		m := mat.Must(mask.New(kit.Tabulate(shape, func(int) bool { return draw() > 1 }).Data, shape...))
		return m, m.Clone()
	},
	view: func(m any) array.View { return array.ViewOf(m.(*mask.Dense)) },
	wrap: func(v array.View) any { return array.Wrap[mask.Dense](v) },
	of: func(given any, isRows bool) any {
		if isRows {
			return expr.MaskRows(given.(*mask.Dense))
		}
		return expr.OfMask(given.(*mask.Dense))
	},
	to: func(_ kit.Case, m any, shape []int) (expr.Output, func() any) {
		var dst *mask.Dense
		if shape != nil {
			dst = mat.Must(mask.Ones(shape...))
		}
		return m.(expr.Mask).To(&dst), func() any { return dst }
	},
}

// kindOf returns the kind of an array's elements.
func kindOf(a any) elem.Kind {
	if typed, isDense := a.(interface{ DType() string }); isDense {
		for k := range elem.Bit {
			if k.String() == typed.DType() {
				return k
			}
		}
	}
	return elem.Bit
}
