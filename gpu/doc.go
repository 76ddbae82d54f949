// Package gpu keeps arrays and masks on a CUDA device, and offers every
// operation of packages mat, nn, intmat, mask and scan on them, and the casts of
// convert, under the same names. Where mat and intmat share a name, one function
// serves every element type. What makes an array from host data has no twin:
// [Upload] is that.
//
// It needs a driver and a card of compute capability 7.0 or later at run time,
// and no toolkit or cgo to build. Without them [Open] returns [ErrUnavailable];
// nothing falls back to the CPU. On Linux a program that imports it needs the C
// library, unless it is built with the tag nogpu, under which Open always fails.
//
// # Calls
//
// An operation takes dst and its inputs as its host twin does, and applies the
// same rules to shapes, axes and overlap. All its operands come from one
// [Device] handle, else it returns [ErrDevice]. Any goroutine may call anything.
//
// [Device.Eval] runs an expression of package expr by these same operations.
//
// # Transfers and waiting
//
// Data moves only in Upload, Download, Item, To and Eval. An operation joins the
// device's stream and returns at once, unless its comment says that it reads a
// number back. A fault on the device may therefore surface in a later call.
//
// # Lifetimes
//
// Free is optional: [Device.Close] frees everything, and the garbage collector
// what is forgotten, a Device included. Use after Free or Close is [ErrFreed]. A
// view and its parent share storage, which lasts until both are freed. Freed
// storage goes to a pool, so a loop that frees its results soon asks the driver
// for nothing.
//
// # Results
//
// Integers, masks, comparisons, casts, max, min, indices, correctly rounded
// arithmetic and [Dropout] equal the CPU's bit for bit. Float sums, products,
// transcendental functions, softmaxes, norms and convolutions agree within
// rounding, and have the same bits on every run.
package gpu
