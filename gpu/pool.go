package gpu

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/cumulus/cumulus/internal/cuda"
)

// A block is one allocation from the driver.
type block struct {
	address uint64
	bytes   int
}

// A lease is a block in use. It is apart from its storage so that the pool can
// reclaim the block when that has become garbage.
type lease struct {
	block
	pool  *pool
	owner weak.Pointer[storage]
}

// A pool keeps blocks for reuse, since the driver's allocator is slow and
// waits for the device. A block may be reused while work on it is still
// queued, because the next user's work joins the same stream.
type pool struct {
	context *cuda.Context
	card    *card

	mu     sync.Mutex // never held during a driver call
	idle   []block    // by size
	leases map[*lease]struct{}
}

func newPool(context *cuda.Context, ordinal int) *pool {
	p := &pool{context: context, card: cardAt(ordinal), leases: map[*lease]struct{}{}}
	p.card.pools.Store(p, nil)
	return p
}

// slack is the share of a request, as a divisor, by which a reused block may
// exceed it. A quarter lets lengths that drift find a block, and wastes little.
const slack = 4

// take returns storage with one user.
func (p *pool) take(bytes int) (*storage, error) {
	s := unowned()
	if bytes == 0 {
		return s, nil
	}
	b, found := p.reuse(bytes)
	if !found {
		address, err := p.card.allocate(p.context, bytes)
		if err != nil {
			return nil, err
		}
		b = block{address, bytes}
	}
	s.lease = &lease{b, p, weak.Make(s)}
	s.cleanup = runtime.AddCleanup(s, (*lease).end, s.lease)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.leases[s.lease] = struct{}{}
	return s, nil
}

// reuse takes the smallest idle block that suits, if there is one.
func (p *pool) reuse(bytes int) (b block, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := p.position(bytes)
	if i == len(p.idle) || p.idle[i].bytes-bytes > bytes/slack {
		return block{}, false
	}
	b = p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return b, true
}

func (p *pool) position(bytes int) int {
	i, _ := slices.BinarySearchFunc(p.idle, bytes, func(b block, n int) int { return cmp.Compare(b.bytes, n) })
	return i
}

// end makes the block idle. A second end does nothing.
func (l *lease) end() {
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	l.pool.reclaim(l)
}

func (p *pool) reclaim(l *lease) {
	if _, open := p.leases[l]; open {
		delete(p.leases, l)
		p.idle = slices.Insert(p.idle, p.position(l.bytes), l.block)
	}
}

func (p *pool) endLeases(over func(*lease) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.leases {
		if over(l) {
			p.reclaim(l)
		}
	}
}

// freeIdle waits for the queued work, and gives the blocks that were idle back
// to the driver. The caller holds the card's lock.
func (p *pool) freeIdle() (freed int, err error) {
	p.mu.Lock()
	idle := p.idle
	p.idle = nil
	p.mu.Unlock()

	err = p.context.Sync()
	for _, b := range idle {
		err = cmp.Or(err, p.context.Free(b.address))
	}
	return len(idle), err
}

func (p *pool) trim() error {
	p.card.full.RLock()
	defer p.card.full.RUnlock()
	_, err := p.freeIdle()
	return err
}

// close gives every block back to the driver, and closes the context.
func (p *pool) close() error {
	p.card.full.RLock()
	defer p.card.full.RUnlock()
	p.card.pools.Delete(p)
	p.endLeases(func(*lease) bool { return true })
	_, err := p.freeIdle()
	return cmp.Or(err, p.context.Close())
}
