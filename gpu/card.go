package gpu

import (
	"runtime"
	"sync"

	"github.com/cumulus/cumulus/internal/cuda"
)

// A card is the memory that the handles on one device compete for.
type card struct {
	// full is held for writing by whoever makes room, so that nobody else takes
	// that room first, and for reading around the driver's allocations and frees.
	// Launches, and requests that a pool can serve, never need it.
	full  sync.RWMutex
	pools sync.Map // its keys are the open pools
}

var cards sync.Map // by ordinal

func cardAt(ordinal int) *card {
	c, _ := cards.LoadOrStore(ordinal, new(card))
	return c.(*card)
}

// headroom is the share of a card, as a divisor, that idle blocks and garbage
// may not fill. Some drivers never refuse, and spill to the host's memory instead.
const headroom = 16

// allocate returns the address of new memory from the driver.
func (c *card) allocate(context *cuda.Context, bytes int) (address uint64, err error) {
	free, total, err := context.Memory()
	if err != nil {
		return 0, err
	}
	try := func() (err error) {
		address, err = context.Alloc(bytes)
		return err
	}
	if uint64(bytes)+total/headroom <= free {
		c.full.RLock()
		err = try()
		c.full.RUnlock()
		if !cuda.IsOutOfMemory(err) {
			return address, err
		}
	}
	err = c.makeRoomFor(try)
	return address, err
}

// makeRoomFor collects the garbage and empties the pools, and then calls try. It
// goes on for as long as that finds no memory and other goroutines have freed more.
func (c *card) makeRoomFor(try func() error) error {
	c.full.Lock()
	defer c.full.Unlock()
	runtime.GC()
	c.emptyPools()
	for {
		if err := try(); !cuda.IsOutOfMemory(err) || c.emptyPools() == 0 {
			return err
		}
	}
}

// emptyPools also does the work of cleanups, which run some time after a collection.
func (c *card) emptyPools() (freed int) {
	for key := range c.pools.Range {
		p := key.(*pool)
		p.endLeases(func(l *lease) bool { return l.owner.Value() == nil })
		n, _ := p.freeIdle() // a fault recurs in the next call
		freed += n
	}
	return freed
}
