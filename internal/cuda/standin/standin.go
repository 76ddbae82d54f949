// Package standin builds a stand-in for the CUDA driver, for tests only. Behind
// the driver's C interface, the C++ in the driver folder interprets the PTX that
// it is given. It proves logic, not hardware or speed.
package standin

import "errors"

// Library is the name under which programs look for the driver.
const Library = "libcuda.so.1"

// ErrCannotBuild means that this machine lacks what the build needs, and not
// that the sources are at fault.
var ErrCannotBuild = errors.New("the stand-in driver cannot be built here")
