package gpu

import "github.com/cumulus/cumulus/mat"

// twinLists has the function that runs each operation of package expr, for each element type.
func twinLists() []map[string]any {
	return []map[string]any{
		numberTwins[float64](), numberTwins[float32](), numberTwins[mat.Float16](), numberTwins[mat.BFloat16](), numberTwins[int32](), numberTwins[int64](),
		floatTwins[float64](), floatTwins[float32](), floatTwins[mat.Float16](), floatTwins[mat.BFloat16](),
		intTwins[int32](), intTwins[int64](), maskTwins(),
	}
}

// A word after a name only tells apart the forms of one operation.
func numberTwins[T mat.Element]() map[string]any {
	return map[string]any{
		"Add": Add[T], "Sub": Sub[T], "MulElem": MulElem[T], "Maximum": Maximum[T], "Minimum": Minimum[T], "Neg": Neg[T],
		"Abs": Abs[T], "MatMul": MatMul[T], "Sum": Sum[T], "Prod": Prod[T], "Max": Max[T], "Min": Min[T], "ArgMax": ArgMax[T],
		"ArgMin": ArgMin[T], "NaNArgMax": NaNArgMax[T], "NaNArgMin": NaNArgMin[T], "Concat": Concat[T], "Stack": Stack[T],
		"SliceAssign": SliceAssign[T], "Equal": Equal[T], "NotEqual": NotEqual[T], "Less": Less[T], "LessEqual": LessEqual[T],
		"Greater": Greater[T], "GreaterEqual": GreaterEqual[T], "Where": Where[T], "Select": Select[T], "Compress": Compress[T],
		"ToMask": ToMask[T], "FromMask": FromMask[T], "Arange": Arange[T], "CumSum": CumSum[T], "CumProd": CumProd[T],
		"CumMax": CumMax[T], "CumMin": CumMin[T], "CumMaxIndex": CumMaxIndex[T], "CumMinIndex": CumMinIndex[T],
		"FillForward": FillForward[T], "Lag": Lag[T], "Diff": Diff[T], "RollingSum": RollingSum[T], "RollingMax": RollingMax[T],
		"RollingMin": RollingMin[T], "AddScalar": AddScalar[T, float64], "Scale": Scale[T, float64], "Clamp": Clamp[T, float64],
		"Fill": Fill[T, float64], "Full": Full[T, float64], "EqualScalar": EqualScalar[T, float64],
		"NotEqualScalar": NotEqualScalar[T, float64], "LessScalar": LessScalar[T, float64],
		"LessEqualScalar": LessEqualScalar[T, float64], "GreaterScalar": GreaterScalar[T, float64],
		"GreaterEqualScalar": GreaterEqualScalar[T, float64], "IndexSelect": IndexSelect[T, int64], "TakeAlong": TakeAlong[T, int64],
		"OneHot": OneHot[T, int64], "Pad": Pad[T], "Flip": Flip[T], "Roll": Roll[T], "Triu": Triu[T], "Tril": Tril[T], "Eye": Eye[T],
		"PadScalar": PadScalar[T, float64], "Take": Take[T, int64], "PutAlong": PutAlong[T, int64], "SwapAxes": (*Dense[T]).SwapAxes,
		"Pick": (*Dense[T]).Pick, "Step": (*Dense[T]).Step, "Diagonal": (*Dense[T]).Diagonal, "Sort": Sort[T], "ArgSort": ArgSort[T],
		"RankData": RankData[T], "TopK": TopK[T], "BottomK": BottomK[T], "SearchSorted": SearchSorted[T], "Unique": Unique[T],
		"Histogram": Histogram[T], "Starts": Starts[T], "Ends": Ends[T], "SumBy": SumBy[T, int64], "MaxBy": MaxBy[T, int64],
		"MinBy": MinBy[T, int64], "FirstBy": FirstBy[T, int64], "LastBy": LastBy[T, int64], "Full exactly": Full[T, int64],

		"Reshape": (*Dense[T]).Reshape, "Transpose": (*Dense[T]).Transpose, "Slice": (*Dense[T]).Slice,
		"Squeeze": (*Dense[T]).Squeeze, "Unsqueeze": (*Dense[T]).Unsqueeze,

		"Cast float64": Cast[T, float64], "CastExact float64": CastExact[T, float64], "Cast float32": Cast[T, float32],
		"CastExact float32": CastExact[T, float32], "Cast float16": Cast[T, mat.Float16],
		"CastExact float16": CastExact[T, mat.Float16], "Cast bfloat16": Cast[T, mat.BFloat16],
		"CastExact bfloat16": CastExact[T, mat.BFloat16], "Cast int32": Cast[T, int32], "CastExact int32": CastExact[T, int32],
		"Cast int64": Cast[T, int64], "CastExact int64": CastExact[T, int64],
	}
}

