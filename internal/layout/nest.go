package layout

import "slices"

// MaxOperands is the most arrays that one loop walks: a scan's two inputs, two
// outputs, two masks, initial values and carried state.
const MaxOperands = 8

// Offsets holds a position or a step for each operand of a loop.
type Offsets [MaxOperands]int

// A Loop is one level of a Nest.
type Loop struct {
	Len    int
	Stride Offsets
}

// A Nest is a set of nested loops, outermost first, over several operands.
type Nest []Loop

// NestOf returns, in buf's storage, the loops over shape for operands that
// broadcast to it. It leaves out the axes in skip and those of length 1.
func NestOf(buf Nest, shape []int, skip Axes, operands ...*Layout) Nest {
	nest := buf[:0]
	for axis, n := range shape {
		if n != 1 && !skip.Has(axis) {
			nest = append(nest, LoopOf(shape, axis, operands...))
		}
	}
	return nest
}

// LoopOf returns the loop over one axis of shape. A nil operand stands still.
func LoopOf(shape []int, axis int, operands ...*Layout) Loop {
	loop := Loop{Len: shape[axis]}
	for i, l := range operands {
		if l != nil {
			loop.Stride[i] = l.StrideAlong(axis, len(shape))
		}
	}
	return loop
}

// InStorageOrder sorts n so that one operand is walked as it is stored.
func (n Nest) InStorageOrder(operand int) Nest {
	for i := 1; i < len(n); i++ {
		for j := i; j > 0 && n[j-1].Stride[operand] < n[j].Stride[operand]; j-- {
			n[j-1], n[j] = n[j], n[j-1]
		}
	}
	return n
}

// Merged joins, in place, neighbouring loops that every operand crosses evenly.
func (n Nest) Merged() Nest {
	if len(n) < 2 {
		return n
	}
	merged := n[:1]
	for i := range n[1:] {
		outer, inner := &merged[len(merged)-1], &n[i+1]
		if outer.Stride == inner.Move(Offsets{}, inner.Len) {
			outer.Len, outer.Stride = outer.Len*inner.Len, inner.Stride
		} else {
			merged = append(merged, *inner)
		}
	}
	return merged
}

// Without removes loop i, in place, and returns it. Index -1 gives a loop that runs once.
func (n Nest) Without(i int) (Nest, Loop) {
	if i < 0 {
		return n, Loop{Len: 1}
	}
	loop := n[i]
	return append(n[:i], n[i+1:]...), loop
}

// Len returns how many times the innermost body runs.
func (n Nest) Len() int {
	count := 1
	for i := range n {
		count *= n[i].Len
	}
	return count
}

// Move returns at, moved to the body's kth run.
func (n Nest) Move(at Offsets, k int) Offsets {
	for i := range slices.Backward(n) {
		at = n[i].Move(at, k%n[i].Len)
		k /= n[i].Len
	}
	return at
}

// Advance moves at by the given number of iterations.
func (l *Loop) Advance(at *Offsets, by int) {
	for i := range at {
		at[i] += by * l.Stride[i]
	}
}

// Move returns at, moved by the given number of iterations.
func (l *Loop) Move(at Offsets, by int) Offsets {
	l.Advance(&at, by)
	return at
}

// Roomiest returns the innermost loop of n, which is in storage order. If that
// has only a few elements, even times the given length, it returns the longest.
func (n Nest) Roomiest(times int) int {
	const tinyTile = 64
	best := len(n) - 1
	for i := range n {
		if n[len(n)-1].Len*times < tinyTile && n[i].Len > n[best].Len {
			best = i
		}
	}
	return best
}
