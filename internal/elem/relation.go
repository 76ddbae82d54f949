package elem

import "math"

// A Relation is one of the six comparisons.
type Relation uint8

// The relations.
const (
	Equal Relation = iota
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
)

// Against restates "x r n", for x of kind k, as the same test against a number
// that Fits k. That makes x > 2.5 and x < 1<<40 exact on integers.
func (r Relation) Against(k Kind, n Number) (Relation, Number) {
	if n.Fits(k) {
		return r, n
	}
	below := r == Less || r == LessEqual
	var always bool
	switch side := n.side(k); {
	case r == Equal || r == NotEqual || n.IsNaN():
		always = r == NotEqual
	case side != 0:
		always = below == (side > 0)
	case below:
		return LessEqual, Float(math.Floor(n.f))
	default:
		return Greater, Float(math.Floor(n.f))
	}
	lowest, _ := Limits(k)
	if always {
		return GreaterEqual, lowest
	}
	return Less, lowest
}
