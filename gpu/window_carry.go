package gpu

import "github.com/cumulus/cumulus/internal/op"

// carriedSeries is the op.State of windows on a device: the last positions of each array of a series, or nil.
type carriedSeries [seriesArrays]*carriedState

func (*carriedSeries) IsOnDevice() bool { return true }

func (s *carriedSeries) Clone() op.State {
	clone := new(carriedSeries)
	for i, array := range s {
		if array != nil {
			clone[i] = array.Clone().(*carriedState)
		}
	}
	return clone
}

// carriedSeries returns what the last piece left, which may be nothing.
func (r *rolling) carriedSeries() carriedSeries {
	if r.Has(op.Resume) && r.Err == nil {
		if s, found := r.Carry().State().(*carriedSeries); found {
			return *s
		}
	}
	return carriedSeries{}
}

// inheritance holds that for the call.
func (r *rolling) inheritance() (past [seriesArrays]view) {
	for i, array := range r.carriedSeries() {
		past[i] = r.optional("the Carry", array)
	}
	return past
}

// bequeath moves the Carry on to copies of the given arrays, unless the call fails.
func (r *rolling) bequeath(arrays [seriesArrays]view) {
	var next carriedSeries
	for i, v := range arrays {
		if v.Address != 0 {
			kept, storage := r.duplicate(v)
			next[i] = result[carriedState](r.call, kept, storage)
		}
	}
	if r.Err != nil {
		return
	}
	for _, array := range r.carriedSeries() {
		array.core().free()
	}
	r.advance(&next)
}
