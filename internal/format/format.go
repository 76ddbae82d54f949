// Package format prints arrays.
package format

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/cumulus/cumulus/internal/layout"
)

// limit is the most elements that are printed.
const limit = 1000

// Array prints the elements of l as nested, aligned rows. Element returns the
// value to format for an offset. A large array is shown by its corners.
func Array(f fmt.State, verb rune, l *layout.Layout, element func(offset int) any) {
	if l.Len() == 0 {
		fmt.Fprint(f, "[]")
		return
	}
	directive := fmt.FormatString(f, verb)
	p := printer{Layout: l, head: l.Len()}
	for _, ends := range [][2]int{{3, 3}, {1, 1}, {1, 0}} {
		if p.shown() > limit {
			p.head, p.tail = ends[0], ends[1]
		}
	}
	// The first pass measures the cells and the second pads them.
	width := 0
	p.cell = func(offset int) string {
		text := fmt.Sprintf(directive, element(offset))
		width = max(width, utf8.RuneCountInString(text))
		return fmt.Sprintf("%*s", width, text)
	}
	p.block(0, 0)
	fmt.Fprint(f, p.block(0, 0))
}

type printer struct {
	*layout.Layout
	head, tail int // elements shown at the ends of a long axis
	cell       func(offset int) string
}

func (p *printer) shown() int {
	count := 1
	for _, n := range p.Shape {
		count *= min(n, p.head+p.tail)
	}
	return count
}

func (p *printer) block(axis, offset int) string {
	if axis == len(p.Shape) {
		return p.cell(offset)
	}
	var parts []string
	for i, n := 0, p.Shape[axis]; i < n; i++ {
		if i == p.head && i < n-p.tail {
			parts, i = append(parts, "..."), n-p.tail-1
			continue
		}
		parts = append(parts, p.block(axis+1, offset+i*p.Strides[axis]))
	}
	separator := " "
	if inner := len(p.Shape) - 1 - axis; inner > 0 {
		separator = strings.Repeat("\n", min(inner, 2)) + strings.Repeat(" ", axis+1)
	}
	return "[" + strings.Join(parts, separator) + "]"
}
