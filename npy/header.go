package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/stored"
	"github.com/cumulus/cumulus/mat"
)

// MaxHeader is the most bytes that a file's header may have. NumPy writes about 128.
const MaxHeader = 1 << 20

// A file is the magic, two bytes of version, the length of the header's text,
// that text, and the elements. See numpy.lib.format.
const magic = "\x93NUMPY"

// A header describes the elements that follow it.
type header struct {
	shape     []int
	element   stored.Type
	isSwapped bool // the bytes are not in this processor's order
	isFortran bool // the first axis varies fastest
}

// typeCodes has NumPy's names for the types, without the byte order.
var typeCodes = [...]string{
	stored.Float64: "f8", stored.Float32: "f4", stored.Float16: "f2", stored.Bool: "b1",
	stored.Int8: "i1", stored.Int16: "i2", stored.Int32: "i4", stored.Int64: "i8",
	stored.Uint8: "u1", stored.Uint16: "u2", stored.Uint32: "u4", stored.Uint64: "u8",
}

// encode returns the start of a version 1 file, for elements in this processor's order.
func (h header) encode() []byte {
	order := "<"
	if h.element.Size() == 1 {
		order = "|"
	} else if stored.IsBigEndian() {
		order = ">"
	}
	lengths := strings.ReplaceAll(strings.Trim(fmt.Sprint(h.shape), "[]"), " ", ", ")
	if len(h.shape) == 1 {
		lengths += ","
	}
	text := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }", order, typeCodes[h.element], lengths)

	const prefix, alignment = len(magic) + 4, 64
	size := layout.RoundUp(prefix+len(text)+1, alignment) - prefix
	return fmt.Appendf(binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(size)), "%-*s\n", size-1, text)
}

// readHeader takes exactly the header's bytes.
func (r *reader) readHeader() {
	var start [len(magic) + 2]byte
	n, err := io.ReadFull(r.source, start[:])
	got := string(start[:min(n, len(magic))])
	switch major, minor := start[len(magic)], start[len(magic)+1]; {
	case errors.Is(err, io.EOF):
		r.Fail(errors.Join(io.EOF, io.ErrUnexpectedEOF), "there is no array to read")
	case strings.HasPrefix(got, "PK"):
		r.Fail(mat.ErrArgument, "this is a zip archive, such as an .npz file; open it with archive/zip and read a member")
	case !strings.HasPrefix(magic, got):
		r.Fail(mat.ErrArgument, "this is no .npy file: it begins with %q", got)
	case err != nil:
		r.failToRead(err, "its header")
	case major < 1 || major > 3 || minor != 0:
		r.Fail(mat.ErrArgument, "the format's version is %d.%d, and only 1.0, 2.0 and 3.0 are known", major, minor)
	case major == 1:
		r.parseHeader(r.readHeaderText(2))
	default:
		r.parseHeader(r.readHeaderText(4))
	}
}

func (r *reader) readHeaderText(lengthBytes int) string {
	var length [4]byte
	_, err := io.ReadFull(r.source, length[:lengthBytes])
	var text strings.Builder
	if size := binary.LittleEndian.Uint32(length[:]); size > MaxHeader {
		r.Fail(errors.Join(mat.ErrArgument, mat.ErrTooLarge), "the header has %d bytes, above the limit of %d", size, MaxHeader)
	} else if err == nil {
		_, err = io.CopyN(&text, r.source, int64(size))
	}
	if err != nil {
		r.failToRead(err, "its header")
	}
	return text.String()
}

// setType takes NumPy's description of a type, such as "<f8" or ">M8[ns]".
func (r *reader) setType(descr string) {
	code := descr
	if code != "" && strings.Contains("<>|=", code[:1]) {
		code = code[1:]
	}
	r.isSwapped = strings.HasPrefix(descr, "<") && stored.IsBigEndian() || strings.HasPrefix(descr, ">") && !stored.IsBigEndian()
	if name, _, _ := strings.Cut(code, "["); name == "M8" || name == "m8" {
		code = "i8"
	}
	for t, known := range typeCodes {
		if code == known && code != "" {
			r.element = stored.Type(t)
			return
		}
	}
	what := "a type that is not known"
	switch strings.TrimRight(code, "0123456789") {
	case "O":
		what = "Python objects, which are never unpickled"
	case "S", "U", "T", "a":
		what = "strings"
	case "V":
		what = "records"
	case "c":
		what = "complex numbers"
	case "f":
		what = "floats that are not of 16, 32 or 64 bits"
	}
	r.refuseType(fmt.Sprintf("%s (%.40q)", what, descr))
}

func (r *reader) refuseType(what string) {
	r.Fail(mat.ErrArgument, "the file holds %s; only booleans, integers, floats and dates are read", what)
}

// addLength takes the digits of one axis's length.
func (r *reader) addLength(digits string) {
	n, err := strconv.Atoi(digits)
	switch {
	case strings.HasPrefix(digits, "-"):
		r.Fail(mat.ErrArgument, "the shape has the negative length %.40s", digits)
	case err != nil:
		r.Fail(errors.Join(mat.ErrArgument, mat.ErrTooLarge), "the length %.40s does not fit an int", digits)
	case len(r.shape) == layout.MaxRank:
		r.Fail(errors.Join(mat.ErrArgument, mat.ErrTooLarge), "the rank is above the limit of %d", layout.MaxRank)
	}
	r.shape = append(r.shape, n)
}
