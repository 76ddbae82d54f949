package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// A cursor is how a plain kernel walks down one lane of a plane.
type cursor[T elem.Native] struct {
	data     []T
	at, step int
}

func cursorOn[T elem.Native](p *kernel.Plane, step, lane int) cursor[T] {
	return cursor[T]{mem.Cast[T](p.Data), p.At + step*p.Row + lane*p.Col, p.Row}
}

func (c cursor[T]) get(i int) T    { return c.data[c.at+i*c.step] }
func (c cursor[T]) set(i int, v T) { c.data[c.at+i*c.step] = v }

// marks reports whether a plane of marks is set at a step of a lane.
func marks[A elem.Native](p *kernel.Plane, step, lane int) bool {
	return cursorOn[A](p, step, lane).get(0) != 0
}

// empty returns a part of the empty state.
func empty[A elem.Native](t *Tile, part int) A { return mem.Cast[A](t.Empty[part:])[0] }

func isNaN[T elem.Native](x T) bool { return x != x }
