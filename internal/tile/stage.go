package tile

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Stage presents rectangles of one operand as packed rows of the kind that a
// kernel wants. One that is like that already is used where it lies.
type Stage struct {
	// NonTemporal has an output written around the cache, until Close.
	NonTemporal bool
	// Ahead, unless it is 0, has each such write copied from a buffer, while the memory so many bytes on is prefetched.
	Ahead int

	have, want elem.Kind
	data       []byte
	bands      *array.Bands
	at         int

	gathered mem.Buffer // holds the operand's own kind
	recast   mem.Buffer // holds the wanted kind
	held     Rect       // the rectangle last read, which a broadcast repeats
	heldData []byte
}

// Open points s at v. Until Close, it may be opened again only for the same storage.
func (s *Stage) Open(v *array.View, want elem.Kind) {
	s.data, s.bands, s.at, s.have, s.want = v.Data, v.Bands, v.At, v.Kind, want
}

// Close completes the writes, and lets go of the operand.
func (s *Stage) Close() {
	if s.data != nil || s.bands != nil {
		s.closeOpen()
	}
}

// closeOpen is apart, so that Close is inlined.
func (s *Stage) closeOpen() {
	if s.NonTemporal {
		move.Fence()
	}
	s.data, s.bands, s.heldData, s.held, s.NonTemporal, s.Ahead = nil, nil, nil, Rect{}, false, 0
}

// Data returns the operand's storage.
func (s *Stage) Data() []byte { return s.data }

// Kind returns the operand's own kind.
func (s *Stage) Kind() elem.Kind { return s.have }

// DataFrom returns the operand's storage from an element on, which starts a byte.
func (s *Stage) DataFrom(element int) []byte { return s.data[s.have.Bytes(element):] }

// Plane returns r in the storage of an operand that has no bands.
func (s *Stage) Plane(r Rect) kernel.Plane {
	return kernel.Plane{Data: s.data, At: s.at + r.At, Row: r.Row, Col: r.Col}
}

// Point sets p as Plane would, for assembly, which does not look whether r lies within the storage.
// A result by value would be copied just after it is stored, which stalls a small call.
func (s *Stage) Point(p *kernel.Plane, r *Rect) {
	p.At, p.Row, p.Col = s.at+r.At, r.Row, r.Col
	p.Data = s.data[:s.have.Bytes(p.At+(r.Rows-1)*r.Row+(r.Cols-1)*r.Col+1):len(s.data)]
}

// Source is Plane for any input.
func (s *Stage) Source(r Rect) array.Source { return array.Source{Plane: s.Plane(r), Bands: s.bands} }

// InPlace returns r's own storage if that is packed, and else nil.
func (s *Stage) InPlace(r Rect) []byte {
	at := s.at + r.At
	hasGaps := r.places != nil || r.Col != 1 && r.Cols > 1 || r.Row != r.Cols && r.Rows > 1
	if hasGaps || s.bands != nil || s.have == elem.Bit && at&63 != 0 {
		return nil
	}
	return s.data[s.have.Bytes(at):len(s.data):len(s.data)][:s.have.Bytes(r.Rows*r.Cols)]
}

// Read returns the elements of r.
func (s *Stage) Read(r Rect) []byte {
	if r == s.held {
		return s.heldData
	}
	n, data := r.Rows*r.Cols, s.InPlace(r)
	if data == nil && s.recastsRows(r) {
		s.held, s.heldData = r, s.recast.Take(s.want.Bytes(n))
		widen := cast.Staging(s.want, s.have)
		for i := range r.Rows {
			widen.Run(s.heldData[s.want.Bytes(i*r.Cols):], s.row(r, i), nil, nil, r.Cols)
		}
		return s.heldData
	}
	if data == nil && s.turnsFewRowsOfBits(r) {
		marks := s.recast.Take(s.want.Bytes(n))
		s.gather(marks, r.T())
		apart := r.T().Packed(Recast(&s.gathered, s.want, s.have, marks, n))
		s.held, s.heldData = r, marks
		move.Rect(s.want, r.Packed(marks), apart.T(), r.Rows, r.Cols)
		return marks
	}
	if data == nil {
		data = s.gathered.Take(s.have.Bytes(n))
		s.gather(data, r)
	}
	s.held, s.heldData = r, Recast(&s.recast, s.want, s.have, data, n)
	return s.heldData
}

// recastsRows reports whether r has another kind than is wanted, in rows that are long enough to convert where they lie.
func (s *Stage) recastsRows(r Rect) bool {
	return s.have != s.want && r.Col == 1 && r.places == nil && s.bands == nil && s.have.Bytes(r.Cols) >= longRowBytes && s.have != elem.Bit && s.want != elem.Bit
}

