// Package convert moves arrays to and from gonum, and between element types.
//
// Operations read gonum matrices as they are, so an input needs no conversion.
// Use [View] to write a result into a gonum matrix, and [ToGonum] to hand one
// to gonum's own operations. Package [mat] describes the calling convention.
package convert
