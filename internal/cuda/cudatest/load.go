//go:build linux && amd64

package cudatest

import (
	"fmt"

	"github.com/ebitengine/purego"

	"github.com/cumulus/cumulus/internal/cuda/standin"
)

// loadDriver loads the system's driver, or else the stand-in. The loader then
// answers package cuda's request for the driver with the one it has by that name.
func loadDriver() error {
	library, err := purego.Dlopen(standin.Library, purego.RTLD_NOW)
	switch {
	case err != nil:
		library, err = loadStandin()
	case !starts(library):
		if err = purego.Dlclose(library); err == nil {
			library, err = loadStandin()
		}
	}
	if err != nil {
		return err
	}
	if _, err := purego.Dlsym(library, "standinGet"); err == nil {
		purego.RegisterLibFunc(&controls.get, library, "standinGet")
		purego.RegisterLibFunc(&controls.set, library, "standinSet")
		purego.RegisterLibFunc(&controls.busiest, library, "standinBusiest")
	}
	return nil
}

// starts reports whether the driver has a card.
func starts(library uintptr) bool {
	var cuInit func(flags uint32) uint32
	purego.RegisterLibFunc(&cuInit, library, "cuInit")
	return cuInit(0) == 0
}

func loadStandin() (uintptr, error) {
	path, err := standin.Build()
	if err != nil {
		return 0, err
	}
	library, err := purego.Dlopen(path, purego.RTLD_NOW)
	if err != nil {
		return 0, err
	}
	if named, _ := purego.Dlopen(standin.Library, purego.RTLD_NOW); named != library {
		return 0, fmt.Errorf("%w: a driver with no card will not unload", standin.ErrCannotBuild)
	}
	return library, nil
}
