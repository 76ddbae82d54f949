package kernel

// A Plane is storage seen in two dimensions. Its element (i, j) is element
// At + i*Row + j*Col of Data.
type Plane struct {
	Data         []byte
	At, Row, Col int
}

// T returns the transpose of p.
func (p Plane) T() Plane { return Plane{p.Data, p.At, p.Col, p.Row} }

// From returns the part of p that starts at (i, j).
func (p Plane) From(i, j int) Plane {
	p.At += i*p.Row + j*p.Col
	return p
}

// Raw are the types that kernels move elements as, whatever they mean.
type Raw interface{ uint16 | uint32 | uint64 }
