package cuda

import (
	"fmt"
	"math"
)

// A Kernel names a function in a module.
type Kernel struct{ Module, Name string }

// Launch queues k on grid blocks of block threads. The kernel takes one struct
// of 8-byte fields, given as words. The first launch from a module loads the
// text that ptx returns for its name.
func (c *Context) Launch(k Kernel, ptx func(module string) string, grid, block int, words []uint64) error {
	function, err := c.function(k, ptx)
	switch {
	case err != nil:
	case min(grid, block, len(words)) < 1 || max(grid, block) > math.MaxInt32:
		err = fmt.Errorf("cannot launch %d blocks of %d threads with %d parameter words", grid, block, len(words))
	default:
		err = c.do("cuLaunchKernel", func() status { return api.launchKernel(function, grid, block, words, c.stream) })
	}
	if err != nil {
		return fmt.Errorf("kernel %s of %s: %w", k.Name, k.Module, err)
	}
	return nil
}

func (c *Context) function(k Kernel, ptx func(module string) string) (handle, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if function, found := c.functions[k]; found {
		return function, nil
	}
	module, err := keep(c, "cuModuleLoadData", c.modules, k.Module, func() (handle, status) {
		return api.moduleLoadData(ptx(k.Module))
	})
	if err != nil {
		return nil, err
	}
	return keep(c, "cuModuleGetFunction", c.functions, k, func() (handle, status) {
		return api.moduleGetFunction(module, k.Name)
	})
}

// keep returns kept[key], and asks the driver for it if it is missing.
func keep[K comparable](c *Context, name string, kept map[K]handle, key K, get func() (handle, status)) (handle, error) {
	if h, found := kept[key]; found {
		return h, nil
	}
	err := c.do(name, func() status {
		h, s := get()
		if s == success {
			kept[key] = h
		}
		return s
	})
	return kept[key], err
}
