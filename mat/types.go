package mat

// Int are the integer element types.
type Int interface{ int32 | int64 }

// Float are the floating-point element types.
type Float interface {
	float64 | float32 | Float16 | BFloat16
}

// Element are the types that an array can hold. Later releases may add types
// to Int and Float.
type Element interface{ Float | Int }

// Number are the types of a scalar argument.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~float32 | ~float64 | Float16 | BFloat16
}

// A Matrix is an input to an operation. Every gonum Matrix is a
// Matrix[float64], and a *Dense[T] of any rank is a Matrix[T].
type Matrix[T Element] interface {
	Dims() (r, c int)
	At(i, j int) T
}
