package mat

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/stored"
)

// MarshalJSON returns d as an object with its type, its shape and its elements
// in row-major order:
//
//	{"dtype":"float64","shape":[2,2],"data":[1,2.5,"NaN","-Infinity"]}
//
// What JSON's numbers cannot hold is a string: NaN, the infinities, and
// integers from ±2^53 on.
func (d Dense[T]) MarshalJSON() ([]byte, error) { return stored.MarshalJSON(array.ViewOf(&d)), nil }

// UnmarshalJSON replaces d, shape and storage, with what MarshalJSON wrote. From
// another element type, a float may be rounded to a narrower float, and any other
// change of value is [ErrRange]. An error or a JSON null leaves d as it was.
func (d *Dense[T]) UnmarshalJSON(data []byte) error { return stored.UnmarshalJSON("mat", d, data) }

// MarshalBinary returns d's type, shape and exact bits, in a versioned form that
// is the same on every processor. Package encoding/gob uses it.
func (d Dense[T]) MarshalBinary() ([]byte, error) { return stored.MarshalBinary(array.ViewOf(&d)), nil }

// UnmarshalBinary is UnmarshalJSON for what MarshalBinary wrote. It keeps no part of data.
func (d *Dense[T]) UnmarshalBinary(data []byte) error { return stored.UnmarshalBinary("mat", d, data) }
