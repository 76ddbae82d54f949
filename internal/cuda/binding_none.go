//go:build nogpu || (cuda && !cgo) || (!cuda && !((linux || windows) && (amd64 || arm64)))

package cuda

import (
	"fmt"
	"runtime"
)

func load() (driver, error) {
	return nil, fmt.Errorf("this build for %s/%s has no CUDA binding: that takes linux or windows on amd64 or arm64, "+
		"no tag nogpu, and cgo under the tag cuda",
		runtime.GOOS, runtime.GOARCH)
}
