// Package mask holds boolean arrays, stored one bit an element, and the
// operations that make them from numbers and apply them to numbers.
//
// Comparisons are IEEE 754's: with a NaN only NotEqual holds, and -0 equals
// +0. Masks broadcast as other arrays do. Package [mat] describes the calling
// convention.
package mask
