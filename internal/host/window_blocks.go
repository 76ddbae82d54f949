package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/rolling"
	"github.com/cumulus/cumulus/internal/op"
)

// Job returns what Roll would run for a call that has been checked and has no arrays
// among its options, with dst as its only operand so far.
func (r Rolling[L]) Job(dst *array.View, call *op.ScanCall) rolling.Job {
	job := rolling.Job{Family: r.Floats, Params: new(window.Params), Options: call.Options, Axis: call.Axis, Dst: dst}
	if dst.Kind.IsInt() {
		job.Family = r.Ints
	}
	s := scanning{ScanCall: *call, dst: *dst}
	job.Extent = r.Op.Extent(new(layout.Check), dst.Shape, call)
	s.setWindowParams(job.Params, r.Op.Statistic, job.Extent)
	return job
}
