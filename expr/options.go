package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// Skip is [scan.Skip] for a mask that is an expression.
func Skip(m Mask) scan.Option { return optionOf(op.Skip, m.ref(), elem.Bit) }

// Restart is [scan.Restart] for a mask that is an expression.
func Restart(m Mask) scan.Option { return optionOf(op.Restart, m.ref(), elem.Bit) }

// From is [scan.From] for a value that is an expression.
func From[T mat.Element](initial Array[T]) scan.Option {
	return optionOf(op.From, initial.ref(), elem.KindOf[T]())
}

// Times is [scan.Times] for a list that is an expression.
func Times(t Array[int64]) scan.Option { return optionOf(op.Times, t.ref(), elem.Int64) }

func optionOf(which op.Options, r graph.Ref, k elem.Kind) scan.Option {
	return scan.Option(op.With(which, op.Argument{Value: r, Kind: k}))
}

// applyScan applies s, with its options, to the arrays. A From has elements of type T.
func applyScan[T mat.Element](s *scanning, opts []scan.Option, arrays ...graph.Ref) graph.Ref {
	return applyWithOptions[T](s, s, opts, arrays)
}

// applyWithOptions is applyScan for an operation that reads its options through s.
func applyWithOptions[T mat.Element](operation graph.Operation, s *scanning, opts []scan.Option, arrays []graph.Ref) graph.Ref {
	c, inputs := checkOf(&s.descriptor.Info), slices.Clip(arrays)
	op.AddOptions(c, &s.call, opts)
	for rest := s.call.Options; rest != 0; rest &= rest - 1 {
		which := rest & -rest
		if !which.Has(op.WithArguments) {
			s.options.Plain = append(s.options.Plain, op.Flag(which))
		} else if number, isNumber := s.call.Argument(which).(elem.Number); isNumber {
			s.options.Plain = append(s.options.Plain, op.With(which, op.Argument{Value: number}))
		} else {
			s.options.Arrays, inputs = append(s.options.Arrays, which), append(inputs, inputOf[T](c, which, s.call.Argument(which)))
		}
	}
	if s.call.Has(op.From) {
		s.initial = func(b *fuse.Block, input int) any { return in[T](b, input) }
	}
	if c.Err != nil {
		return graph.Failed(c, arrays...)
	}
	return graph.Apply(c.Op, operation, inputs...)
}

// inputOf returns the array of an option, which may be one of package scan's.
func inputOf[T mat.Element](c *layout.Check, which op.Options, argument any) graph.Ref {
	switch a := argument.(type) {
	case graph.Ref:
		return a
	case *array.Array[uint64]:
		return OfMask((*mask.Dense)(a)).ref()
	case *op.Carry:
		c.Fail(mat.ErrArgument, "an expression has no state, and so does not take Resume: evaluate it on a Stream")
	case mat.Matrix[T]:
		return Of(a).ref()
	case mat.Matrix[int64]:
		return Of(a).ref()
	case nil:
		c.Fail(mat.ErrArgument, "the argument of %v is nil", which)
	default:
		c.Fail(mat.ErrArgument, "the argument of %v is a %T: use expr.%[1]v, with the result's element type", which, a)
	}
	return graph.Ref{}
}
