package main

import (
	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

// elementTypes visits, for each element type, the calls of every operation that takes it.
var elementTypes = map[string]func(setup, func(call)){
	"float64": floatCalls[float64], "float32": floatCalls[float32],
	"float16": floatCalls[mat.Float16], "bfloat16": floatCalls[mat.BFloat16],
	"int32": intCalls[int32], "int64": intCalls[int64], "bool": maskCalls,
}

func floatCalls[T mat.Float](s setup, visit func(call)) {
	type D = *mat.Dense[T]
	o := elementCalls[T](s, visit)
	o.add("mat.Add", mat.Add[T])
	o.add("mat.Sub", mat.Sub[T])
	o.add("mat.MulElem", mat.MulElem[T])
	o.add("mat.DivElem", mat.DivElem[T])
	o.add("mat.Pow", mat.Pow[T])
	o.add("mat.Maximum", mat.Maximum[T])
	o.add("mat.Minimum", mat.Minimum[T])
	o.add("mat.Neg", mat.Neg[T])
	o.add("mat.Abs", mat.Abs[T])
	o.add("mat.Sqrt", mat.Sqrt[T])
	o.add("mat.Recip", mat.Recip[T])
	o.add("mat.Exp", mat.Exp[T])
	o.add("mat.Log", mat.Log[T])
	o.add("mat.Sin", mat.Sin[T])
	o.add("mat.Cos", mat.Cos[T])
	o.add("mat.Tan", mat.Tan[T])
	o.add("mat.Tanh", mat.Tanh[T])
	o.add("mat.Floor", mat.Floor[T])
	o.add("mat.Ceil", mat.Ceil[T])
	o.add("mat.Round", mat.Round[T])
	o.add("mat.AddScalar", mat.AddScalar[T, float64])
	o.add("mat.Scale", mat.Scale[T, float64])
	o.add("mat.Clamp", mat.Clamp[T, float64])
	o.add("mat.Sum", mat.Sum[T])
	o.add("mat.Prod", mat.Prod[T])
	o.add("mat.Mean", mat.Mean[T])
	o.add("mat.Max", mat.Max[T])
	o.add("mat.Min", mat.Min[T])
	o.add("mat.LogSumExp", mat.LogSumExp[T])
	o.add("mat.NaNSum", mat.NaNSum[T])
	o.add("mat.NaNMean", mat.NaNMean[T])
	o.add("mat.NaNMax", mat.NaNMax[T])
	o.add("mat.NaNMin", mat.NaNMin[T])
	o.add("mask.IsNaN", mask.IsNaN[T])
	o.add("mask.IsInf", mask.IsInf[T])
	o.add("mask.IsFinite", mask.IsFinite[T])
	o.add("scan.LogCumSumExp", scan.LogCumSumExp[T])
	o.add("nn.ReLU", nn.ReLU[T])
	o.add("nn.Sigmoid", nn.Sigmoid[T])
	o.add("nn.SiLU", nn.SiLU[T])
	o.add("nn.GELU", nn.GELU[T])
	o.add("nn.GELUTanh", nn.GELUTanh[T])
	o.add("nn.Softmax", nn.Softmax[T])
	o.add("nn.LogSoftmax", nn.LogSoftmax[T])
	o.array("mat.MatMul", "", func(dst D) (D, error) { return mat.MatMul(dst, o.a, o.square) })
	o.array("nn.Dropout", "", func(dst D) (D, error) { return nn.Dropout(dst, o.a, 0.3, 7) })
	o.array("nn.RMSNorm", "", func(dst D) (D, error) { return nn.RMSNorm(dst, o.a, o.row, 1e-5) })
	o.array("nn.LayerNorm", "", func(dst D) (D, error) { return nn.LayerNorm(dst, o.a, o.row, o.row, 1e-5) })
	o.array("random.Uniform", "", func(dst D) (D, error) { return random.Uniform(dst, random.New(7), s.rows, s.cols) })
	o.array("random.Normal", "", func(dst D) (D, error) { return random.Normal(dst, random.New(7), s.rows, s.cols) })
	addConvolution(o)
	addFloatBasics(o)
	addFloatSeries(o)
	addQuantiles(o)
}

func intCalls[T mat.Int](s setup, visit func(call)) {
	type D = *mat.Dense[T]
	o := elementCalls[T](s, visit)
	o.add("intmat.Add", intmat.Add[T])
	o.add("intmat.Sub", intmat.Sub[T])
	o.add("intmat.MulElem", intmat.MulElem[T])
	o.add("intmat.FloorDiv", intmat.FloorDiv[T])
	o.add("intmat.Remainder", intmat.Remainder[T])
	o.add("intmat.Maximum", intmat.Maximum[T])
	o.add("intmat.Minimum", intmat.Minimum[T])
	o.add("intmat.BitAnd", intmat.BitAnd[T])
	o.add("intmat.BitOr", intmat.BitOr[T])
	o.add("intmat.BitXor", intmat.BitXor[T])
	o.add("intmat.ShiftLeft", intmat.ShiftLeft[T])
	o.add("intmat.ShiftRight", intmat.ShiftRight[T])
	o.add("intmat.Neg", intmat.Neg[T])
	o.add("intmat.Abs", intmat.Abs[T])
	o.add("intmat.BitNot", intmat.BitNot[T])
	o.add("intmat.AddScalar", intmat.AddScalar[T, float64])
	o.add("intmat.Scale", intmat.Scale[T, float64])
	o.add("intmat.Clamp", intmat.Clamp[T, float64])
	o.add("intmat.Sum", intmat.Sum[T])
	o.add("intmat.Prod", intmat.Prod[T])
	o.add("intmat.Max", intmat.Max[T])
	o.add("intmat.Min", intmat.Min[T])
	o.array("random.Integers", "", func(dst D) (D, error) { return random.Integers(dst, random.New(7), -5, 1000, s.rows, s.cols) })
	o.array("intmat.MatMul", "", func(dst D) (D, error) { return intmat.MatMul(dst, o.a, o.square) })
}

func elementCalls[T mat.Element](s setup, visit func(call)) *operands[T] {
	type D = *mat.Dense[T]
	o := newOperands[T](s, visit)
	o.add("mat.Copy", mat.Copy[T])
	o.add("mat.Concat", mat.Concat[T])
	o.add("mat.Stack", mat.Stack[T])
	o.add("mask.Equal", mask.Equal[T])
	o.add("mask.NotEqual", mask.NotEqual[T])
	o.add("mask.Less", mask.Less[T])
	o.add("mask.LessEqual", mask.LessEqual[T])
	o.add("mask.Greater", mask.Greater[T])
	o.add("mask.GreaterEqual", mask.GreaterEqual[T])
	o.add("mask.EqualScalar", mask.EqualScalar[T, float64])
	o.add("mask.NotEqualScalar", mask.NotEqualScalar[T, float64])
	o.add("mask.LessScalar", mask.LessScalar[T, float64])
	o.add("mask.LessEqualScalar", mask.LessEqualScalar[T, float64])
	o.add("mask.GreaterScalar", mask.GreaterScalar[T, float64])
	o.add("mask.GreaterEqualScalar", mask.GreaterEqualScalar[T, float64])
	o.add("scan.CumSum", scan.CumSum[T])
	o.add("scan.CumProd", scan.CumProd[T])
	o.add("scan.CumMax", scan.CumMax[T])
	o.add("scan.CumMin", scan.CumMin[T])
	o.add("scan.CumMaxIndex", scan.CumMaxIndex[T])
	o.add("scan.CumMinIndex", scan.CumMinIndex[T])
	o.add("convert.ToMask", convert.ToMask[T])
	o.addSearch("mat.ArgMax", mat.ArgMax[T], o.a)
	o.addSearch("mat.ArgMin", mat.ArgMin[T], o.a)
	o.addSearch("mat.NaNArgMax", mat.NaNArgMax[T], o.gaps)
	o.addSearch("mat.NaNArgMin", mat.NaNArgMin[T], o.gaps)
	addSeries(o)
	addOrder(o)
	addCast[float64](o)
	addCast[float32](o)
	addCast[mat.Float16](o)
	addCast[mat.BFloat16](o)
	addCast[int32](o)
	addCast[int64](o)
	addRearrangements(o)

	classes := mat.Must(o.indices.Slice(1, 0, 1))
	o.array("convert.CastExact", "", func(dst D) (D, error) { return convert.CastExact(dst, mat.Must(convert.FromMask[int32](nil, o.m))) })
	o.array("convert.FromMask", "", func(dst D) (D, error) { return convert.FromMask(dst, o.m) })
	o.array("mat.Full", "", func(D) (D, error) { return mat.Full[T](3, s.rows, s.cols) })
	o.array("mat.Arange", "", func(D) (D, error) { return mat.Arange[T](s.rows * s.cols) })
	o.array("mat.SliceAssign", "", func(dst D) (D, error) { return mat.SliceAssign(dst, o.a, o.row, 0, 0) })
	o.array("mat.OneHot", "", func(dst D) (D, error) { return mat.OneHot(dst, classes, s.cols) })
	o.array("mask.Fill", "", func(dst D) (D, error) { return mask.Fill(dst, o.a, o.m, 3) })
	o.array("mask.Where", "", func(dst D) (D, error) { return mask.Where(dst, o.m, o.a, o.b) })
	o.array("mask.Select", "", func(D) (D, error) { return mask.Select(o.a, o.m) })
	eachAxis(func(variant string, axis int) {
		list, marks := mat.Must(o.indices.Slice(1-axis, 0, 1)), mat.Must(mask.Slice(nil, o.m, 1-axis, 0, 1))
		o.array("mat.IndexSelect", variant, func(dst D) (D, error) { return mat.IndexSelect(dst, o.a, axis, list) })
		o.array("mat.TakeAlong", variant, func(dst D) (D, error) { return mat.TakeAlong(dst, o.a, axis, o.indices) })
		o.array("mask.Compress", variant, func(D) (D, error) { return mask.Compress(o.a, marks, axis) })
	})
	return o
}

func maskCalls(s setup, visit func(call)) {
	type (
		B = *mask.Dense
		L = *mat.Dense[int64]
	)
	o := newOperands[int64](s, visit)
	combine := func(op string, f func(dst, a, b B) (B, error)) {
		visit(intoMask(op, "", func(dst B) (B, error) { return f(dst, o.m, o.n) }))
	}
	combine("mask.And", mask.And)
	combine("mask.Or", mask.Or)
	combine("mask.Xor", mask.Xor)
	combine("mask.AndNot", mask.AndNot)
	combine("mask.Not", func(dst, m, _ B) (B, error) { return mask.Not(dst, m) })
	combine("mask.Transpose", func(dst, m, _ B) (B, error) { return mask.Transpose(dst, m) })
	combine("mask.Slice", func(dst, m, _ B) (B, error) { return mask.Slice(dst, m, 1, 1, s.cols) })
	combine("mask.Join", func(dst, m, n B) (B, error) { return mask.Join(dst, 1, m, n) })
	o.array("mask.Nonzero", "", func(L) (L, error) { return mask.Nonzero(o.m) })
	eachAxis(func(variant string, axis int) {
		o.array("mask.Count", variant, func(dst L) (L, error) { return mask.Count(dst, o.m, axis) })
		visit(intoMask("mask.Any", variant, func(dst B) (B, error) { return mask.Any(dst, o.m, axis) }))
		visit(intoMask("mask.All", variant, func(dst B) (B, error) { return mask.All(dst, o.m, axis) }))
	})
	addMaskSeries(o)
	addCounts(o)
	o.scanOptions(func(variant string, _ L, axis int, opts ...scan.Option) {
		o.array("scan.CumCount", variant, func(dst L) (L, error) { return scan.CumCount(dst, o.m, axis, opts...) })
	})
}
