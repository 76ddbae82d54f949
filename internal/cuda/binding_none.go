//go:build !cuda && !((linux || windows) && (amd64 || arm64))

package cuda

import (
	"fmt"
	"runtime"
)

func load() (driver, error) {
	return nil, fmt.Errorf("there is no CUDA driver for %s/%s", runtime.GOOS, runtime.GOARCH)
}
