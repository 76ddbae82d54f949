package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// carriedSeries is the op.State of windows on a device.
type carriedSeries struct {
	arrays    [seriesArrays]*carriedState // lanes by positions, or nil
	positions int                         // that are filled, and never change

	// isTrimmed is false of the arrays of a feed, which have room to spare and keep what has left the window.
	isTrimmed bool
	// index has a feed's cuts, and its stacks or heaps. Only the Carry that has it may append to the arrays.
	index *carriedState
}

func (*carriedSeries) IsOnDevice() bool { return true }

func (s *carriedSeries) Clone() op.State {
	clone := &carriedSeries{positions: s.positions, isTrimmed: s.isTrimmed}
	for i, array := range s.arrays {
		if array != nil {
			clone.arrays[i] = array.Clone().(*carriedState)
		}
	}
	return clone
}

func (s *carriedSeries) dropIndex() {
	s.index.core().free()
	s.index = nil
}

// inherit holds what the last piece left, which may be nothing.
func (r *rolling) inherit() {
	r.last = new(carriedSeries)
	if r.Has(op.Resume) && r.Err == nil {
		if s, found := r.Carry().State().(*carriedSeries); found {
			r.last = s
		}
	}
	for i, array := range r.last.arrays {
		r.past[i] = r.optional("the Carry", array)
	}
}

// gather copies the series.
func (r *rolling) gather() {
	r.copyPast(r.positions)
	if r.series[seriesMarks].Address != 0 {
		r.cuts = r.clearCuts(false)
	}
	r.appendPiece()
}

// copyPast gives the series arrays with room for so many positions, and fills in the inherited ones.
func (r *rolling) copyPast(room int) (storages [seriesArrays]*storage) {
	keepsMarks := r.Has(op.Restart) || r.past[seriesMarks].Address != 0
	for i, wanted := range [...]bool{true, r.second.Address != 0, keepsMarks, r.Has(op.Times)} {
		if !wanted {
			continue
		}
		lanes := r.lanes
		if i == seriesTimes {
			lanes = 1
		}
		r.series[i], storages[i] = r.allocate(elem.Int64, []int{lanes, room})
		if r.Err != nil {
			break
		}
		if r.across {
			r.series[i].Layout = layout.Matrix(lanes, room, 1, lanes)
		}
		if earlier := r.positionsOf(r.series[i], 0, r.inherited); r.past[i].Address != 0 {
			r.copy(earlier, r.positionsOf(r.past[i], 0, r.inherited))
		} else {
			r.fill(earlier, scalar(elem.Int64, elem.Int(0)))
		}
	}
	return storages
}

func (r *rolling) appendPiece() {
	r.launch(kernel{"window", "gather"}, 0, r.lanes*(r.positions-r.indexed))
}

// trimmed returns copies of the series from a position on.
func (r *rolling) trimmed(oldest int) *carriedSeries {
	next := &carriedSeries{positions: r.positions - oldest, isTrimmed: true}
	for i, v := range r.series {
		if v.Address != 0 && r.Err == nil {
			kept, storage := r.duplicate(r.positionsOf(v, oldest, r.positions))
			next.arrays[i] = result[carriedState](r.call, kept, storage)
		}
	}
	return next
}

// bequeath moves the Carry on, unless the call has failed.
func (r *rolling) bequeath(next *carriedSeries) {
	if r.Err != nil {
		return
	}
	if next != r.last {
		for _, array := range r.last.arrays {
			array.core().free()
		}
		r.last.dropIndex()
	}
	r.advance(next)
}
