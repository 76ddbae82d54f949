package mat

import (
	"fmt"
	"strings"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/format"
	"github.com/cumulus/cumulus/internal/layout"
)

// Format prints d as nested, aligned rows, with the verb and its flags applied
// to each element: %v, %d, %.2f, %g and so on. An array of more than 1000
// elements is shown by its corners.
func (d Dense[T]) Format(f fmt.State, verb rune) {
	printElements(f, verb, d.arrangement(), func(offset int) T { return d.storage()[offset] })
}

func printElements[T Element](f fmt.State, verb rune, l *layout.Layout, element func(offset int) T) {
	asFloat := elem.KindOf[T]().IsInt() && strings.ContainsRune("eEfFgG", verb)
	format.Array(f, verb, l, func(offset int) any {
		if asFloat {
			return elem.NumberOf(element(offset)).Float64()
		}
		return element(offset)
	})
}
