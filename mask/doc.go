// Package mask holds boolean arrays, stored one bit an element, and the
// operations that make them from numbers and apply them to numbers. An element
// that is true is called marked.
//
//   - Comparisons such as [Less], [LessScalar] and [IsNaN] make a mask, and
//     [FromFunc] makes one from any test.
//   - [And], [Or], [Xor], [AndNot] and [Not] combine masks.
//   - [Count], [Any] and [All] reduce one along axes, and the methods of the
//     same names reduce all of it.
//   - [Fill] and [Where] replace elements. [Select], [Compress] and [Nonzero]
//     extract them, and take no dst, since the marks decide the result's size.
//
// Comparisons are IEEE 754's: with a NaN only NotEqual holds, and -0 equals
// +0. Masks broadcast as other arrays do, so one of rank 1 has a mark for each
// column of a matrix. Package [mat] describes the calling convention.
package mask
