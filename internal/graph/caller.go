package graph

import (
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"github.com/cumulus/cumulus/internal/errs"
)

// callers are enough frames to get out of package expr.
type callers [12]uintptr

// Trace notes who is building n. That takes longer than building it, so only
// the nodes that have failed, or may yet, do it.
func (n *Node) Trace() {
	if n.callers == nil {
		n.callers = new(callers)
		runtime.Callers(2, n.callers[:])
	}
}

// Blame returns err, which may be nil, with the file and line that built n if those are known.
func (n *Node) Blame(err error) error {
	if err == nil || n.callers == nil {
		return err
	}
	for frames, more := runtime.CallersFrames(n.callers[:]), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function != "" && !isOwn(frame.Function) {
			return fmt.Errorf("%s:%d: %w", filepath.Base(frame.File), frame.Line, err)
		}
	}
	return err
}

// isOwn reports whether a function is in one of the packages that build nodes.
func isOwn(function string) bool {
	module := strings.TrimSuffix(reflect.TypeFor[Node]().PkgPath(), "internal/graph")
	name, found := strings.CutPrefix(function, module)
	pkg, _, _ := strings.Cut(name, ".")
	return found && (pkg == "expr" || pkg == "gpu" || pkg == "internal/graph")
}

// Errorf returns an error that names n's operation and its caller.
func (n *Node) Errorf(sentinel error, format string, args ...any) error {
	return n.Blame(errs.New(n.Package+"."+n.Op, sentinel, format, args...))
}
