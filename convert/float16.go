package convert

import (
	"github.com/x448/float16"

	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/mat"
)

// FromFloat16 is [mat.New] for the numbers of github.com/x448/float16. It shares data.
func FromFloat16(data []float16.Float16, shape ...int) (*mat.Dense[mat.Float16], error) {
	return host.New[mat.Dense[mat.Float16]]("convert", "FromFloat16", mem.Cast[mat.Float16](data), shape)
}

// ToFloat16 is [mat.Dense.Data] for the numbers of github.com/x448/float16. It
// shares storage when Data does.
func ToFloat16(a *mat.Dense[mat.Float16]) []float16.Float16 {
	return mem.Cast[float16.Float16](a.Data())
}
