package exprtest

import (
	"maps"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/group"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
	"github.com/cumulus/cumulus/order"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

// functions has the plain calls for one element type, by the names that package expr has for them.
type functions map[string]any

func anyFunctions[T mat.Element]() functions {
	return functions{
		"Copy": mat.Copy[T], "Concat": mat.Concat[T], "Stack": mat.Stack[T], "SliceAssign": mat.SliceAssign[T],
		"ArgMax": mat.ArgMax[T], "ArgMin": mat.ArgMin[T], "NaNArgMax": mat.NaNArgMax[T], "NaNArgMin": mat.NaNArgMin[T],
		"IndexSelect": mat.IndexSelect[T, int64], "TakeAlong": mat.TakeAlong[T, int64], "OneHot": mat.OneHot[T, int64],
		"Equal": mask.Equal[T], "NotEqual": mask.NotEqual[T], "Less": mask.Less[T], "LessEqual": mask.LessEqual[T],
		"Greater": mask.Greater[T], "GreaterEqual": mask.GreaterEqual[T], "Select": mask.Select[T], "Compress": mask.Compress[T],
		"FromFunc": mask.FromFunc[T], "EqualScalar": mask.EqualScalar[T, float64], "NotEqualScalar": mask.NotEqualScalar[T, float64],
		"LessScalar": mask.LessScalar[T, float64], "LessEqualScalar": mask.LessEqualScalar[T, float64],
		"GreaterScalar": mask.GreaterScalar[T, float64], "GreaterEqualScalar": mask.GreaterEqualScalar[T, float64],
		"Fill": mask.Fill[T, float64], "CumSum": scan.CumSum[T], "CumProd": scan.CumProd[T], "CumMax": scan.CumMax[T],
		"CumMin": scan.CumMin[T], "CumMaxIndex": scan.CumMaxIndex[T], "CumMinIndex": scan.CumMinIndex[T],
		"FillForward": scan.FillForward[T], "Lag": scan.Lag[T], "Diff": scan.Diff[T], "RollingSum": scan.RollingSum[T],
		"RollingMax": scan.RollingMax[T], "RollingMin": scan.RollingMin[T], "Sort": order.Sort[T], "ArgSort": order.ArgSort[T],
		"RankData": order.RankData[T], "TopK": order.TopK[T], "BottomK": order.BottomK[T], "SearchSorted": order.SearchSorted[T],
		"Unique": order.Unique[T], "Histogram": group.Histogram[T], "Starts": group.Starts[T], "Ends": group.Ends[T],
		"SumBy": group.SumBy[T, int64], "MaxBy": group.MaxBy[T, int64], "MinBy": group.MinBy[T, int64],
		"FirstBy": group.FirstBy[T, int64], "LastBy": group.LastBy[T, int64], "Pad": mat.Pad[T], "Flip": mat.Flip[T],
		"Roll": mat.Roll[T], "Triu": mat.Triu[T], "Tril": mat.Tril[T], "Eye": mat.Eye[T], "PadScalar": mat.PadScalar[T, float64],
		"Take": mat.Take[T, int64], "PutAlong": mat.PutAlong[T, int64], "SwapAxes": (*mat.Dense[T]).SwapAxes,
		"Pick": (*mat.Dense[T]).Pick, "Step": (*mat.Dense[T]).Step, "Diagonal": (*mat.Dense[T]).Diagonal, "ToMask": convert.ToMask[T],
		"FromMask": convert.FromMask[T], "Reshape": (*mat.Dense[T]).Reshape, "Transpose": (*mat.Dense[T]).Transpose,
		"Slice": (*mat.Dense[T]).Slice, "Squeeze": (*mat.Dense[T]).Squeeze, "Unsqueeze": (*mat.Dense[T]).Unsqueeze,
		"Cast": convert.Cast[T, float64], "CastExact": convert.CastExact[T, int32], "Cast back": convert.Cast[float64, T],
		"Map": mat.Map[int32, T], "Full": mat.Full[T, float64], "Zeros": mat.Zeros[T], "Arange": mat.Arange[T],
		"Where": func(dst *mat.Dense[T], a mat.Matrix[T], m *mask.Dense, b mat.Matrix[T]) (*mat.Dense[T], error) {
			return mask.Where(dst, m, a, b)
		},
	}
}

func floatFunctions[T mat.Float]() functions {
	return anyFunctions[T]().and(functions{
		"Add": mat.Add[T], "Sub": mat.Sub[T], "MulElem": mat.MulElem[T], "Maximum": mat.Maximum[T], "Minimum": mat.Minimum[T],
		"Neg": mat.Neg[T], "Abs": mat.Abs[T], "Sum": mat.Sum[T], "Prod": mat.Prod[T], "Max": mat.Max[T], "Min": mat.Min[T],
		"MatMul": mat.MatMul[T], "DivElem": mat.DivElem[T], "Sqrt": mat.Sqrt[T], "Recip": mat.Recip[T], "Floor": mat.Floor[T],
		"Ceil": mat.Ceil[T], "Round": mat.Round[T], "Exp": mat.Exp[T], "Log": mat.Log[T], "Sin": mat.Sin[T], "Cos": mat.Cos[T],
		"Tan": mat.Tan[T], "Tanh": mat.Tanh[T], "Pow": mat.Pow[T], "Mean": mat.Mean[T], "LogSumExp": mat.LogSumExp[T],
		"NaNSum": mat.NaNSum[T], "NaNMean": mat.NaNMean[T], "NaNMax": mat.NaNMax[T], "NaNMin": mat.NaNMin[T],
		"AddScalar": mat.AddScalar[T, float64], "Scale": mat.Scale[T, float64], "Clamp": mat.Clamp[T, float64], "ReLU": nn.ReLU[T],
		"Sigmoid": nn.Sigmoid[T], "SiLU": nn.SiLU[T], "GELU": nn.GELU[T], "GELUTanh": nn.GELUTanh[T], "Softmax": nn.Softmax[T],
		"LogSoftmax": nn.LogSoftmax[T], "RMSNorm": nn.RMSNorm[T], "LayerNorm": nn.LayerNorm[T], "Dropout": nn.Dropout[T],
		"Conv1D": nn.Conv1D[T], "IsNaN": mask.IsNaN[T], "IsInf": mask.IsInf[T], "IsFinite": mask.IsFinite[T],
		"Quantile": order.Quantile[T], "NaNQuantile": order.NaNQuantile[T], "Median": order.Median[T],
		"NaNMedian": order.NaNMedian[T], "MeanBy": group.MeanBy[T, int64], "VarBy": group.VarBy[T, int64],
		"StdBy": group.StdBy[T, int64], "MedianBy": group.MedianBy[T, int64], "QuantileBy": group.QuantileBy[T, int64],
		"Trunc": mat.Trunc[T], "Sign": mat.Sign[T], "NaNMaximum": mat.NaNMaximum[T], "NaNMinimum": mat.NaNMinimum[T],
		"Log1p": mat.Log1p[T], "Log2": mat.Log2[T], "Log10": mat.Log10[T], "Expm1": mat.Expm1[T], "Sinh": mat.Sinh[T],
		"Cosh": mat.Cosh[T], "Erf": mat.Erf[T], "Asin": mat.Asin[T], "Acos": mat.Acos[T], "Atan": mat.Atan[T], "Atan2": mat.Atan2[T],
		"Var": mat.Var[T], "Std": mat.Std[T], "PopVar": mat.PopVar[T], "PopStd": mat.PopStd[T], "NaNVar": mat.NaNVar[T],
		"NaNStd": mat.NaNStd[T], "NaNPopVar": mat.NaNPopVar[T], "NaNPopStd": mat.NaNPopStd[T], "Linspace": mat.Linspace[T],
		"DivScalar": mat.DivScalar[T, float64], "PowScalar": mat.PowScalar[T, float64], "FillNaN": mat.FillNaN[T, float64],
		"Uniform": random.Uniform[T], "Normal": random.Normal[T], "LogCumSumExp": scan.LogCumSumExp[T], "CumMean": scan.CumMean[T],
		"CumVar": scan.CumVar[T], "CumStd": scan.CumStd[T], "EWMean": scan.EWMean[T], "EWVar": scan.EWVar[T], "EWStd": scan.EWStd[T],
		"Recur": scan.Recur[T], "Interpolate": scan.Interpolate[T], "PctChange": scan.PctChange[T],
		"RollingMean": scan.RollingMean[T], "RollingVar": scan.RollingVar[T], "RollingStd": scan.RollingStd[T],
		"RollingCov": scan.RollingCov[T], "RollingCorr": scan.RollingCorr[T], "RollingMedian": scan.RollingMedian[T],
		"RollingQuantile": scan.RollingQuantile[T],
	})
}

func intFunctions[T mat.Int]() functions {
	return anyFunctions[T]().and(functions{
		"BinCount": group.BinCount[int64], "Integers": random.Integers[T], "Add": intmat.Add[T], "Sub": intmat.Sub[T],
		"MulElem": intmat.MulElem[T], "Maximum": intmat.Maximum[T], "Minimum": intmat.Minimum[T], "Neg": intmat.Neg[T],
		"Abs": intmat.Abs[T], "Sum": intmat.Sum[T], "Prod": intmat.Prod[T], "Max": intmat.Max[T], "Min": intmat.Min[T],
		"MatMul": intmat.MatMul[T], "FloorDiv": intmat.FloorDiv[T], "Remainder": intmat.Remainder[T], "BitAnd": intmat.BitAnd[T],
		"BitOr": intmat.BitOr[T], "BitXor": intmat.BitXor[T], "BitNot": intmat.BitNot[T], "ShiftLeft": intmat.ShiftLeft[T],
		"ShiftRight": intmat.ShiftRight[T], "AddScalar": intmat.AddScalar[T, float64], "Scale": intmat.Scale[T, float64],
		"Clamp": intmat.Clamp[T, float64],
	})
}

var maskFunctions = functions{
	"Not": mask.Not, "And": mask.And, "Or": mask.Or, "Xor": mask.Xor, "AndNot": mask.AndNot, "Count": mask.Count, "Any": mask.Any,
	"All": mask.All, "Nonzero": mask.Nonzero, "Transpose": mask.Transpose, "Slice": mask.Slice, "CumCount": scan.CumCount,
	"CumAny": scan.CumAny, "CumAll": scan.CumAll, "LagMask": scan.LagMask, "RollingCount": scan.RollingCount,
	"Reshape": (*mask.Dense).Reshape, "Squeeze": (*mask.Dense).Squeeze, "Unsqueeze": (*mask.Dense).Unsqueeze, "Join": mask.Join,
	"CountBy": group.CountBy[int64], "ZerosMask": mask.Zeros, "OnesMask": mask.Ones,
}

// exprFunctions has the operations that are not methods in package expr.
func exprFunctions[T mat.Element]() functions {
	return functions{
		"Concat": expr.Concat[T], "Stack": expr.Stack[T], "OneHot": expr.OneHot[T], "FromMask": expr.FromMask[T],
		"Zeros": expr.Zeros[T], "Arange": expr.Arange[T], "Full": expr.Full[T, float64], "Eye": expr.Eye[T],
		"Map": expr.Map[int32, T], "Cast": expr.Cast[T, float64], "CastExact": expr.CastExact[T, int32],
		"Cast back": expr.Cast[float64, T],
	}
}

func exprFloatFunctions[T mat.Float]() functions {
	return exprFunctions[T]().and(functions{"Linspace": expr.Linspace[T], "Uniform": expr.Uniform[T], "Normal": expr.Normal[T]})
}

func exprIntFunctions[T mat.Int]() functions {
	return exprFunctions[T]().and(functions{"Integers": expr.Integers[T]})
}

var exprMaskFunctions = functions{"Join": expr.Join, "ZerosMask": expr.ZerosMask, "OnesMask": expr.OnesMask}

func (f functions) and(more functions) functions {
	maps.Copy(f, more)
	return f
}
