package main

import "github.com/cumulus/cumulus/mat"

func addFloatBasics[T mat.Float](o *operands[T]) {
	type D = *mat.Dense[T]
	o.add("mat.Var", mat.Var[T])
	o.add("mat.Std", mat.Std[T])
	o.add("mat.PopVar", mat.PopVar[T])
	o.add("mat.PopStd", mat.PopStd[T])
	o.add("mat.NaNVar", mat.NaNVar[T])
	o.add("mat.NaNStd", mat.NaNStd[T])
	o.add("mat.NaNPopVar", mat.NaNPopVar[T])
	o.add("mat.NaNPopStd", mat.NaNPopStd[T])
	o.add("mat.Log1p", mat.Log1p[T])
	o.add("mat.Log2", mat.Log2[T])
	o.add("mat.Log10", mat.Log10[T])
	o.add("mat.Expm1", mat.Expm1[T])
	o.add("mat.Sinh", mat.Sinh[T])
	o.add("mat.Cosh", mat.Cosh[T])
	o.add("mat.Erf", mat.Erf[T])
	o.add("mat.Asin", mat.Asin[T])
	o.add("mat.Acos", mat.Acos[T])
	o.add("mat.Atan", mat.Atan[T])
	o.add("mat.Atan2", mat.Atan2[T])
	o.add("mat.Sign", mat.Sign[T])
	o.add("mat.Trunc", mat.Trunc[T])
	o.add("mat.NaNMaximum", mat.NaNMaximum[T])
	o.add("mat.NaNMinimum", mat.NaNMinimum[T])
	o.add("mat.DivScalar", mat.DivScalar[T, float64])
	o.add("mat.PowScalar", mat.PowScalar[T, float64])
	o.array("mat.FillNaN", "", func(dst D) (D, error) { return mat.FillNaN(dst, o.gaps, 3) })
	o.array("mat.Linspace", "", func(D) (D, error) { return mat.Linspace[T](0.1, 7, o.rows*o.cols) })
}

func addRearrangements[T mat.Element](o *operands[T]) {
	type D = *mat.Dense[T]
	o.add("mat.Flip", mat.Flip[T])
	o.array("mat.Eye", "", func(D) (D, error) { return mat.Eye[T](min(o.rows, o.cols)) })
	o.array("mat.Triu", "", func(dst D) (D, error) { return mat.Triu(dst, o.a, 1) })
	o.array("mat.Tril", "", func(dst D) (D, error) { return mat.Tril(dst, o.a, 1) })
	o.array("mat.Map", "", func(dst D) (D, error) { return mat.Map(dst, o.a, func(x T) T { return x }) })
	eachAxis(func(variant string, axis int) {
		list := mat.Must(o.indices.Slice(1-axis, 0, 1))
		o.array("mat.Pad", variant, func(dst D) (D, error) { return mat.Pad(dst, o.a, axis, 2, 3, mat.PadReflect) })
		o.array("mat.PadScalar", variant, func(dst D) (D, error) { return mat.PadScalar(dst, o.a, axis, 2, 3, 7) })
		o.array("mat.Roll", variant, func(dst D) (D, error) { return mat.Roll(dst, o.a, axis, 2) })
		o.array("mat.Take", variant, func(dst D) (D, error) { return mat.Take(dst, o.a, axis, list) })
		o.array("mat.PutAlong", variant, func(dst D) (D, error) { return mat.PutAlong(dst, o.a, axis, o.indices, o.b) })
	})
}
