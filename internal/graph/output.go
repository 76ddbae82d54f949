package graph

import (
	"context"
	"errors"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// An Output is what expr.Output is defined as: a result, and where it goes.
type Output struct {
	ref    Ref
	target Target
}

// AnyOutput is any type defined as an Output.
type AnyOutput interface {
	~struct {
		ref    Ref
		target Target
	}
}

// A Target is a HostTarget, a *Cell or package gpu's own. Those of one variable are equal.
type Target interface {
	// Given returns the shape of the array that is there to be filled, or nil if
	// one is to be made. It fails c if there is no variable.
	Given(c *layout.Check) []int
}

// A HostTarget is a variable that points to a mat.Dense or a mask.Dense.
type HostTarget interface {
	Target
	// View returns the array that is Given.
	View() array.View
	// Set makes the variable point to a new array.
	Set(v array.View)
}

// Given implements Target.
func (*Cell) Given(*layout.Check) []int { return nil }

// To returns the Output that sends r to t.
func To(r Ref, t Target) Output { return Output{r, t} }

// ToHost returns the Output that sends r to *dst.
func ToHost[D array.Dense[T], T any](r Ref, dst **D) Output { return To(r, variable[D, T]{dst}) }

type variable[D array.Dense[T], T any] struct{ dst **D }

func (v variable[D, T]) Given(c *layout.Check) []int {
	if !IsGiven(c, v.dst) {
		return nil
	}
	return v.View().Shape
}

func (v variable[D, T]) View() array.View      { return array.ViewOf(*v.dst) }
func (v variable[D, T]) Set(result array.View) { *v.dst = array.Wrap[D](result) }

// IsGiven checks that dst points to a variable, and reports whether that has an array.
func IsGiven[D any](c *layout.Check, dst **D) bool {
	if dst == nil {
		c.Fail(errs.ErrArgument, "dst is nil: pass the address of a variable, which may be nil")
	}
	return dst != nil && *dst != nil
}

// A Refusal is an error that an evaluator found before it wrote anything.
type Refusal struct{ error }

// Refuse returns err, which may be nil, as a Refusal.
func Refuse(err error) error {
	if err == nil {
		return nil
	}
	return Refusal{err}
}

func (r Refusal) Unwrap() error { return r.error }

// CheckContext returns the error of a context that is done, and refuses nil.
func CheckContext(ctx context.Context) error {
	if ctx == nil {
		return Refuse(errs.New("expr.Eval", errs.ErrArgument, "the context is nil"))
	}
	return ctx.Err()
}

// Retract returns an error that is no Refusal, for one from a late part of a larger evaluation.
func Retract(err error) error {
	if r := (Refusal{}); errors.As(err, &r) {
		return r.error
	}
	return err
}
