package conformance

import (
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func matMul[T mat.Element](call binaryFunc[T]) func(*trial) {
	return func(t *trial) {
		left, right := t.factorShapes()
		a, b := operandOf(t, summands[T](t, left)), operandOf(t, summands[T](t, right))
		t.faultIf(len(left) == 0 || len(right) == 0, mat.ErrShape)
		var kept []int // rank 1 is promoted, and its new axis then dropped
		if len(left) < 2 {
			left = []int{1, kit.Len(left)}
		} else {
			kept = append(kept, left[len(left)-2])
		}
		if len(right) < 2 {
			right = []int{kit.Len(right), 1}
		} else {
			kept = append(kept, right[len(right)-1])
		}
		as, bs := kit.Plain[T]{Shape: left[:len(left)-2]}, kit.Plain[T]{Shape: right[:len(right)-2]}
		rows, depth, cols := left[len(left)-2], left[len(left)-1], right[len(right)-1]
		t.faultIf(depth != right[len(right)-2], mat.ErrShape)
		batch := t.stretch(as.Shape, bs.Shape)
		numbers[T]().expect(t, slices.Concat(batch, kept), func(dst *mat.Dense[T]) (*mat.Dense[T], error) { return call(dst, a.in, b.in) },
			func(k int) T {
				var sum int64
				n, i, j := k/(rows*cols), k/cols%rows, k%cols
				row, column := (as.Source(batch, n)*rows+i)*depth, bs.Source(batch, n)*depth*cols+j
				for d := range depth {
					sum += whole(a.Data[row+d]) * whole(b.Data[column+d*cols])
				}
				return kit.FromInt[T](sum)
			})
	}
}

func (t *trial) factorShapes() (left, right []int) {
	if t.strays() && t.OneIn(4) {
		return []int{long, 0}, []int{0, long}
	}
	sizes := []int{kit.Pick(t.Case, 0, 1, 2, 5, 6+t.Rand.IntN(6), 12+t.Rand.IntN(12)), kit.Pick(t.Case, 1, 3, 8, 16, 17, 33), kit.Pick(t.Case, 1, 4, 12, 97, 259, 521)}
	t.Rand.Shuffle(3, func(i, j int) { sizes[i], sizes[j] = sizes[j], sizes[i] })
	batch := kit.Pick(t.Case, nil, nil, []int{3}, []int{2, 2})
	switch t.Rand.IntN(8) {
	case 0: // several passes over the inner axis, whose rows may be whole pages
		sizes = []int{1 + t.Rand.IntN(7), kit.Pick(t.Case, 1024, 4099, 40_001), 1 + t.Rand.IntN(7)}
		batch = nil
	case 1:
		sizes, batch = []int{1 + t.Rand.IntN(3), 1 + t.Rand.IntN(3), 1 + t.Rand.IntN(3)}, kit.Pick(t.Case, []int{300}, []int{131, 2})
	}
	left, right = slices.Concat(t.Shrunk(batch), sizes[:2]), slices.Concat(t.Shrunk(batch), sizes[1:])
	if len(left) == 2 && left[0] == 1 && t.OneIn(2) {
		left = left[1:]
	}
	if len(right) == 2 && right[1] == 1 && t.OneIn(2) {
		right = right[:1]
	}
	return t.near(left), t.near(right)
}

// summands gives floats small whole values, so that the order of the additions does not show.
func summands[T mat.Element](t *trial, shape []int) kit.Plain[T] {
	if kit.IsInt[T]() {
		return kit.Values[T](t.Case, shape)
	}
	return kit.Tabulate(shape, func(int) T { return kit.FromInt[T](t.Rand.Int64N(19) - 9) })
}

func whole[T mat.Element](x T) int64 {
	if n := kit.Int(x); n != 0 {
		return n
	}
	return int64(kit.Float(x))
}
