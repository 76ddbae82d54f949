package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// A window is a rectangle of an operand: a kernel.Plane without the storage,
// and a size. With places, its columns lie at those from first on; see grid.
type window struct {
	at, row, col, rows, cols int
	places                   *[]int
	first                    int
}

func rectangle(at, row, col, rows, cols int) window {
	return window{at: at, row: row, col: col, rows: rows, cols: cols}
}

func (w window) transposed() window { return rectangle(w.at, w.col, w.row, w.cols, w.rows) }

func (w window) columns() []int { return (*w.places)[w.first:][:w.cols] }

// A stage presents windows of one operand as packed rows of the kind that a
// kernel wants. One that is like that already is used where it lies.
type stage struct {
	data       []byte
	at         int
	have, want elem.Kind
	streams    bool // write past the cache

	raw, cooked mem.Buffer
	held        window // the window last staged, which a broadcast repeats
	heldData    []byte
}

func (s *stage) open(v *View, want elem.Kind) {
	s.data, s.at, s.have, s.want = v.Data, v.At, v.Kind, want
}

func (s *stage) plane(w window) kernel.Plane {
	return kernel.Plane{Data: s.data, At: s.at + w.at, Row: w.row, Col: w.col}
}

func packed(data []byte, w window) kernel.Plane { return kernel.Plane{Data: data, Row: w.cols, Col: 1} }

// inPlace returns w's own storage if that is packed, and else nil.
func (s *stage) inPlace(w window) []byte {
	at := s.at + w.at
	if w.places != nil || w.col != 1 && w.cols > 1 || w.row != w.cols && w.rows > 1 || s.have == elem.Bit && at&63 != 0 {
		return nil
	}
	return s.data[s.have.Bytes(at):][:s.have.Bytes(w.rows*w.cols)]
}

// read returns the elements of w.
func (s *stage) read(w window) []byte {
	if w == s.held {
		return s.heldData
	}
	n, data := w.rows*w.cols, s.inPlace(w)
	if data == nil {
		data = s.raw.Take(s.have.Bytes(n))
		if w.places != nil {
			move.Pick(s.have, data, s.plane(w), w.rows, w.columns())
		} else {
			move.Block(s.have, packed(data, w), s.plane(w), w.rows, w.cols)
		}
	}
	s.held, s.heldData = w, recast(&s.cooked, s.want, s.have, data, n)
	return s.heldData
}

// recast returns n elements in another kind, using room if that is not their own.
func recast(room *mem.Buffer, to, from elem.Kind, data []byte, n int) []byte {
	if to == from {
		return data
	}
	result := room.Take(to.Bytes(n))
	cast.To[to][from].Run(result, data, nil, nil, n)
	return result
}

// spaced returns w's own storage if it has the wanted kind and its columns are
// neighbours, and else nil.
func (s *stage) spaced(w window) []byte {
	if s.have != s.want || w.col != 1 {
		return nil
	}
	return s.data[s.have.Bytes(w.at):][:s.have.Bytes((w.rows-1)*w.row+w.cols)]
}

// rows is read for a kernel that takes rows any distance apart.
func (s *stage) rows(w window) kernel.Plane {
	if data := s.spaced(w); data != nil {
		return kernel.Plane{Data: data, Row: w.row, Col: 1}
	}
	return packed(s.read(w), w)
}

// target returns where a kernel is to put the elements of w, for write.
func (s *stage) target(w window) []byte {
	if s.have == s.want {
		if data := s.inPlace(w); data != nil {
			return data
		}
	}
	return s.cooked.Take(s.want.Bytes(w.rows * w.cols))
}

// run applies k, past the cache if dst is the operand's own storage and that is wanted.
func (s *stage) run(k *kernel.Map, dst []byte, in *[3][]byte, n int) {
	if s.streams && mem.Address(dst)-mem.Address(s.data) < uintptr(len(s.data)) {
		k.Stream(dst, in[0], in[1], in[2], n)
	} else {
		k.Run(dst, in[0], in[1], in[2], n)
	}
}

// write makes data the elements of w.
func (s *stage) write(w window, data []byte) {
	n, own := w.rows*w.cols, s.inPlace(w)
	if s.have != s.want {
		raw := own
		if own == nil {
			raw = s.raw.Take(s.have.Bytes(n))
		}
		s.run(cast.To[s.have][s.want], raw, &[3][]byte{data}, n)
		data = raw
	}
	switch rowBytes := s.have.Bytes(w.cols); {
	case mem.Address(data) == mem.Address(own):
	case w.places != nil:
		move.Put(s.have, s.plane(w), data, w.rows, w.columns())
	case s.streams && own != nil:
		move.Stream(own, data)
	case s.streams && w.col == 1 && rowBytes >= streamRow:
		for i := range w.rows {
			move.Stream(s.data[s.have.Bytes(w.at+i*w.row):], data[i*rowBytes:][:rowBytes])
		}
	default:
		move.Block(s.have, s.plane(w), packed(data, w), w.rows, w.cols)
	}
}

// streamRow is the shortest row, in bytes, that is mostly whole cache lines.
const streamRow = 512

// StreamAbove is the size in bytes from which a result is written past the
// cache, where little of it would stay. Only tests change it.
var StreamAbove = 16 << 20

func shouldStream(dst *View) bool {
	return dst.Kind.Size()*dst.Len() >= StreamAbove && move.CanStream()
}
