package group

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Starts marks the first element of each lane, and each that differs from the one before.
// NaN equals NaN. Of sorted keys, that is the mask with which scan.Restart scans each group by itself.
func Starts[T mat.Element](dst *mask.Dense, keys mat.Matrix[T], axis int) (*mask.Dense, error) {
	return host.Boundaries[mat.Dense[T]]("group", &op.Starts, dst, keys, axis)
}

// Ends marks the last element of each run that [Starts] begins. It is the mask for a scan in reverse.
func Ends[T mat.Element](dst *mask.Dense, keys mat.Matrix[T], axis int) (*mask.Dense, error) {
	return host.Boundaries[mat.Dense[T]]("group", &op.Ends, dst, keys, axis)
}
