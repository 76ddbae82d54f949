package layout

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
			nest = append(nest, Loop{})
			nest[len(nest)-1].set(shape, axis, operands)
		}
	}
	return nest
}

// LoopOf returns the loop over one axis of shape. A nil operand stands still.
func LoopOf(shape []int, axis int, operands ...*Layout) (loop Loop) {
	loop.set(shape, axis, operands)
	return loop
}

// set fills in l, which is zero, as LoopOf would.
func (l *Loop) set(shape []int, axis int, operands []*Layout) {
	l.Len = shape[axis]
	for i, operand := range operands {
		if operand != nil {
			l.Stride[i] = operand.StrideAlong(axis, len(shape))
		}
	}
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
		if outer.continues(inner) {
			outer.Len, outer.Stride = outer.Len*inner.Len, inner.Stride
		} else if len(merged) == i+1 {
			merged = n[:i+2] // it is in its place already
		} else {
			merged = append(merged, *inner)
		}
	}
	return merged
}

// continues reports whether a step of l moves every operand just past the end of inner.
func (l *Loop) continues(inner *Loop) bool {
	for i := range l.Stride {
		if l.Stride[i] != inner.Len*inner.Stride[i] {
			return false
		}
	}
	return true
}

// Without removes loop i, in place, and returns it. Index -1 gives a loop that runs once.
func (n Nest) Without(i int) (rest Nest, loop Loop) {
	rest = n.Extract(i, &loop)
	return rest, loop
}

// Extract is Without for a Loop that exists already, which spares a small call two copies.
func (n Nest) Extract(i int, loop *Loop) Nest {
	if i < 0 {
		*loop = Loop{}
		loop.Len = 1
		return n
	}
	*loop = n[i]
	if i < len(n)-1 {
		copy(n[i:], n[i+1:])
	}
	return n[:len(n)-1]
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
	n.Advance(&at, k)
	return at
}

// Advance is Move in place.
func (n Nest) Advance(at *Offsets, k int) {
	for i := len(n) - 1; i >= 0 && k > 0; i-- {
		n[i].Advance(at, k%n[i].Len)
		k /= n[i].Len
	}
}

// Advance moves at by the given number of iterations.
func (l *Loop) Advance(at *Offsets, by int) {
	if by == 0 {
		return
	}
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
