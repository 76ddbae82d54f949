// Package host carries operations out on the CPU, for the public packages. Each
// function takes the same three steps: it has a descriptor of package op check the
// arguments, finds or makes the result, and runs a loop with the given kernel.
//
// Throughout, pkg is the public package that was called, D is mat.Dense[T], M is
// mask.Dense, L is mat.Dense[int64], and an input of type any is a mat.Matrix[T].
package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

func scalar(s op.Scalar) array.View { return array.Scalar(s.Kind, s.Value) }

// wrap returns v as the result, unless a check has failed.
func wrap[D array.Dense[T], T any](c *layout.Check, v array.View) (*D, error) {
	if c.Err != nil {
		return nil, c.Err
	}
	return array.Wrap[D](v), nil
}
