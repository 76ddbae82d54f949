// Package intmat holds arithmetic on int32 and int64 arrays.
//
// Results wrap in the element type, as Go's integers do. The arrays are those
// of package [mat], which describes the calling convention, and whose shape
// and index operations serve them too, as do packages mask, scan and convert.
package intmat
