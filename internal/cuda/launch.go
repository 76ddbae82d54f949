package cuda

import (
	"cmp"
	"fmt"
	"math"
	"sync"
)

// A Module is PTX with one kernel. It is comparable, and equal ones share what the driver compiles.
type Module interface {
	Entry() string // the kernel's name
	PTX() string
}

// Launch queues m's kernel on grid blocks of block threads. The kernel takes one
// struct of 8-byte fields, given as words. The first launch on a card compiles m.
func (c *Context) Launch(m Module, grid, block int, words []uint64) error {
	function, err := c.modules.function(c, m)
	switch {
	case err != nil:
	case min(grid, block, len(words)) < 1 || max(grid, block) > math.MaxInt32:
		err = fmt.Errorf("cannot launch %d blocks of %d threads with %d parameter words", grid, block, len(words))
	default:
		err = c.do("cuLaunchKernel", func() status { return api.launchKernel(function, grid, block, words, c.stream) })
	}
	if err != nil {
		return fmt.Errorf("kernel %s: %w", m.Entry(), err)
	}
	return nil
}

// A moduleCache has the modules on a card, for all its Contexts.
type moduleCache struct {
	users  int      // guarded by caches
	loaded sync.Map // from Module to *loadedModule
}

// A loadedModule has a lock of its own, so that compiling it delays only those who need it.
type loadedModule struct {
	mu               sync.Mutex
	module, function handle
}

var caches = struct {
	sync.Mutex
	byDevice map[int]*moduleCache
}{byDevice: map[int]*moduleCache{}}

func retainModules(device int) *moduleCache {
	caches.Lock()
	defer caches.Unlock()
	cache := cmp.Or(caches.byDevice[device], new(moduleCache))
	caches.byDevice[device] = cache
	cache.users++
	return cache
}

// release unloads the modules if c is the last to use them.
func (cache *moduleCache) release(c *Context) (err error) {
	caches.Lock()
	cache.users--
	isLast := cache.users == 0
	if isLast {
		delete(caches.byDevice, c.device)
	}
	caches.Unlock()
	if !isLast {
		return nil
	}
	for _, entry := range cache.loaded.Range {
		if module := entry.(*loadedModule).module; module != nil {
			err = cmp.Or(err, c.do("cuModuleUnload", func() status { return api.moduleUnload(module) }))
		}
	}
	return err
}

func (cache *moduleCache) function(c *Context, m Module) (function handle, err error) {
	entry, found := cache.loaded.Load(m)
	if !found {
		entry, _ = cache.loaded.LoadOrStore(m, new(loadedModule))
	}
	l := entry.(*loadedModule)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.module == nil {
		l.module, err = c.get("cuModuleLoadData", func() (handle, status) { return api.moduleLoadData(m.PTX()) })
	}
	if l.function == nil && err == nil {
		l.function, err = c.get("cuModuleGetFunction", func() (handle, status) { return api.moduleGetFunction(l.module, m.Entry()) })
	}
	return l.function, err
}
