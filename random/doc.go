// Package random fills arrays with random numbers. A seed gives the same draws on
// every thread count, on the GPU and in every later release. They are not fit for
// cryptography.
//
// The functions follow the conventions of package
// [github.com/cumulus/cumulus/mat]. With a dst the shape may be left out; with
// neither, the result has rank 0. A nil [Source] is [mat.ErrArgument].
//
// # The stream
//
// The generator is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), which makes
// a block of four 32-bit words from a key and a counter, so that blocks can be made
// in any order. The key is the seed, low word first. The counter of block b is its
// low word, its high word, 0 and 1.
//
// A Source is a seed and a position p, first 0. Element k of a result, in row-major
// order, is made from one draw: the 64 bits of words 2(k%2) (low) and 2(k%2)+1 of
// block p + k/2. A call for n elements moves p on by n/2, rounded up, unless it fails.
package random
