package testkit

import (
	"slices"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Dense returns p in some layout: contiguous, transposed, sliced or strided.
// When the case ends, the storage around it must be as it was.
func Dense[T mat.Element](c Case, p Plain[T]) *mat.Dense[T] {
	rank, order := len(p.Shape), c.Rand.Perm(len(p.Shape))
	if !c.OneIn(3) {
		slices.Sort(order)
	}
	stored, margins, places := make([]int, rank), make([]int, rank), make([]int, rank)
	padded, gap := c.OneIn(3), Pick(c, 1, 1, 1, 1, 1, 1, 1, 2)
	for place, axis := range order {
		if padded && c.Rand.IntN(rank) < 2 {
			margins[axis] = c.Rand.IntN(2)
		}
		stored[place], places[axis] = p.Shape[axis]+2*margins[axis], place
	}
	junk, storage := FromInt[T](77), Guarded[T](c, Len(stored)*gap)
	d := mat.Must(mat.Must(mat.Must(mat.New(storage, append(stored, gap)...)).Slice(rank, 0, 1)).Squeeze(rank))
	d = mat.Must(d.Transpose(places...))
	for axis, margin := range margins {
		d = mat.Must(d.Slice(axis, margin, margin+p.Shape[axis]))
	}
	c.Logf("%s%v with strides %v", d.DType(), p.Shape, stridesOf(d))
	for i := range storage {
		storage[i] = junk
	}
	write(d, p.Data)
	c.Cleanup(func() {
		write(d, slices.Repeat([]T{junk}, len(p.Data)))
		if i := slices.IndexFunc(storage, func(x T) bool { return x != junk }); i >= 0 {
			c.Errorf("element %d of the storage, outside the view, was written", i)
		}
	})
	return d
}

func stridesOf[T mat.Element](d *mat.Dense[T]) []int {
	_, strides := d.Raw()
	return strides
}

// write fills d without the library's loops.
func write[T mat.Element](d *mat.Dense[T], elements []T) {
	data, strides := d.Raw()
	shape, k := d.Shape(), 0
	var fill func(axis, offset int)
	fill = func(axis, offset int) {
		for i := range shape[axis] {
			if at := offset + i*strides[axis]; axis+1 < len(shape) {
				fill(axis+1, at)
			} else {
				data[at] = elements[k]
				k++
			}
		}
	}
	if len(shape) == 0 {
		data[0] = elements[0]
	} else if d.Len() > 0 {
		fill(0, 0)
	}
}

// Matrix returns p as an input: a Dense, a gonum view, or a type that has only At.
func Matrix[T mat.Element](c Case, p Plain[T]) mat.Matrix[T] {
	d := Dense(c, p)
	if len(p.Shape) != 2 || len(p.Data) == 0 || !c.OneIn(3) {
		return d
	}
	if floats, ok := any(d).(*mat.Dense[float64]); ok {
		return gonumView(c, floats).(mat.Matrix[T])
	}
	return struct{ mat.Matrix[T] }{d}
}

func gonumView(c Case, a gonum.Matrix) gonum.Matrix {
	rows, cols := a.Dims()
	if c.OneIn(3) {
		return gonumView(c, a.T()).T()
	}
	if (rows+cols)*rows < 1<<16 && c.OneIn(3) {
		return fullBand(c, a)
	}
	top, left := c.Rand.IntN(2), c.Rand.IntN(3)
	height, width := rows+2*top, cols+2*left
	inner := gonum.NewDense(height, width, Guarded[float64](c, height*width)).Slice(top, top+rows, left, left+cols).(*gonum.Dense)
	inner.Copy(a)
	if cols == 1 {
		return inner.ColView(0)
	}
	return inner
}

// fullBand returns a as a band matrix that has every diagonal.
func fullBand(c Case, a gonum.Matrix) gonum.Matrix {
	rows, cols := a.Dims()
	band := gonum.NewBandDense(rows, cols, rows-1, cols-1, Guarded[float64](c, rows*(rows+cols-1)))
	for k := range rows * cols {
		band.SetBand(k/cols, k%cols, a.At(k/cols, k%cols))
	}
	c.Logf("as a band matrix")
	return band
}

// IsBanded reports whether a is a band matrix, or any number of transposes of one.
func IsBanded(a gonum.Matrix) bool {
	if t, ok := a.(gonum.Transpose); ok {
		return IsBanded(t.Matrix)
	}
	_, ok := a.(*gonum.BandDense)
	return ok
}

// Aliased returns p as an input, and a dst that is the input itself or shifted
// against it in one array.
func Aliased[T mat.Element](c Case, p Plain[T]) (dst, a *mat.Dense[T]) {
	shape := p.Shape
	if len(shape) == 0 || c.OneIn(2) {
		d := Dense(c, p)
		return d, d
	}
	axis, _ := c.Axis(shape)
	longer, first := slices.Clone(shape), c.Rand.IntN(2)
	longer[axis]++
	whole := Dense(c, Tabulate(longer, func(int) T { return FromInt[T](55) }))
	a = mat.Must(whole.Slice(axis, first, first+shape[axis]))
	write(a, p.Data)
	return mat.Must(whole.Slice(axis, 1-first, 1-first+shape[axis])), a
}

// Overlapping returns p as an input, and a dst of the given shape in the same
// storage. Each has an offset and an order of axes of its own.
func Overlapping[T mat.Element](c Case, p Plain[T], shape []int) (dst, a *mat.Dense[T]) {
	storage := Guarded[T](c, max(len(p.Data), Len(shape))+Pick(c, 0, 0, 1, 9))
	place := func(shape []int) *mat.Dense[T] {
		places, stored := c.Rand.Perm(len(shape)), make([]int, len(shape))
		if c.OneIn(2) {
			slices.Sort(places)
		}
		for axis, place := range places {
			stored[place] = shape[axis]
		}
		start := c.Rand.IntN(len(storage) - Len(shape) + 1)
		return mat.Must(mat.Must(mat.New(storage[start:start+Len(shape)], stored...)).Transpose(places...))
	}
	dst, a = place(shape), place(p.Shape)
	write(a, p.Data)
	return dst, a
}

// Mask returns p as a mask.
func (c Case) Mask(p Plain[bool]) *mask.Dense {
	words := Guarded[uint64](c, (len(p.Data)+63)/64)
	for k, marked := range p.Data {
		if marked {
			words[k/64] |= 1 << (k % 64)
		}
	}
	return mat.Must(mask.FromWords(words, p.Shape...))
}
