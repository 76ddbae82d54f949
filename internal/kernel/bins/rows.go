package bins

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
)

type rowAdder func(sum []byte, rows *[kernel.RowsTogether][]byte, count int)

// AddRows adds the first count rows of Float64 or Int64, in their order, to sum. None is shorter.
func AddRows(k elem.Kind, sum []byte, rows *[kernel.RowsTogether][]byte, count int) {
	together := vectorAddRowsInt64[isa.Active]
	if k == elem.Float64 {
		together = vectorAddRowsFloat64[isa.Active]
	}
	if together != nil {
		together(sum, rows, count)
		return
	}
	add := arith.Add.For(k)
	for _, row := range rows[:count] {
		add.Run(sum, sum, row, nil, len(sum)/k.Size())
	}
}