// turnsFewRowsOfBits reports whether r's columns are such, and so are turned sooner as numbers than in squares of 64 bits.
func (s *Stage) turnsFewRowsOfBits(r Rect) bool {
	const mostColumns = 16
	return s.have == elem.Bit && s.want != elem.Bit && r.Row == 1 && r.Col > 1 && r.Cols > 1 && r.Cols <= mostColumns && r.Rows >= 64 && r.places == nil
}

// row returns the storage from the start of one of r's rows on.
func (s *Stage) row(r Rect, i int) []byte { return s.DataFrom(s.at + r.At + i*r.Row) }

func (s *Stage) gather(dst []byte, r Rect) {
	switch {
	case s.bands != nil:
		s.expand(dst, r)
	case r.places != nil:
		move.Pick(s.have, dst, s.Plane(r), r.Rows, r.Places())
	default:
		move.Rect(s.have, kernel.Plane{Data: dst, Row: r.Cols, Col: 1}, kernel.Plane{Data: s.data, At: s.at + r.At, Row: r.Row, Col: r.Col}, r.Rows, r.Cols)
	}
}

// expand is gather for bands.
func (s *Stage) expand(dst []byte, r Rect) {
	src := s.Source(r)
	if r.places == nil {
		src.CopyTo(s.have, r.Packed(dst), r.Rows, r.Cols)
	}
	for j, place := range r.Places() {
		src.At = s.at + r.At + place
		src.CopyTo(s.have, r.Packed(dst).From(0, j), r.Rows, 1)
	}
}

// Recast returns n elements in another kind, using room if that is not their own.
func Recast(room *mem.Buffer, to, from elem.Kind, data []byte, n int) []byte {
	if to == from {
		return data
	}
	result := room.Take(to.Bytes(n))
	cast.Staging(to, from).Run(result, data, nil, nil, n)
	return result
}

// Spaced returns r's own storage if it has the wanted kind and its columns are
// neighbours, and else nil.
func (s *Stage) Spaced(r Rect) []byte {
	if s.have != s.want || r.Col != 1 || s.bands != nil {
		return nil
	}
	return s.data[s.have.Bytes(r.At):len(s.data):len(s.data)][:s.have.Bytes((r.Rows-1)*r.Row+r.Cols)]
}

// Rows is Read for a kernel that takes rows any distance apart.
func (s *Stage) Rows(r Rect) kernel.Plane {
	if data := s.Spaced(r); data != nil {
		return kernel.Plane{Data: data, Row: r.Row, Col: 1}
	}
	return r.Packed(s.Read(r))
}

// Target returns where a kernel is to put the elements of r, for Write.
func (s *Stage) Target(r Rect) []byte {
	if s.have == s.want && s.Ahead == 0 {
		if data := s.InPlace(r); data != nil {
			return data
		}
	}
	return s.recast.Take(s.want.Bytes(r.Rows * r.Cols))
}

// Apply runs k, around the cache if dst is the operand's own storage and that is wanted.
func (s *Stage) Apply(k *kernel.Map, dst []byte, in *[3][]byte, n int) {
	if s.NonTemporal && mem.Address(dst)-mem.Address(s.data) < uintptr(len(s.data)) {
		k.RunNonTemporal(dst, in[0], in[1], in[2], n)
	} else {
		k.Run(dst, in[0], in[1], in[2], n)
	}
}

// longRowBytes is the shortest row, in bytes, that is mostly whole cache lines.
const longRowBytes = 512

// Write makes data the elements of r.
func (s *Stage) Write(r Rect, data []byte) {
	n, own := r.Rows*r.Cols, s.InPlace(r)
	if s.have != s.want {
		stored, narrow := own, cast.Staging(s.have, s.want)
		if s.Ahead != 0 { // only a copy prefetches
			stored = nil
		} else if own == nil && s.recastsRows(r) {
			for i := range r.Rows {
				s.Apply(&narrow, s.row(r, i), &[3][]byte{data[s.want.Bytes(i*r.Cols):]}, r.Cols)
			}
			return
		}
		if stored == nil {
			stored = s.gathered.Take(s.have.Bytes(n))
		}
		s.Apply(&narrow, stored, &[3][]byte{data}, n)
		data = stored
	}
	if mem.Address(data) == mem.Address(own) {
		return
	}
	switch rowBytes := s.have.Bytes(r.Cols); {
	case r.places != nil:
		move.Put(s.have, s.Plane(r), data, r.Rows, r.Places())
	case s.NonTemporal && own != nil:
		move.NonTemporal(own, data[:len(own)], 1, 0, s.Ahead)
	case s.NonTemporal && r.Col == 1 && rowBytes >= longRowBytes:
		move.NonTemporal(s.row(r, 0), data[:r.Rows*rowBytes], r.Rows, s.have.Bytes(r.Row), s.Ahead)
	default:
		move.Rect(s.have, s.Plane(r), r.Packed(data), r.Rows, r.Cols)
	}
}
