// Package convert moves arrays to and from gonum and slices, and between element types.
//
// Operations read gonum matrices as they are, so an input needs no conversion.
// Use [View] to write a result into a gonum matrix, and [ToGonum] to hand one
// to gonum's own operations.
//
// [Cast] goes between any two element types, and gives the same result on every
// processor; [CastExact] refuses to change a value. Given a nil dst, name the
// result's type:
//
//	counts, err := convert.Cast[int64](nil, a)
//
// Package [mat] describes the calling convention.
package convert
