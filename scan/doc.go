// Package scan holds cumulative operations along any axis of an array. Package
// [mat] describes the calling convention.
//
// A scan, such as [CumSum] or [CumMax], carries a running value along each lane
// of the axis and writes it at every step. Options change the direction
// ([Reverse]), leave elements out ([Exclusive], [SkipNaN], [Skip]), cut a lane
// into segments ([Restart]), give it a starting value ([From]) or take a series
// in pieces ([Resume]).
//
// The same options serve rolling windows ([RollingSum] and its kin), running and
// weighted moments ([CumMean], [EWMean]), recurrences ([Recur]), lags ([Lag],
// [Diff]) and gaps ([FillForward], [Interpolate]).
//
// Axis 0 runs down the columns of a matrix and axis 1 along its rows. A gonum
// VecDense is a column, so its axis is 0; along axis 1 each element is a lane of
// its own. A mask of rank 1 given to Skip or Restart lies along the scan's axis.
//
// # Definition
//
// A running sum, product, extreme or count gives the bits of this loop on every
// layout, processor and number of threads, a NaN's payload aside:
//
//	state = the From value, at index -1, or else empty
//	for i in the order of travel:
//		if Restart marks i: state = empty
//		if Exclusive:       out[i] = state
//		if i is present:    state = combine(state, x[i], i)
//		else if a sum:      state = state + 0
//		if not Exclusive:   out[i] = state
//
// The two exceptions are [LogCumSumExp] and the option [Reassociate].
//
// The result has the input's shape. A float sum or product runs in float64
// whatever the element type, and is rounded once for each output. Integers
// wrap.
//
// An empty state shows as the operation's identity, with index -1: 0, 1, -Inf
// or the lowest integer for a maximum, +Inf or the highest for a minimum, and
// -Inf for LogCumSumExp. Under [SkipNaN] an empty float maximum or minimum is NaN.
package scan
