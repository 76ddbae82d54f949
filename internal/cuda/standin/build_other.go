//go:build !(linux && amd64)

package standin

import "fmt"

// Build returns ErrCannotBuild, since the stand-in is written for one platform.
func Build() (string, error) {
	return "", fmt.Errorf("%w: it runs only on linux/amd64", ErrCannotBuild)
}
