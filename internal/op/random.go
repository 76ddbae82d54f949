package op

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations that make random arrays.
var (
	Uniform  = Distribution{Info{"Uniform", elem.Floats}}
	Normal   = Distribution{Info{"Normal", elem.Floats}}
	Integers = Distribution{Info{"Integers", elem.Ints}}
)

// A Source is what random.Source is defined as: a seed, and the number of its next block.
type Source struct{ seed, position uint64 }

// NewSource returns the Source at a seed's first block.
func NewSource(seed uint64) *Source { return &Source{seed: seed} }

// Next returns the seed, and the number of the block that has the next two draws.
func (s *Source) Next() (seed, block uint64) { return s.seed, s.position }

// Advance passes the blocks that n draws take.
func (s *Source) Advance(n int) { s.position += (uint64(n) + 1) / 2 }

// A Distribution makes each element of an array from one draw of a Source.
type Distribution struct{ Info }

// Check returns the shape of the result. Dst is the shape of that argument, or nil if there is none.
func (d *Distribution) Check(c *layout.Check, k elem.Kind, src *Source, dst, shape []int) []int {
	d.Info.Check(c, k)
	if src == nil {
		c.Fail(errs.ErrArgument, "src is nil")
	}
	if len(shape) == 0 {
		return dst
	}
	c.Size(shape, k)
	return shape
}

// CountFrom returns how many integers there are from lo to below hi, which must be some.
func CountFrom(c *layout.Check, lo, hi int64) uint64 {
	if hi <= lo {
		c.Fail(errs.ErrArgument, "[%d, %d) has no integers", lo, hi)
	}
	return uint64(hi - lo)
}
