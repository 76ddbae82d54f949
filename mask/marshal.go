package mask

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/stored"
)

// MarshalJSON returns m in the form of [mat.Dense.MarshalJSON]:
//
//	{"dtype":"bool","shape":[2],"data":[true,false]}
func (m Dense) MarshalJSON() ([]byte, error) { return stored.MarshalJSON(array.ViewOf(&m)), nil }

// UnmarshalJSON replaces m, shape and storage, with what MarshalJSON wrote, or with
// an array of 0 and 1. An error or a JSON null leaves m as it was.
func (m *Dense) UnmarshalJSON(data []byte) error { return stored.UnmarshalJSON("mask", m, data) }

// MarshalBinary returns m in the form of [mat.Dense.MarshalBinary], with a bit for each element.
func (m Dense) MarshalBinary() ([]byte, error) { return stored.MarshalBinary(array.ViewOf(&m)), nil }

// UnmarshalBinary is UnmarshalJSON for what MarshalBinary wrote. It keeps no part of data.
func (m *Dense) UnmarshalBinary(data []byte) error { return stored.UnmarshalBinary("mask", m, data) }
