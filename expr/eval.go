package expr

import (
	"context"

	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
)

// An Evaluator computes outputs. [CPU], [*Stream] and *gpu.Device are Evaluators.
type Evaluator interface {
	// Eval computes all the outputs together, so that what they share runs once.
	// Inputs may overlap an output, but outputs not each other.
	//
	// An error in a shape or an argument is returned before anything is written.
	// One that is found in the data, or the context's, leaves a nil variable nil
	// and an array that was given partly written.
	Eval(ctx context.Context, outputs ...Output) error
}

// CPU is the Evaluator on the host's processors.
type CPU struct{}

// Eval implements [Evaluator]. An input or an output on a device is [mat.ErrArgument].
func (CPU) Eval(ctx context.Context, outputs ...Output) error { return fuse.Eval(ctx, outputs) }

// Explain describes how the CPU would compute the outputs: the passes over
// memory, the operations in each, and what is kept whole for a later one. If
// they have an error it returns that. The text is for people, and may change.
func Explain(outputs ...Output) string {
	var p graph.Program
	if err := graph.Build(&p, outputs); err != nil {
		return "error: " + err.Error() + "\n"
	}
	return p.Explain()
}
