package mat

import (
	"fmt"
	"strings"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/format"
)

// Format prints d as nested, aligned rows, with the verb and its flags applied
// to each element: %v, %d, %.2f, %g and so on. An array of more than 1000
// elements is shown by its corners.
func (d *Dense[T]) Format(f fmt.State, verb rune) {
	asFloat := elem.KindOf[T]().IsInt() && strings.ContainsRune("eEfFgG", verb)
	format.Array(f, verb, d.arrangement(), func(offset int) any {
		v := d.storage()[offset]
		if half, ok := any(v).(interface{ Float32() float32 }); ok {
			return half.Float32()
		}
		if asFloat {
			return elem.NumberOf(v).Float64()
		}
		return v
	})
}
