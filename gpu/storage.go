package gpu

import (
	"runtime"
	"sync/atomic"
)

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
