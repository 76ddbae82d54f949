package gpu

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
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

// A storage is the memory that arrays and calls share, with a count of them.
// An array that is forgotten never lowers the count; the cleanup sees to that.
type storage struct {
	users   atomic.Int64
	lease   *lease // nil if the memory is borrowed or empty
	cleanup runtime.Cleanup
}

// unowned returns storage, with one user, that has nothing to give back.
func unowned() *storage {
	s := new(storage)
	s.users.Store(1)
	return s
}

func (s *storage) address() uint64 {
	if s == nil || s.lease == nil {
		return 0
	}
	return s.lease.address
}

// retain adds a user, unless the last one has gone.
func (s *storage) retain() bool {
	for s != nil {
		n := s.users.Load()
		if n == 0 {
			break
		}
		if s.users.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}

func (s *storage) release() {
	if s != nil && s.users.Add(-1) == 0 && s.lease != nil {
		s.cleanup.Stop()
		s.lease.end()
	}
}

// A pool keeps blocks for reuse, since the driver's allocator is slow and
// waits for the device. A block may be reused while work on it is still
// queued, because the next user's work joins the same stream.
type pool struct {
	context *cuda.Context

	mu     sync.Mutex
	idle   []block // by size
	leases map[*lease]struct{}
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
	b, err := p.find(bytes)
	if p.madeRoom(err) {
		b, err = p.find(bytes)
	}
	if err != nil {
		return nil, err
	}
	s.lease = &lease{b, p, weak.Make(s)}
	s.cleanup = runtime.AddCleanup(s, (*lease).end, s.lease)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.leases[s.lease] = struct{}{}
	return s, nil
}

// madeRoom reports whether err is a full device, and what failed is worth
// another try. Cleanups run some time after a collection, so it does their work.
func (p *pool) madeRoom(err error) bool {
	if !cuda.IsOutOfMemory(err) {
		return false
	}
	runtime.GC()
	p.endLeases(func(l *lease) bool { return l.owner.Value() == nil })
	_ = p.trim() // a fault recurs in the next try
	return true
}

// find returns the smallest idle block that suits, or else a new one.
func (p *pool) find(bytes int) (block, error) {
	p.mu.Lock()
	if i := p.position(bytes); i < len(p.idle) && p.idle[i].bytes-bytes <= bytes/slack {
		defer p.mu.Unlock()
		b := p.idle[i]
		p.idle = slices.Delete(p.idle, i, i+1)
		return b, nil
	}
	p.mu.Unlock()
	address, err := p.context.Alloc(bytes)
	return block{address, bytes}, err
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

// trim waits for the queued work and gives the idle blocks back to the driver.
func (p *pool) trim() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	err := p.context.Sync()
	for _, b := range p.idle {
		err = cmp.Or(err, p.context.Free(b.address))
	}
	p.idle = nil
	return err
}

// close gives every block back to the driver, and closes the context.
func (p *pool) close() error {
	p.endLeases(func(*lease) bool { return true })
	return cmp.Or(p.trim(), p.context.Close())
}