func floatTwins[T mat.Float]() map[string]any {
	return map[string]any{
		"Trunc": Trunc[T], "Sign": Sign[T], "NaNMaximum": NaNMaximum[T], "NaNMinimum": NaNMinimum[T], "Log1p": Log1p[T],
		"Log2": Log2[T], "Log10": Log10[T], "Expm1": Expm1[T], "Sinh": Sinh[T], "Cosh": Cosh[T], "Erf": Erf[T], "Asin": Asin[T],
		"Acos": Acos[T], "Atan": Atan[T], "Atan2": Atan2[T], "Var": Var[T], "Std": Std[T], "PopVar": PopVar[T], "PopStd": PopStd[T],
		"NaNVar": NaNVar[T], "NaNStd": NaNStd[T], "NaNPopVar": NaNPopVar[T], "NaNPopStd": NaNPopStd[T], "Linspace": Linspace[T],
		"DivScalar": DivScalar[T, float64], "PowScalar": PowScalar[T, float64], "FillNaN": FillNaN[T, float64],
		"Quantile": Quantile[T], "NaNQuantile": NaNQuantile[T], "Median": Median[T], "NaNMedian": NaNMedian[T],
		"MeanBy": MeanBy[T, int64], "VarBy": VarBy[T, int64], "StdBy": StdBy[T, int64], "MedianBy": MedianBy[T, int64],
		"QuantileBy": QuantileBy[T, int64], "Uniform": Uniform[T], "Normal": Normal[T], "DivElem": DivElem[T], "Sqrt": Sqrt[T],
		"Recip": Recip[T], "Floor": Floor[T], "Ceil": Ceil[T], "Round": Round[T], "Exp": Exp[T], "Log": Log[T], "Sin": Sin[T],
		"Cos": Cos[T], "Tan": Tan[T], "Tanh": Tanh[T], "Pow": Pow[T], "Mean": Mean[T], "LogSumExp": LogSumExp[T], "NaNSum": NaNSum[T],
		"NaNMean": NaNMean[T], "NaNMax": NaNMax[T], "NaNMin": NaNMin[T], "IsNaN": IsNaN[T], "IsInf": IsInf[T],
		"IsFinite": IsFinite[T], "ReLU": ReLU[T], "Sigmoid": Sigmoid[T], "SiLU": SiLU[T], "GELU": GELU[T], "GELUTanh": GELUTanh[T],
		"Softmax": Softmax[T], "LogSoftmax": LogSoftmax[T], "RMSNorm": RMSNorm[T], "LayerNorm": LayerNorm[T], "Dropout": Dropout[T],
		"Conv1D": Conv1D[T], "LogCumSumExp": LogCumSumExp[T], "CumMean": CumMean[T], "CumVar": CumVar[T], "CumStd": CumStd[T],
		"EWMean": EWMean[T], "EWVar": EWVar[T], "EWStd": EWStd[T], "Recur": Recur[T], "Interpolate": Interpolate[T],
		"PctChange": PctChange[T], "RollingMean": RollingMean[T], "RollingVar": RollingVar[T], "RollingStd": RollingStd[T],
		"RollingCov": RollingCov[T], "RollingCorr": RollingCorr[T], "RollingMedian": RollingMedian[T],
		"RollingQuantile": RollingQuantile[T],
	}
}

func intTwins[T mat.Int]() map[string]any {
	return map[string]any{
		"BinCount": BinCount[T], "Integers": Integers[T], "FloorDiv": FloorDiv[T], "Remainder": Remainder[T], "BitAnd": BitAnd[T],
		"BitOr": BitOr[T], "BitXor": BitXor[T], "BitNot": BitNot[T], "ShiftLeft": ShiftLeft[T], "ShiftRight": ShiftRight[T],
	}
}

func maskTwins() map[string]any {
	return map[string]any{
		"Not": Not, "And": And, "Or": Or, "Xor": Xor, "AndNot": AndNot, "Count": Count, "Any": Any, "All": All, "Nonzero": Nonzero,
		"Transpose": Transpose, "Slice": Slice, "CumCount": CumCount, "CumAny": CumAny, "CumAll": CumAll, "LagMask": LagMask,
		"RollingCount": RollingCount, "CountBy": CountBy[int64], "Join": Join, "Reshape": (*Mask).Reshape, "Squeeze": (*Mask).Squeeze,
		"Unsqueeze": (*Mask).Unsqueeze,
	}
}
