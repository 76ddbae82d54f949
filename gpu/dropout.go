package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Dropout sets each element, even a NaN, to 0 with probability p, and scales the
// rest by 1/(1-p). For one seed it has the same bits as nn.Dropout, whatever the
// layout. A p outside [0, 1] is [mat.ErrArgument].
func Dropout[T mat.Float](dst, a *Dense[T], p float64, seed uint64) (*Dense[T], error) {
	c := begin(op.Dropout.Name)
	x := c.term("a", a)
	threshold, scale := op.Dropout.Check(&c.Check, x.Kind, p)
	dst, out := output(c, dst, x.Shape)
	if terms := c.termsOf(out, x, numbering(x.Shape), scalar(x.Kind.Computed(), elem.Float(scale))); c.Err == nil {
		s := inStorageOrder(packWidth(x.Kind), terms...)
		s.arguments = [2]uint64{seed, threshold}
		c.run(kernel{"dropout", "dropout"}.of(x.Kind), s)
	}
	return finish(c, dst)
}
