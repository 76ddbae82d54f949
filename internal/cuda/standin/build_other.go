//go:build !(linux && amd64)

package standin

import "fmt"

// Build returns ErrCannotBuild, since the stand-in switches stacks in amd64 assembly.
func Build() (string, error) {
	return "", fmt.Errorf("%w: it runs only on linux/amd64", ErrCannotBuild)
}
