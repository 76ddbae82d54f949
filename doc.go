// Package cumulus gives gonum users integer arrays, boolean masks, cumulative
// operations along any axis and a GPU, on their gonum matrices as they are.
//
// This package holds only documentation. The library is in:
//
//   - [github.com/cumulus/cumulus/mat]: the array type, shape and index
//     operations, float arithmetic, and the conventions that all packages follow
//   - [github.com/cumulus/cumulus/mat/nn]: activations, norms and convolution
//   - [github.com/cumulus/cumulus/intmat]: integer arithmetic
//   - [github.com/cumulus/cumulus/mask]: comparisons and boolean arrays
//   - [github.com/cumulus/cumulus/scan]: cumulative operations
//   - [github.com/cumulus/cumulus/random]: random arrays
//   - [github.com/cumulus/cumulus/convert]: to and from gonum, and casts
//   - [github.com/cumulus/cumulus/expr]: every operation as a method, run in
//     one pass, on a stream or on a GPU
//   - [github.com/cumulus/cumulus/gpu]: the same on a CUDA device
//
// An operation's name means one thing throughout the module. For those who know
// NumPy or PyTorch, docs/numpy.md in the repository translates the names.
package cumulus
