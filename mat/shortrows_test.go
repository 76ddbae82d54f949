package mat_test

import (
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

// Many short rows are turned a tile at a time, by blocks that may be wider than a row.
func TestShortRowsAreTurnedAndReduced(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		kit.Pick(c, checkShortRows[float64], checkShortRows[float32], checkShortRows[mat.Float16], checkShortRows[int32], checkShortRows[int64])(c)
	})
}

func checkShortRows[T mat.Element](c kit.Case) {
	rows, cols := kit.Pick(c, 16, 63, 64, 700, 1100, 2100)+c.Rand.IntN(20), 2+c.Rand.IntN(16)
	numbers := kit.Tabulate([]int{rows * cols}, func(int) int64 { return c.Rand.Int64N(99) }).Data
	row := func(i int) []int64 { return numbers[i*cols:][:cols] }
	a := kit.Dense(c, kit.Tabulate([]int{rows, cols}, func(k int) T { return kit.FromInt[T](numbers[k]) }))

	turned := mat.Must(a.Transpose()).Clone()
	kit.Expect(c, kit.Tabulate([]int{cols, rows}, func(k int) T { return kit.FromInt[T](row(k % rows)[k/rows]) }), turned, nil)
	positions, err := mat.ArgMin(nil, a, 1)
	kit.Expect(c, kit.Tabulate([]int{rows, 1}, func(i int) int64 { return int64(slices.Index(row(i), slices.Min(row(i)))) }), positions, err)
}
