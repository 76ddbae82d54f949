package conformance

import (
	"slices"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// constructors are those that mat and intmat both have.
type constructors[T, S mat.Element] struct {
	fromData func([]T, ...int) (*mat.Dense[T], error)
	vector   func([]T) *mat.Dense[T]
	scalar   func(T) *mat.Dense[T]
	fromRows func([][]T) (*mat.Dense[T], error)
	zeros    func(...int) (*mat.Dense[T], error)
	full     func(S, ...int) (*mat.Dense[T], error)
	arange   func(int) (*mat.Dense[T], error)
}

func addConstructors[T, S mat.Element](ops table) {
	constructors[T, S]{mat.New[T], mat.Vector[T], mat.Scalar[T], mat.FromRows[T], mat.Zeros[T], mat.Full[T, S], mat.Arange[T]}.add(ops, "mat.")
	ops.add("mat.Eye", func(t *trial) {
		n := t.integer(t.below(70), long)
		got, err := mat.Eye[T](n)
		numbers[T]().check(t, got, err, []int{n, n}, func(k int) T { return kit.FromInt[T](oneIf(k/n == k%n)) })
	})
	ops.add("mat.PadScalar", padScalar[T, S])
	ops.add("mat.Map", mapping[T, S])
}

func linspace[T mat.Float](t *trial) {
	start, stop, n := 100*t.Rand.NormFloat64(), float64(t.below(9)), t.integer(kit.Len(t.shape(0)), vast)
	got, err := mat.Linspace[T](start, stop, n)
	numbers[T]().check(t, got, err, []int{n}, func(k int) T {
		switch k {
		case 0:
			return kit.FromFloat[T](start)
		case n - 1:
			return kit.FromFloat[T](stop)
		}
		return kit.FromFloat[T](start + float64(float64(k)*((stop-start)/float64(n-1))))
	})
}

func mapping[To, From mat.Element](t *trial) {
	a, calls := anyOperand[From](t, t.shape(0)), 0
	f := func(x From) To {
		if !kit.Same(x, a.Data[calls]) {
			t.Fatalf("call %d is for %v, not %v", calls, x, a.Data[calls])
		}
		calls++
		return kit.FromInt[To](int64(calls % 100))
	}
	if t.faultIf(t.strays(), mat.ErrArgument) {
		f = nil
	}
	numbers[To]().expect(t, a.Shape, func(dst *mat.Dense[To]) (*mat.Dense[To], error) { return mat.Map(dst, a.in, f) },
		func(k int) To { return kit.FromInt[To](int64((k + 1) % 100)) })
}

func addIntConstructors[T mat.Int, S mat.Element](ops table) {
	constructors[T, S]{intmat.New[T], intmat.Vector[T], intmat.Scalar[T], intmat.FromRows[T], intmat.Zeros[T], intmat.Full[T, S], intmat.Arange[T]}.add(ops, "intmat.")
}

func (c constructors[T, S]) add(ops table, prefix string) {
	k := numbers[T]()
	ops.add(prefix+"New", k.fromData(c.fromData))
	ops.add(prefix+"Zeros", k.filled(c.zeros, *new(T)))
	ops.add(prefix+"Full", func(t *trial) {
		s := scalar[S](t)
		k.filled(func(shape ...int) (*mat.Dense[T], error) { return c.full(s, shape...) }, element[T](t, s))(t)
	})
	ops.add(prefix+"Vector", func(t *trial) {
		p := k.draw(t, []int{t.below(9)})
		k.check(t, c.vector(kit.Pick(t.Case, p.Data, append([]T(nil), p.Data...))), nil, p.Shape, elementsOf(p.Data))
	})
	ops.add(prefix+"Scalar", func(t *trial) {
		p := k.draw(t, nil)
		k.check(t, c.scalar(p.Data[0]), nil, nil, elementsOf(p.Data))
	})
	ops.add(prefix+"FromRows", func(t *trial) {
		var rows [][]T
		cols, usual := 0, t.below(9)
		for i := range t.below(5) {
			rows = append(rows, k.draw(t, []int{kit.Len(t.near([]int{usual}))}).Data)
			cols = len(rows[0])
			t.faultIf(len(rows[i]) != cols, mat.ErrShape)
		}
		got, err := c.fromRows(rows)
		k.check(t, got, err, []int{len(rows), cols}, elementsOf(slices.Concat(rows...)))
	})
	ops.add(prefix+"Arange", func(t *trial) {
		n := t.integer(kit.Len(t.shape(0)), vast)
		element[T](t, int64(max(n, 1)-1))
		got, err := c.arange(n)
		k.check(t, got, err, []int{n}, func(k int) T { return kit.FromInt[T](int64(k)) })
	})
}

func (k kind[E, D]) fromData(call func([]E, ...int) (D, error)) func(*trial) {
	return func(t *trial) {
		p := k.draw(t, t.shape(0))
		shape := t.lengths(t.near(p.Shape))
		t.faultIf(k.fits(t, shape) && kit.Len(shape) != len(p.Data), mat.ErrShape)
		got, err := call(slices.Clone(p.Data), shape...)
		k.check(t, got, err, shape, elementsOf(p.Data))
	}
}

func (k kind[E, D]) filled(call func(...int) (D, error), v E) func(*trial) {
	return func(t *trial) {
		shape := t.lengths(t.shape(0))
		got, err := call(shape...)
		k.check(t, got, err, shape, func(int) E { return v })
	}
}

func fromInts(t *trial) {
	data := t.integers(t.below(9), func() int { return t.integer(t.below(9), 0) })
	numbers[int64]().check(t, intmat.FromInts(data), nil, []int{len(data)}, func(k int) int64 { return int64(data[k]) })
}

func addMaskConstructors(ops table) {
	ops.add("mask.New", masks().fromData(mask.New))
	ops.add("mask.Join", joinMasks)
	ops.add("mask.Zeros", masks().filled(mask.Zeros, false))
	ops.add("mask.Ones", masks().filled(mask.Ones, true))
	ops.add("mask.FromWords", func(t *trial) {
		source := t.Mask(t.Bools(t.shape(0)))
		words, shape := source.Words(), t.lengths(t.near(source.Shape()))
		bit := func(k int) bool { return words[k/64]>>(k%64)&1 != 0 }
		if n := kit.Len(shape); masks().fits(t, shape) && !t.faultIf((n+63)/64 != len(words), mat.ErrShape) {
			if n%64 != 0 && t.strays() {
				words[n/64] |= 1 << (n%64 + t.below(64-n%64))
			}
			t.faultIf(n%64 != 0 && words[n/64]>>(n%64) != 0, mat.ErrArgument)
		}
		got, err := mask.FromWords(words, shape...)
		masks().check(t, got, err, shape, bit)
	})
}
