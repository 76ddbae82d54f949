// Package expr has the module's operations as methods, so that an analysis is
// written once and then runs in one pass on the CPU, on a stream or on a GPU:
//
//	func drawdown(prices expr.Array[float64]) expr.Array[float64] {
//		return prices.DivElem(prices.CumMax(0)).AddScalar(-1).Min(0)
//	}
//
//	worst, err := drawdown(expr.Of(prices)).Eval(ctx)
//
// An [Array] or a [Mask] only describes a result. An [Evaluator] computes any
// number of them together: [CPU], a [Stream], or a gpu.Device.
//
// # Operations
//
// Every operation and view of the module is here under its own name, as a method
// of its first array, without dst and the error. It is a function where it has no
// first array, or needs a new type parameter. The original's comment says what it does.
//
// Indices are int64, and scalars float64. Against integers a finite scalar of 2^53
// or more may have been rounded already, and is [mat.ErrRange]; [Scalar] is exact.
// A float operation on integers, or the reverse, is [mat.ErrArgument].
//
// The scans take the options of package scan, but for Resume, whose place a
// Stream takes. [Skip], [Restart], [From] and [Times] take expressions.
//
// # Errors
//
// Shapes and arguments are checked as a chain is built, by the rules of the
// functions. The first error passes down the chain, with the operation's name and
// the file and line that called it, and Eval returns it before it writes anything.
//
// # Results
//
// Each step rounds as its function does, so the bits are the same. What adds floats
// in an order that follows the shape agrees within its bounds: reductions, softmaxes,
// norms, products of matrices and LogCumSumExp. Nothing depends on the number of
// threads. A step that several others use runs once, and
// one that no output needs not at all.
//
// # Memory
//
// The CPU takes a block that fits in cache through the whole chain, and scans,
// windows and reductions carry their state to the next. Only what cannot work so is
// kept whole, such as a mean that is then subtracted from every row; [Explain] says what.
package expr
