package conformance

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	gonum "gonum.org/v1/gonum/mat"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func addArrayMethods[T mat.Element](ops table) {
	k := numbers[T]()
	k.addMethods(ops, "mat.Dense.")
	addStridedViews[T](ops)
	ops.add("mat.Dense.Transpose", func(t *trial) {
		p, d := k.receiver(t, t.shape(0))
		axes, shape, want := transposition(t, p)
		got, err := d.Transpose(axes...)
		k.check(t, got, err, shape, want)
	})
	ops.add("mat.Dense.Slice", func(t *trial) {
		p, d := k.receiver(t, t.shape(1))
		b, shape, want := slicing(t, p)
		got, err := d.Slice(b.axis, b.start, b.end)
		k.check(t, got, err, shape, want)
	})
	ops.add("mat.Dense.T", func(t *trial) {
		p, d := k.anyArray(t)
		rows, cols := dims(p.Shape)
		want := kit.Tabulate([]int{cols, rows}, func(k int) float64 { return kit.Float(p.Data[k%rows*cols+k/rows]) })
		kit.Compare(t, want, readThroughAt(d.T()), nil, kit.Same)
	})
	ops.add("mat.Dense.Raw", func(t *trial) {
		p, d := k.anyArray(t)
		data, strides := d.Raw()
		k.check(t, d, nil, p.Shape, func(k int) T {
			offset := 0
			for axis, stride := range strides {
				offset += position(p.Shape, axis, k) * stride
			}
			return data[offset]
		})
		if !slices.EqualFunc(d.Data(), p.Data, kit.Same) || d.DType() != strings.ToLower(reflect.TypeFor[T]().Name()) {
			t.Fatalf("Data has other elements, or they are not %s", d.DType())
		}
	})
}

func addMaskMethods(ops table) {
	masks().addMethods(ops, "mask.Dense.")
	ops.add("mask.Transpose", func(t *trial) {
		m := t.marks(kit.Pick(t.Case, t.shape(0), []int{70, 70}))
		axes, shape, want := transposition(t, m.Plain)
		masks().expect(t, shape, func(dst *mask.Dense) (*mask.Dense, error) { return mask.Transpose(dst, m.in, axes...) }, want)
	})
	ops.add("mask.Slice", func(t *trial) {
		m := t.marks(t.shape(1))
		b, shape, want := slicing(t, m.Plain)
		masks().expect(t, shape, func(dst *mask.Dense) (*mask.Dense, error) { return mask.Slice(dst, m.in, b.axis, b.start, b.end) }, want)
	})
}

// anyArray returns the receiver of a method that cannot fail, to which nil is a 0×0 array.
func (k kind[E, D]) anyArray(t *trial) (p kit.Plain[E], d D) {
	if t.strays() {
		return kit.Plain[E]{Shape: []int{0, 0}}, d
	}
	p = k.draw(t, t.shape(0))
	return p, k.build(t.Case, p)
}

func (k kind[E, D]) addMethods(ops table, prefix string) {
	k.addViews(ops, prefix)
	ops.add(prefix+"Shape", func(t *trial) {
		p, d := k.anyArray(t)
		rows, cols := dims(p.Shape)
		if r, c := d.Dims(); !slices.Equal(d.Shape(), p.Shape) || d.Rank() != len(p.Shape) || d.Len() != len(p.Data) || r != rows || c != cols {
			t.Fatalf("shape %v gives Shape %v, Rank %d, Len %d and Dims %d×%d", p.Shape, d.Shape(), d.Rank(), d.Len(), r, c)
		}
	})
	ops.add(prefix+"Clone", func(t *trial) {
		p, d := k.anyArray(t)
		clone := d.Clone()
		if len(p.Data) > 0 {
			d.Set(0, 0, k.draw(t, nil).Data[0])
		}
		k.check(t, clone, nil, p.Shape, elementsOf(p.Data))
	})
	ops.add(prefix+"Format", k.format)
	ops.add(prefix+"At", func(t *trial) {
		p, d := k.anyArray(t)
		i, j, place := t.cell(p.Shape)
		var got E
		err := t.maybe(func() { got = d.At(i, j) })
		k.checkElement(t, err, got, p, place)
	})
	ops.add(prefix+"Item", func(t *trial) {
		p, d := k.receiver(t, t.shape(0))
		index, place := t.index(p.Shape)
		got, err := d.Item(index...)
		k.checkElement(t, err, got, p, place)
	})
	ops.add(prefix+"Set", func(t *trial) {
		p, d := k.anyArray(t)
		i, j, place := t.cell(p.Shape)
		k.trySet(t, p, d, place, func(v E) error { return t.maybe(func() { d.Set(i, j, v) }) })
	})
	ops.add(prefix+"SetItem", func(t *trial) {
		p, d := k.receiver(t, t.shape(0))
		index, place := t.index(p.Shape)
		k.trySet(t, p, d, place, func(v E) error { return d.SetItem(v, index...) })
	})
}

