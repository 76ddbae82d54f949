// Package npy reads and writes NumPy's .npy files.
//
// It reads versions 1 to 3 of the format, in either byte order and in C or
// Fortran order: bool, integers and floats of up to 64 bits, and datetime64 and
// timedelta64 as their int64 counts. Objects, strings, records and complex
// numbers are refused, and nothing is ever unpickled. An .npz file is a zip
// archive of .npy files, as the example shows.
//
// The stored type need not be the one asked for. A float may be rounded to a
// narrower float, as by convert.Cast; any other change of value is [mat.ErrRange].
//
// # Bad files
//
// A malformed file is [mat.ErrArgument], a short one [io.ErrUnexpectedEOF], and
// the error of a reader or a writer is passed on. A header of more than
// [MaxHeader] bytes is refused, and so is an array past package mat's limits.
// Memory is taken as the elements arrive, never on the word of a header.
package npy
