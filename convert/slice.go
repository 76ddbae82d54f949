package convert

import (
	"math"

	"golang.org/x/exp/constraints"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/stored"
	"github.com/cumulus/cumulus/mat"
)

// FromSlice is [mat.New] for any of Go's integers and floats, such as the bytes
// of an image. It copies data. A float may be rounded to a narrower float; any
// other change of value is [mat.ErrRange].
func FromSlice[To mat.Element, From constraints.Integer | constraints.Float](data []From, shape ...int) (*mat.Dense[To], error) {
	c := layout.Check{Package: "convert", Op: "FromSlice"}
	v := stored.Array(&c, elem.KindOf[To](), shape, stored.TypeOf[From](), mem.Cast[byte](data))
	if c.Err != nil {
		return nil, c.Err
	}
	return array.Wrap[mat.Dense[To]](v), nil
}

// ToSlice returns a copy of a's elements in row-major order. To a float they are
// rounded once. To an integer they are cut toward zero and saturate, and NaN gives 0.
func ToSlice[To constraints.Integer | constraints.Float, From mat.Element](a mat.Matrix[From]) ([]To, error) {
	c := layout.Check{Package: "convert", Op: "ToSlice"}
	v, to := array.Input[mat.Dense[From]](&c, "a", a), stored.TypeOf[To]()
	array.CheckRoom(&c, v.Shape, kindOfSize[to.Size()])
	if c.Err != nil {
		return nil, c.Err
	}
	result := make([]To, v.Len())
	if to == stored.Float64 || to == stored.Float32 {
		elementwise.Copy(&array.View{Layout: layout.RowMajor(v.Shape), Data: mem.Cast[byte](result), Kind: kindOfSize[to.Size()]}, &v)
		return result, nil
	}
	rest, limits := result, limitsOf[To](8*to.Size())
	elementwise.Each(v, func(run []byte) {
		n := len(run) / v.Kind.Size()
		for i := range n {
			rest[i] = limits.saturate(elem.Load(v.Kind, run, i), v.Kind.IsInt())
		}
		rest = rest[n:]
	})
	return result, nil
}

// kindOfSize has the narrowest float of at least so many bytes.
var kindOfSize = [...]elem.Kind{1: elem.Float16, 2: elem.Float16, 4: elem.Float32, 8: elem.Float64}

// limits are the range of the integer type N.
type limits[N constraints.Integer | constraints.Float] struct {
	lowest  int64
	highest uint64
}

func limitsOf[N constraints.Integer | constraints.Float](bits int) limits[N] {
	var zero N
	if isSigned := zero-1 < 0; isSigned {
		return limits[N]{-1 << (bits - 1), 1<<(bits-1) - 1}
	}
	return limits[N]{0, math.MaxUint64 >> (64 - bits)}
}

func (l limits[N]) saturate(n elem.Number, isInt bool) N {
	switch i, x := n.Int64(), n.Float64(); {
	case isInt && i < 0:
		return N(max(i, l.lowest))
	case isInt:
		return N(min(uint64(i), l.highest))
	case x <= float64(l.lowest):
		return N(l.lowest)
	case x >= float64(l.highest):
		return N(l.highest)
	case math.IsNaN(x):
		return 0
	default:
		return N(x)
	}
}