// maybe returns the panic that gonum's Maybe recovers from f, as an error of the operation.
func (t *trial) maybe(f func()) error {
	var recovered gonum.ErrorStack
	if !errors.As(gonum.Maybe(f), &recovered) {
		return nil
	}
	return fmt.Errorf("%s: %w", strings.Replace(t.op, ".Dense.", ".", 1), recovered.Err)
}

// cell returns a row and a column of shape as a matrix, and which element that is.
func (t *trial) cell(shape []int) (i, j, place int) {
	rows, cols := dims(shape)
	i, j = t.coordinate(rows), t.coordinate(cols)
	return i, j, i*cols + j
}

func (t *trial) coordinate(n int) int {
	i := t.integer(t.below(n), n)
	t.faultIf(i < 0 || i >= n, mat.ErrIndex)
	return i
}

// index returns a position on each axis, and which element that is.
func (t *trial) index(shape []int) (index []int, place int) {
	for _, n := range shape {
		index = append(index, t.coordinate(n))
		place = place*n + index[len(index)-1]
	}
	if len(t.faults) == 0 && t.strays() {
		index = make([]int, t.below(len(shape)+2))
		t.faultIf(len(index) != len(shape) && (len(index) > 0 || kit.Len(shape) != 1), mat.ErrShape)
		place = 0
	}
	return index, place
}

func (k kind[E, D]) checkElement(t *trial, err error, got E, p kit.Plain[E], place int) {
	if t.succeeded(got != *new(E), err) && !k.match(p.Data[place], got) {
		t.Fatalf("element %d of shape %v is %v, want %v", place, p.Shape, got, p.Data[place])
	}
}

func (k kind[E, D]) trySet(t *trial, p kit.Plain[E], d D, place int, set func(v E) error) {
	v := k.draw(t, nil).Data[0]
	if t.succeeded(false, set(v)) {
		p.Data[place] = v
	}
	if d != *new(D) && !slices.EqualFunc(p.Data, k.elements(d), k.match) {
		t.Fatalf("the elements are wrong after setting element %d of shape %v", place, p.Shape)
	}
}

// format checks the elements that are printed. The tests of mat check their arrangement.
func (k kind[E, D]) format(t *trial) {
	p, d := k.anyArray(t)
	words := strings.FieldsFunc(fmt.Sprint(d), func(r rune) bool { return strings.ContainsRune("[] \n", r) })
	switch {
	case d == *new(D):
		if !slices.Equal(words, []string{"<nil>"}) {
			t.Fatalf("nil is printed as %v", words)
		}
	case len(p.Data) > 1000:
		if !slices.Contains(words, "...") || words[0] != fmt.Sprint(p.Data[0]) {
			t.Fatalf("shape %v is not shown by its corners: %v", p.Shape, words)
		}
	case !slices.EqualFunc(words, p.Data, func(word string, x E) bool { return word == fmt.Sprint(x) }):
		t.Fatalf("%v is printed as %v", p.Data, words)
	}
	// Package fmt recovers a panic and prints it.
	if text := fmt.Sprintf(kit.Pick(t.Case, "%d", "%+8.2f", "%g", "%x", "%s", "%#v"), d); strings.Contains(text, "PANIC") {
		t.Fatalf("%s", text)
	}
}

func must(t *trial) {
	want, got := kit.Pick(t.Case, nil, mat.ErrShape), 0
	if err := panicOf(func() { got = mat.Must(1, want) }); !errors.Is(err, want) || (got == 1) != (want == nil) {
		t.Fatalf("Must(1, %v) gave %d and the panic %v", want, got, err)
	}
}
