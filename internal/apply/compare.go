package apply

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
)

// Compare ends an operation that marks where "a r b" holds. M is mask.Dense.
func Compare[M strided.Dense[uint64]](c *layout.Check, r elem.Relation, dst *M, a, b *strided.View) (*M, error) {
	t, swapped := logic.Comparison(r)
	if swapped {
		c.Broadcast(a.Shape, b.Shape) // so that an error has the caller's order
		a, b = b, a
	}
	return Map(c, t[a.Kind], dst, a, b)
}

// CompareScalar is Compare with a number for b.
func CompareScalar[M strided.Dense[uint64]](c *layout.Check, r elem.Relation, dst *M, a *strided.View, s elem.Number) (*M, error) {
	r, s = r.Against(a.Kind, s)
	b := strided.Scalar(a.Kind, s)
	return Map(c, logic.AgainstScalar[r][a.Kind], dst, a, &b)
}
