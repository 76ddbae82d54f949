// Package op has a descriptor for each operation: its name, the element types
// that it takes, the rules for its arguments and the shape of its result. The
// CPU and the GPU both read them, so each rule is written once.
//
// Operations with the same kind of arguments share a type, whose Check method
// applies the rules. A check is pure: it sees kinds and layouts, allocates no
// result and touches no element. A fault that only the elements show is found
// by a back end, and worded by another method of the descriptor.
//
// Descriptors are static literals that hold no kernel, so naming one links none.
package op

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// Info is what every descriptor has.
type Info struct {
	// Name is that of the exported function, in whichever package.
	Name string
	// Takes has the kinds of element that the operation works on.
	Takes elem.Set
}

// Check checks that the operation takes elements of kind k. It is the whole
// rule for one whose result has the shape of its only input.
func (i *Info) Check(c *layout.Check, k elem.Kind) {
	if !i.Takes.Has(k) {
		i.refuse(c, k)
	}
}

func (i *Info) refuse(c *layout.Check, k elem.Kind) {
	c.Fail(errs.ErrArgument, "%s does not take elements of %v", i.Name, k)
}

// A Scalar is a number that has passed its checks, and the kind that it is to be rounded to.
type Scalar struct {
	Kind  elem.Kind
	Value elem.Number
}

// ScalarOf checks that n may stand for an element of kind k.
func ScalarOf(c *layout.Check, k elem.Kind, n elem.Number) Scalar {
	if !n.Fits(k) {
		c.Fail(errs.ErrRange, "%v cannot hold %v", k, n)
	}
	return Scalar{k, n}
}

// Arange returns the shape of the numbers from 0 to n-1, which kind k must hold.
func Arange(c *layout.Check, k elem.Kind, n int) []int {
	c.Size([]int{n}, k)
	ScalarOf(c, k, elem.Int(int64(n)-1))
	return []int{n}
}
