package lanes

import "github.com/cumulus/cumulus/internal/elem"

// A form is the options of a tile. Like a rule it is a type, so that the common
// ones get loops with no test of an option in them. The general one asks the tile.
type form interface {
	usual | skipping | excluding | restarting | general
}

type (
	usual      [0]struct{}
	skipping   [1]struct{} // of NaN
	excluding  [2]struct{}
	restarting [4]struct{} // only chooses a loop
	general    [8]struct{}
)

// formOf returns the sum of the lengths of the forms of t's options.
func formOf(t *Tile) (length int) {
	if t.Op.SkipNaN {
		length += len(skipping{})
	}
	if t.Exclusive != 0 {
		length += len(excluding{})
	}
	if t.Marked {
		length += len(restarting{})
	}
	return length
}

func skipsNaN[F form](t *Tile) bool {
	var f F
	return len(f) == len(skipping{}) || len(f) == len(general{}) && t.Op.SkipNaN
}

func isExclusive[F form](t *Tile) bool {
	var f F
	return len(f) == len(excluding{}) || len(f) == len(general{}) && t.Exclusive != 0
}

func restarts[F form](t *Tile) bool {
	var f F
	return len(f) == len(general{}) && t.Marked
}

// isFloat lets the linker drop the loops that skip NaN for integers.
func isFloat[T elem.Native]() bool { return T(1)/2 != 0 }
