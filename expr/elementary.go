package expr

import (
	"github.com/cumulus/cumulus/internal/kernel/elementary"
	"github.com/cumulus/cumulus/internal/op"
)

// Exp is [mat.Exp].
func (x Array[T]) Exp() Array[T] { return x.unary(&op.Exp, &elementary.Exp) }

// Log is [mat.Log].
func (x Array[T]) Log() Array[T] { return x.unary(&op.Log, &elementary.Log) }

// Sin is [mat.Sin].
func (x Array[T]) Sin() Array[T] { return x.unary(&op.Sin, &elementary.Sin) }

// Cos is [mat.Cos].
func (x Array[T]) Cos() Array[T] { return x.unary(&op.Cos, &elementary.Cos) }

// Tan is [mat.Tan].
func (x Array[T]) Tan() Array[T] { return x.unary(&op.Tan, &elementary.Tan) }

// Tanh is [mat.Tanh].
func (x Array[T]) Tanh() Array[T] { return x.unary(&op.Tanh, &elementary.Tanh) }

// Pow is [mat.Pow].
func (x Array[T]) Pow(y Array[T]) Array[T] { return x.binary(&op.Pow, &elementary.Pow, y) }
