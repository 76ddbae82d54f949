package npy

import (
	"slices"
	"strings"

	"github.com/cumulus/cumulus/mat"
)

// A literal is what remains to be parsed of a header's text, a Python dict:
//
//	{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }
type literal struct {
	*reader
	rest string
}

func (r *reader) parseHeader(text string) {
	l, missing := literal{r, text}, []string{"descr", "fortran_order", "shape"}
	l.items("{", "}", func() {
		key := l.quoted()
		if !slices.Contains(missing, key) {
			r.Fail(mat.ErrArgument, "the header has an unknown or repeated key, %.40q", key)
		}
		missing = slices.DeleteFunc(missing, func(k string) bool { return k == key })
		l.expect(":")
		l.value(key)
	})
	if len(missing) > 0 {
		r.Fail(mat.ErrArgument, "the header has no %q", missing[0])
	}
	if strings.TrimSpace(l.rest) != "" {
		l.failToFind("its end")
	}
}

func (l *literal) value(key string) {
	switch {
	case key == "shape":
		l.items("(", ")", l.length)
	case key == "descr" && l.accept("["):
		l.refuseType("records (a structured type)")
	case key == "descr":
		l.setType(l.quoted())
	case l.accept("True"):
		l.isFortran = true
	case !l.accept("False"):
		l.failToFind("True or False")
	}
}

// items parses a list between brackets, whose last comma is optional.
func (l *literal) items(opening, closing string, item func()) {
	l.expect(opening)
	for l.Err == nil && !l.accept(closing) {
		item()
		if !l.accept(",") {
			l.expect(closing)
			return
		}
	}
}

// length parses 2, Python 2's 2L, or NumPy 2's np.int64(2).
func (l *literal) length() {
	isCall := l.accept("np.") || l.accept("numpy.")
	if isCall {
		l.takeAll("abcdefghijklmnopqrstuvwxyz0123456789_")
		l.expect("(")
	}
	digits := l.takeAll("-0123456789")
	if digits == "" || strings.Contains(digits[1:], "-") {
		l.failToFind("a length")
	}
	l.addLength(digits)
	if isCall {
		l.expect(")")
	} else {
		l.takeAll("Ll")
	}
}

func (l *literal) quoted() string {
	l.accept("u") // Python 2's mark of Unicode
	for _, quote := range []string{"'", `"`} {
		if l.accept(quote) {
			text, rest, _ := strings.Cut(l.rest, quote)
			l.rest = rest
			return text
		}
	}
	l.failToFind("a string")
	return ""
}

// accept takes token, and reports whether it came next.
func (l *literal) accept(token string) (found bool) {
	l.rest, found = strings.CutPrefix(strings.TrimSpace(l.rest), token)
	return found
}

func (l *literal) expect(token string) {
	if !l.accept(token) {
		l.failToFind(`"` + token + `"`)
	}
}

// takeAll takes the longest run of the given characters.
func (l *literal) takeAll(characters string) string {
	text := strings.TrimSpace(l.rest)
	l.rest = strings.TrimLeft(text, characters)
	return text[:len(text)-len(l.rest)]
}

func (l *literal) failToFind(what string) {
	l.Fail(mat.ErrArgument, "the header has %.40q where %s should be", l.rest, what)
}
