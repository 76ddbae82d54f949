package array

import (
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// CheckNotNil checks that the argument with the given name, such as a reader, is
// neither nil nor a nil pointer.
func CheckNotNil(c *layout.Check, name string, argument any) {
	if isNil(argument) {
		c.Fail(errs.ErrArgument, "%s is nil", name)
	}
}
