package sweep

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A narrowRoom is the scratch of reduceIfNarrow.
type narrowRoom struct {
	rows  mem.Buffer
	views [2]array.View
	sizes [2][4]int // their shapes and strides, which layout.Matrix would allocate
}

var narrowRooms mem.Pool[narrowRoom]

// reduceIfNarrow takes a reduction down a few columns, in which each row would wait for the last.
// If the order does not matter, it lays some rows end to end as one, and then reduces what those give.
func reduceIfNarrow(op lanes.Op, out, a *array.View) (done bool) {
	const together, fewestRows, widestInCache, widestInMemory = 32, 1024, 15, 7
	width := out.Len()
	if len(a.Shape) != 2 || a.Shape[1] != width || width < 2 || width > widestInCache || a.Shape[0] < fewestRows {
		return false
	}
	if width > widestInMemory && !parallel.FitsCaches(int64(len(a.Data))) { // memory delivers short rows sooner
		return false
	}
	if op.Split() != lanes.Anywhere || op.Indexed || out.Kind != a.Kind || !a.IsFlat() {
		return false
	}
	room, rows, left := narrowRooms.Get(), a.Shape[0]/together, a.Shape[0]%together
	partial, wide := room.rows.Take(a.Kind.Bytes((together+left)*width)), a.Kind.Bytes(together*width)
	view := func(i int, data []byte, rows, width int) *array.View {
		room.sizes[i] = [4]int{rows, width, width, 1}
		room.views[i] = array.View{Layout: layout.Layout{Shape: room.sizes[i][:2], Strides: room.sizes[i][2:]}, Data: data, Kind: a.Kind}
		return &room.views[i]
	}
	reduce(op, view(0, partial[:wide], 1, together*width), view(1, a.Data, rows, together*width))
	copy(partial[wide:], a.Data[rows*wide:])
	reduce(op, out, view(1, partial, together+left, width))
	room.views = [2]array.View{}
	narrowRooms.Put(room)
	return true
}
