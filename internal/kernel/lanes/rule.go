package lanes

import "github.com/cumulus/cumulus/internal/elem"

// A rule is how a running value takes an element. The rules are types, told
// apart by their lengths, so that the compiler makes a loop for each and leaves
// the others' cases out. A function value would cost a call for every element.
type rule interface {
	adding | multiplying | rising | falling | replacing
}

type (
	adding      [adds]struct{}
	multiplying [multiplies]struct{}
	rising      [rises]struct{}
	falling     [falls]struct{}
	replacing   [replaces]struct{}
)

const (
	adds = iota
	multiplies
	rises
	falls
	replaces
)

// The functions below are kept small enough to be inlined. In each, x != x says that x is NaN.

// step returns a scan's running value after x. The later of a tie is the extreme.
func step[R rule, A elem.Native](s, x A, skipsNaN bool) A {
	var r R
	if skipsNaN && x != x {
		if len(r) != adds {
			return s
		}
		x = 0
	}
	switch {
	case len(r) == adds:
		return s + x
	case len(r) == multiplies:
		return s * x
	case len(r) == rises && x < s, len(r) == falls && x > s, !skipsNaN && s != s:
		return s
	}
	return x
}

// total is step for a reduction, whose order may not matter: -0 is below +0.
func total[R rule, A elem.Native](s, x A, skipsNaN bool) A {
	var r R
	switch {
	case skipsNaN && x != x:
		return s
	case len(r) == adds:
		return s + x
	case len(r) == multiplies:
		return s * x
	case skipsNaN && s != s:
		return x
	case len(r) == rises:
		return max(s, x)
	}
	return min(s, x)
}

// takes reports whether x replaces the running extreme s: the later of a tie
// does, and so does a NaN unless those are skipped.
func takes[R rule, A elem.Native](s, x A, skipsNaN bool) bool {
	var r R
	switch {
	case len(r) == rises && x < s, len(r) == falls && x > s:
		return false
	case x != x:
		return !skipsNaN
	}
	return s == s || skipsNaN // s is not NaN
}

// beats is takes for a search, which keeps the first of a tie.
func beats[R rule, A elem.Native](s, x A, skipsNaN bool) bool {
	var r R
	switch {
	case len(r) == rises && x <= s, len(r) == falls && x >= s:
		return false
	case x != x && skipsNaN:
		return false
	}
	return s == s || skipsNaN // s is not NaN
}
