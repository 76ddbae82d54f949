package exprtest

import (
	"slices"
	"strings"
)

// An accuracy says when an evaluator may differ from the plain call, within rounding.
type accuracy int

const (
	exact       accuracy = iota
	adds                 // exact for tame elements
	exactOnHost          // but not on a device
	rounds
)

// An operation says how the arguments of a call are drawn, in the order of package expr; see drawing.argument.
type operation struct {
	name      string
	arguments []string
	accuracy
}

var operations = slices.Concat(
	family(exact, "x", "Neg Abs Trunc Sign Diagonal Sqrt Recip Floor Ceil Round BitNot ReLU Copy IsNaN IsInf IsFinite ToMask Not Nonzero"),
	family(exactOnHost, "x", "Exp Log Sin Cos Tan Tanh Sigmoid SiLU GELU GELUTanh Log1p Log2 Log10 Expm1 Sinh Cosh Erf Asin Acos Atan"),
	family(exact, "x y", "Add Sub MulElem DivElem Maximum Minimum FloorDiv Remainder BitAnd BitOr BitXor ShiftLeft ShiftRight"),
	family(exact, "x y", "Equal NotEqual Less LessEqual Greater GreaterEqual And Or Xor AndNot"),
	family(exactOnHost, "x y", "Pow Atan2"),
	family(exactOnHost, "x scalar", "PowScalar"),
	family(exact, "x y", "NaNMaximum NaNMinimum"),
	family(exact, "x scalar", "DivScalar FillNaN"),
	family(exact, "x function", "Map"),
	family(exact, "x scalar", "AddScalar Scale EqualScalar NotEqualScalar LessScalar LessEqualScalar GreaterScalar GreaterEqualScalar"),
	family(exact, "x scalar scalar", "Clamp"),
	family(exact, "x predicate", "FromFunc"),
	family(exact, "x mask y", "Where"),
	family(exact, "x mask scalar", "Fill"),
	family(exact, "x mask", "Select"),
	family(exact, "x marklist axis", "Compress"),

	family(exact, "x axes", "Max Min NaNMax NaNMin Count Any All Squeeze Flip"),
	family(adds, "x axes", "Sum NaNSum"),
	family(rounds, "x axes", "Mean NaNMean Prod LogSumExp Var Std PopVar PopStd NaNVar NaNStd NaNPopVar NaNPopStd"),
	family(exact, "x axis", "ArgMax ArgMin NaNArgMax NaNArgMin Unsqueeze"),

	family(exact, "x axis options", "CumMax CumMin CumMaxIndex CumMinIndex CumCount CumAny CumAll FillForward"),
	family(adds, "x axis options", "CumSum"),
	family(exactOnHost, "x axis options", "CumProd CumMean CumVar CumStd Interpolate"),
	family(rounds, "x axis options", "LogCumSumExp"),
	family(exactOnHost, "x axis fraction options", "EWMean EWVar EWStd"),
	family(exactOnHost, "decay x axis options", "Recur"),
	family(exact, "x axis lag options", "Lag Diff PctChange LagMask"),
	family(exact, "x axis count options", "RollingMax RollingMin RollingCount"),
	family(exactOnHost, "x axis count options", "RollingSum RollingMean RollingVar RollingStd RollingMedian"),
	family(exactOnHost, "x axis count fraction options", "RollingQuantile"),
	family(exactOnHost, "x y axis count options", "RollingCov RollingCorr"),

	family(rounds, "x axis", "Softmax LogSoftmax"),
	family(rounds, "x weight fraction", "RMSNorm"),
	family(rounds, "x weight weight fraction", "LayerNorm"),
	family(exact, "x fraction seed", "Dropout"),
	family(rounds, "x taps bias conv", "Conv1D"),
	family(rounds, "x factor", "MatMul"),

	family(exact, "x axis indexlist", "IndexSelect Take"),
	family(exact, "x axis indices single", "PutAlong"),
	family(exact, "x axis start count choice", "Pad PadScalar"),
	family(exact, "x axis lag", "Roll Step"),
	family(exact, "x axis start", "Pick"),
	family(exact, "x axis choice", "SwapAxes"),
	family(exact, "x lag", "Triu Tril"),
	family(exact, "x axis indices", "TakeAlong"),
	family(exact, "classes count", "OneHot"),
	family(exact, "axis parts", "Concat Stack Join"),
	family(exact, "x slab axis start", "SliceAssign"),
	family(exact, "x reshaped", "Reshape"),
	family(exact, "x order", "Transpose"),
	family(exact, "x axis start end", "Slice"),

	family(exact, "x axis choice", "Sort ArgSort RankData"),
	family(exact, "x axis start", "TopK BottomK"),
	family(exactOnHost, "x axis fractions", "Quantile NaNQuantile"),
	family(exactOnHost, "x axis", "Median NaNMedian"),
	family(exact, "sorted x choice", "SearchSorted"),
	family(exact, "x", "Unique"),
	family(exact, "x axis", "Starts Ends"),
	family(exact, "x axis keys count skips", "MaxBy MinBy FirstBy LastBy"),
	family(adds, "x axis keys count skips", "SumBy"),
	family(rounds, "x axis keys count skips", "MeanBy VarBy StdBy"),
	family(exactOnHost, "x axis keys count skips", "MedianBy"),
	family(exactOnHost, "x axis keys count fraction skips", "QuantileBy"),
	family(exact, "x axis keys count", "CountBy"),
	family(exact, "classes count", "BinCount"),
	family(exact, "x edges", "Histogram"),

	family(exact, "source shape", "Uniform"),
	family(exactOnHost, "source shape", "Normal"),
	family(exact, "source lag count shape", "Integers"),
	family(exact, "float64", "Cast"),
	family(exact, "int32", "CastExact"),
	[]operation{{"Cast back", []string{"x"}, exact}},
	family(exact, "mask", "FromMask"),
	family(exact, "scalar shape", "Full"),
	family(exact, "shape", "Zeros ZerosMask OnesMask"),
	family(exact, "count", "Arange Eye"),
	family(exact, "scalar scalar count", "Linspace"),
)

func family(a accuracy, arguments, names string) (members []operation) {
	for name := range strings.FieldsSeq(names) {
		members = append(members, operation{name, strings.Fields(arguments), a})
	}
	return members
}

// Names returns the operations that graphs are made of.
func Names() (names []string) {
	for _, o := range operations {
		names = append(names, o.name)
	}
	return names
}
