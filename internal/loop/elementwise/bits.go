package elementwise

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
)

// PutBits broadcasts a mask to part of another. A Loop writes only whole masks.
func PutBits(part, m *array.View) {
	if part.Len() == 0 {
		return
	}
	var room [4]layout.Loop
	nest, cols := layout.NestOf(room[:], part.Shape, 0, &part.Layout, &m.Layout).Merged(), layout.Loop{Len: 1}
	if len(nest) > 0 && nest[len(nest)-1].Stride[0] == 1 {
		nest, cols = nest.Without(len(nest) - 1)
	}
	outer, rows := nest.Without(len(nest) - 1)
	for k := range outer.Len() {
		at := outer.Move(layout.Offsets{}, k)
		move.Rect(elem.Bit, kernel.Plane{Data: part.Data, At: part.At + at[0], Row: rows.Stride[0], Col: 1},
			kernel.Plane{Data: m.Data, At: m.At + at[1], Row: rows.Stride[1], Col: cols.Stride[1]}, rows.Len, cols.Len)
	}
}
