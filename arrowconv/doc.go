// Package arrowconv moves arrays and tables to and from Apache Arrow, and reads and
// writes Parquet files. It is a module of its own, so that only its users depend on Arrow.
//
// # Who keeps memory alive
//
// [FromArray] shares an Arrow array's values and does not retain it. Release the
// Arrow array only after the last use of the values, or clone them, and never write
// to them. [ToArray] shares the other way: the garbage collector keeps the values for
// as long as the Arrow array needs them, and they must not change meanwhile.
//
// Masks and tables are always copies. Release every Arrow array and record that a
// function returns.
//
// Errors wrap the sentinels of package mat.
package arrowconv
