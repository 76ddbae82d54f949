package table

import (
	"math"
	"strings"

	"github.com/cumulus/cumulus/mat"
)

// isTotalLabel reports whether a row's first cell is what spreadsheets put before a row of sums.
func isTotalLabel(cell string) bool {
	cell = strings.TrimSuffix(cell, ":")
	return strings.EqualFold(cell, "total") || strings.EqualFold(cell, "totals") || strings.EqualFold(cell, "grand total")
}

// A totalsCheck finds a row of sums, which would count everything twice if it were taken for a record.
type totalsCheck struct {
	sums []float64 // of each column of numbers, over all pieces so far
	rows int
}

func (s *totalsCheck) check(t *Table) error {
	labels, values, width := &t.columns[0], t.Values.Data(), len(t.Names)
	if labels.content != text {
		return nil
	}
	if s.sums == nil {
		s.sums = make([]float64, width)
	}
	for i := range t.Len() {
		mayBeTotal := s.rows > 1 && isTotalLabel(labels.spelling(i))
		for j, x := range values[i*width:][:width] {
			const tolerance = 1e-3 // a spreadsheet saves rounded figures
			if mayBeTotal && x != 0 && math.Abs(x-s.sums[j]) < tolerance*math.Abs(x) {
				return labels.cellError(i, mat.ErrArgument,
					"%q is the sum of the rows above; give Totals(false) to leave it out, or Totals(true) to keep it", labels.spelling(i))
			}
			if !math.IsNaN(x) {
				s.sums[j] += x
			}
		}
		s.rows++
	}
	return nil
}
