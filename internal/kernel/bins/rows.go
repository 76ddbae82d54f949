package bins

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
)

// RowsTogether is how many rows a RowAdder takes.
const RowsTogether = 8

// A RowAdder adds each of the rows, in their order, to sum. None is shorter.
type RowAdder func(sum []byte, rows *[RowsTogether][]byte)

// RowAdderFor returns the one for Float64 or Int64, or nil if the processor has none.
func RowAdderFor(k elem.Kind) RowAdder {
	if k == elem.Float64 {
		return vectorAddRowsFloat64[isa.Active]
	}
	return vectorAddRowsInt64[isa.Active]
}
