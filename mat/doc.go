// Package mat holds Cumulus's array type, [Dense], with its shape operations
// and float arithmetic. Programs that use gonum's mat import it as xmat.
//
// The conventions here hold throughout the module.
//
// # Arrays
//
// A [Dense] has any rank and one of six element types. [New] and [Vector] share
// a slice; [FromRows], [Zeros], [Full] and [Arange] allocate. [Dense.Slice],
// [Dense.Transpose], [Dense.Squeeze] and [Dense.Unsqueeze] return views, through
// which a write reaches the original, and so does [Dense.Reshape] where it can.
//
// Shape and index operations take every element type. Arithmetic here is for
// floats, and package intmat has it for integers. The inputs of an operation
// have one type, since nothing is promoted; convert.Cast changes it.
//
// # Calls
//
// An operation has the form Op(dst, inputs...) (result, error). A nil dst
// allocates the result. Any other dst must have exactly the result's shape; it
// is filled and returned, and the call then allocates only small scratch. It
// may be a strided view, and it may be an input or overlap one in any way: the
// result is as if the inputs had been copied first.
//
//	sum, err := mat.Add(nil, a, b) // a new array
//	_, err = mat.Exp(sum, sum)     // in place
//
// # Inputs
//
// An input is a [Matrix]: a *Dense of any rank, or any gonum matrix. Gonum's
// Dense and VecDense and their transposes are read where they lie. Its
// symmetric, triangular, banded and diagonal types are expanded a tile at a
// time. Other types are copied through At.
//
// A *Dense[float64] is a gonum Matrix too, but gonum reads it through At and
// cannot see what it overlaps. For gonum's Mul and the like, use
// convert.ToGonum, which shares the storage.
//
// # Axes
//
// Axis 0 of a matrix runs down the columns and axis 1 along the rows, so
// a gonum VecDense, which is a column, is scanned or reduced along axis 0. A
// negative axis counts from the end. A reduction keeps its axes, with length
// 1, so that its result broadcasts back; [Dense.Squeeze] drops them. Given no
// axes, it takes all. Scans and reductions see rank 0 as one lane.
//
// Indices are never negative, and slice bounds are never clamped.
//
// # Broadcasting
//
// Shapes broadcast as in NumPy: they line up at the last axis, and length 1
// stretches. A gonum value has the two axes that its Dims reports, so a
// VecDense is a column, while rank 1 lines up with a row. To guard that seam,
// rank 1 against a column is [ErrShape] and not an outer product.
//
// Where an argument is a list, the shapes n, n×1 and 1×n all serve.
//
// # Scalars
//
// A scalar argument is rounded once to a float array's element type, except that
// [AddScalar] and [Scale] keep it in float32 for the half types. With an integer
// array, comparisons are exact, and a bound of Clamp may lie past the type's range.
// For any other use the scalar must be whole and in range.
//
// # Errors
//
// An error names the operation and the values at fault, and wraps one of the
// sentinels of this package. After one the results are nil and dst is
// untouched. Only At and Set out of range panic, as gonum's do, and [Must], which
// chains calls whose arguments are known to be good.
//
// An array has at most 32 axes and 2^40 bytes. On Linux, a result larger than
// the machine's memory and swap is [ErrTooLarge] too. Short of that, running out
// of memory is fatal, as anywhere in Go.
//
// # Goroutines
//
// Large operations use up to GOMAXPROCS goroutines, which end with the call.
// Results do not depend on their number. Any number of goroutines may read an
// array at once.
package mat
