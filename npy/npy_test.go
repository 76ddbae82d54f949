package npy_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/npy"
)

// withHeader returns a file of the given version, with any text for a header.
func withHeader(version byte, header string, elements []byte) []byte {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(header)))
	if version == 1 {
		length = length[:2]
	}
	return slices.Concat([]byte("\x93NUMPY"), []byte{version, 0}, length, []byte(header), elements)
}

// file returns a file in C order, whose byte order is that of descr.
func file[N any](descr, shape string, elements ...N) []byte {
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", descr, shape)
	return withHeader(1, header, mat.Must(binary.Append(nil, order, elements)))
}

func inFortranOrder(file []byte) []byte {
	return bytes.Replace(file, []byte("False"), []byte("True "), 1)
}

// stream hides how long data is.
func stream(data []byte) io.Reader { return struct{ io.Reader }{bytes.NewReader(data)} }

func read[T mat.Element](data []byte) (*mat.Dense[T], error) {
	return npy.Read[T](bytes.NewReader(data))
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	t.Run("float64", roundTrip[float64])
	t.Run("float32", roundTrip[float32])
	t.Run("float16", roundTrip[mat.Float16])
	t.Run("bfloat16", roundTrip[mat.BFloat16])
	t.Run("int32", roundTrip[int32])
	t.Run("int64", roundTrip[int64])
}

func roundTrip[T mat.Element](t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		p := kit.Values[T](c, c.Shape(0))
		marks := kit.Tabulate(p.Shape, func(int) bool { return c.OneIn(2) })
		var both bytes.Buffer
		if err := errors.Join(npy.Write(&both, kit.Matrix(c, p)), npy.WriteMask(&both, mat.Must(mask.New(marks.Data, p.Shape...)))); err != nil {
			c.Fatal(err)
		}
		r := kit.Pick(c, stream(both.Bytes()), io.Reader(bytes.NewReader(both.Bytes())))
		a, err := npy.Read[T](r)
		kit.Expect(c, p, a, err)
		m, err := npy.ReadMask(r)
		kit.Compare(c, marks, kit.Plain[bool]{Shape: m.Shape(), Data: m.Bools()}, err, func(a, b bool) bool { return a == b })
		if _, err := npy.Read[T](r); !errors.Is(err, io.EOF) {
			c.Fatalf("after the last array: %v", err)
		}
	})
}

func TestTheHeaderIsNumPys(t *testing.T) {
	var got bytes.Buffer
	err := npy.Write(&got, mat.Vector([]int32{1, -2}))
	header := fmt.Sprintf("%-117s\n", "{'descr': '<i4', 'fortran_order': False, 'shape': (2,), }")
	if want := withHeader(1, header, []byte{1, 0, 0, 0, 0xfe, 0xff, 0xff, 0xff}); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("got error %v and %q", err, &got)
	}
}

func TestEveryStoredFormIsRead(t *testing.T) {
	const pair = "(2,)"
	bytePair := []byte{1, 200}
	for name, data := range map[string][]byte{
		"uint8": file("|u1", pair, bytePair...), "int16": file[int16]("<i2", pair, 1, 200), "uint16": file[uint16](">u2", pair, 1, 200),
		"int32": file[int32](">i4", pair, 1, 200), "uint32": file[uint32]("<u4", pair, 1, 200), "uint64": file[uint64](">u8", pair, 1, 200),
		"float16": file[uint16](">f2", pair, 0x3c00, 0x5a40), "float32": file[float32](">f4", pair, 1, 200), "float64": file[float64](">f8", pair, 1, 200),
		"datetime64": file[int64]("<M8[ns]", pair, 1, 200), "timedelta64": file[int64](">m8[D]", pair, 1, 200),
		"Python 2's long": file("|u1", "(2L,)", bytePair...), "NumPy's int64": file("|u1", "(np.int64(2),)", bytePair...),
		"version 2": withHeader(2, "{u'shape':(2,),u'fortran_order':True,u'descr':u'u1'}", bytePair),
		"version 3": withHeader(3, `{"descr": "|u1", "fortran_order": False, "shape": ( 2 , )}`, bytePair),
	} {
		if got, err := npy.Read[float32](iotest.OneByteReader(bytes.NewReader(data))); err != nil || !slices.Equal(got.Data(), []float32{1, 200}) {
			t.Errorf("%s: got %v and error %v", name, got, err)
		}
	}
	for want, got := range map[string]any{
		"[-128]":                             mat.Must(read[int32](file[int8]("|i1", "(1,)", -128))),
		"[0 1 1]":                            mat.Must(read[int64](file[byte]("|b1", "(3,)", 0, 1, 2))),
		"0.1":                                mat.Must(read[float32](file("<f8", "()", 0.1))),
		"[3 9.223372036854776e+18]":          mat.Must(read[float64](file[uint64]("<u8", pair, 3, 1<<63))).Data(),
		"[1 3 5 2 4 6]":                      mat.Must(read[int32](inFortranOrder(file[byte]("|u1", "(2, 3)", 1, 2, 3, 4, 5, 6)))).Data(),
		"[true false false true true false]": mat.Must(npy.ReadMask(stream(inFortranOrder(file[byte]("|b1", "(2, 3)", 1, 1, 0, 1, 0, 0))))).Bools(),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestLongStreamsAreConvertedAsTheyGrow(t *testing.T) {
	want := kit.Tabulate([]int{600_001}, func(k int) int32 { return int32(k % 7 / 6) })
	data := file(">i4", "(600001,)", want.Data...)
	same, err := npy.Read[int32](stream(data))
	kit.Expect(t, want, same, err)
	wide, err := npy.Read[float64](stream(data))
	kit.Expect(t, kit.Tabulate(want.Shape, func(k int) float64 { return float64(want.Data[k]) }), wide, err)
	m, err := npy.ReadMask(stream(data))
	kit.Compare(t, kit.Tabulate(want.Shape, func(k int) bool { return want.Data[k] == 1 }), kit.Plain[bool]{Shape: m.Shape(), Data: m.Bools()}, err,
		func(a, b bool) bool { return a == b })

	want.Data[500_000] = 1<<24 + 1
	kit.CheckRefusals(t, kit.Refused(kit.Failure(read[float32](file(">i4", "(600001,)", want.Data...))), mat.ErrRange, "16777217, the element at [500000]"))
}

func TestLargeArraysFollowOneAnotherInAFile(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	first, second := mat.Must(mat.Arange[int64](1_100_001)), mat.Scalar[int64](7)
	f := mat.Must(os.Create(filepath.Join(t.TempDir(), "arrays.npy")))
	defer func() { _ = f.Close() }()
	if err := errors.Join(npy.Write(f, first), npy.Write(f, second)); err != nil {
		t.Fatal(err)
	}
	mat.Must(f.Seek(0, io.SeekStart))
	for _, want := range []*mat.Dense[int64]{first, second} {
		if got, err := npy.Read[int64](f); err != nil || !slices.Equal(got.Data(), want.Data()) {
			t.Errorf("got %v and error %v", got, err)
		}
	}
}

func TestBadFilesAreRefusedByCause(t *testing.T) {
	failure := func(data []byte) error { return kit.Failure(read[int32](data)) }
	broken := errors.New("the disk broke")
	good := file[int32]("<i4", "(2,)", 1, 2)
	kit.CheckRefusals(t,
		kit.Refused(failure([]byte("a,b\n1,2\n")), mat.ErrArgument, "npy.Read: this is no .npy file"),
		kit.Refused(failure([]byte("PK\x03\x04")), mat.ErrArgument, "archive/zip"),
		kit.Refused(failure(withHeader(4, "", nil)), mat.ErrArgument, "version is 4.0"),
		kit.Refused(failure(file[byte]("|O", "()")), mat.ErrArgument, "objects"),
		kit.Refused(failure(file[byte]("<U3", "()")), mat.ErrArgument, "strings"),
		kit.Refused(failure(file[byte]("<c16", "()")), mat.ErrArgument, "complex"),
		kit.Refused(failure(file[byte]("<f16", "()")), mat.ErrArgument, "floats that are not"),
		kit.Refused(failure(withHeader(1, "{'descr': [('a', '<f8')], ", nil)), mat.ErrArgument, "records"),
		kit.Refused(failure(withHeader(1, "{'descr': '<i4', 'shape': ()}", nil)), mat.ErrArgument, `no "fortran_order"`),
		kit.Refused(failure(withHeader(1, "{'shape': (), 'shape': ()}", nil)), mat.ErrArgument, "repeated key"),
		kit.Refused(failure(file[byte]("<i4", "(2 3)")), mat.ErrArgument, `where ")" should be`),
		kit.Refused(failure(file[byte]("<i4", "(-1,)")), mat.ErrArgument, "negative length -1"),
		kit.Refused(failure(file[byte]("<i4", "(99999999999999999999,)")), mat.ErrTooLarge, "does not fit"),
		kit.Refused(failure(file[byte]("<i4", "(2000000000, 2000000000)")), mat.ErrTooLarge, "above the limit"),
		kit.Refused(failure(file[byte]("<i4", "("+strings.Repeat("1,", 33)+")")), mat.ErrTooLarge, "rank"),
		kit.Refused(failure([]byte("\x93NUMPY\x02\x00\xff\xff\xff\xff")), mat.ErrArgument, "above the limit of 1048576"),
		kit.Refused(failure(inFortranOrder(file("<f8", "(2, 3)", 1, 2.5, 3, 4, 5, 6))), mat.ErrRange, "int32 cannot hold 2.5, the element at [1 0]"),
		kit.Refused(failure(file("<f8", "()", math.NaN())), mat.ErrRange, "NaN"),
		kit.Refused(kit.Failure(read[int64](file[uint64]("<u8", "()", 1<<63))), mat.ErrRange, "9223372036854775808"),
		kit.Refused(kit.Failure(read[float64](file[uint64]("<u8", "()", math.MaxUint64))), mat.ErrRange, "18446744073709551615"),
		kit.Refused(kit.Failure(npy.ReadMask(stream(good))), mat.ErrRange, "bool cannot hold 2"),
		kit.Refused(kit.Failure(npy.Read[int32](io.MultiReader(stream(good[:len(good)-1]), iotest.ErrReader(broken)))), broken, "element 1 of shape [2]"),
		kit.Refused(kit.Failure(npy.Read[int32](nil)), mat.ErrArgument, "r is nil"),
		kit.Refused(npy.Write[int32](io.Discard, nil), mat.ErrArgument, "a is nil"),
		kit.Refused(npy.WriteMask(nil, new(mask.Dense)), mat.ErrArgument, "w is nil"),
		kit.Refused(npy.Write(closedPipe(), mat.Scalar(1.5)), io.ErrClosedPipe, "npy.Write"),
	)
	for n := range good {
		kit.CheckRefusals(t,
			kit.Refused(failure(good[:n]), io.ErrUnexpectedEOF, "npy.Read"),
			kit.Refused(kit.Failure(npy.Read[float64](stream(good[:n]))), io.ErrUnexpectedEOF, "npy.Read"))
	}
}

func closedPipe() io.Writer {
	r, w := io.Pipe()
	_ = r.Close()
	return w
}

func TestAPromiseOfATerabyteTakesNoMemory(t *testing.T) {
	data := file("<f8", "(125000, 1000000)", make([]float64, 14)...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, r := range []io.Reader{stream(data), bytes.NewReader(data)} {
		if _, err := npy.Read[float64](r); !errors.Is(err, io.ErrUnexpectedEOF) && (math.MaxInt > 1<<31 || !errors.Is(err, mat.ErrTooLarge)) {
			t.Errorf("got the error %v", err)
		}
	}
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20 {
		t.Errorf("%d bytes of file took %d of memory", len(data), taken)
	}
}

// pieces returns each piece as text, and the last error.
func pieces(data []byte, rows int) (got []string, err error) {
	for piece, err := range npy.Pieces[int64](stream(data), rows) {
		if err != nil {
			return got, kit.Failure(piece, err)
		}
		got = append(got, fmt.Sprint(piece.Shape(), piece.Data()))
	}
	return got, nil
}

func TestPieces(t *testing.T) {
	data := file[int16](">i2", "(3, 2)", 1, 2, 3, 4, 5, 6)
	for _, c := range []struct {
		data []byte
		rows int
		want string
		err  error
	}{
		{data, 2, "[[2 2] [1 2 3 4] [1 2] [5 6]]", nil},
		{data, math.MaxInt, "[[3 2] [1 2 3 4 5 6]]", nil},
		{data[:len(data)-1], 2, "[[2 2] [1 2 3 4]]", io.ErrUnexpectedEOF},
		{file("<f8", "(2,)", 1, 0.5), 1, "[[1] [1]]", mat.ErrRange},
		{inFortranOrder(file[int64]("<i8", "(2,)", 1, 2)), 1, "[[1] [1] [1] [2]]", nil},
		{file[byte]("<i8", "(0, 3)"), 1, "[]", nil},
		{inFortranOrder(data), 2, "[]", mat.ErrArgument},
		{file[int64]("<i8", "()", 1), 2, "[]", mat.ErrAxis},
		{data, 0, "[]", mat.ErrArgument},
	} {
		if got, err := pieces(c.data, c.rows); fmt.Sprint(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("got %v and error %v, want %s and %v", got, err, c.want, c.err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(file[int16](">i2", "(3, 2L)", 1, 2, 3, 4, 5, 6))
	f.Add(inFortranOrder(file("<f8", "(np.int64(2), 2)", 1, 0.5, 0, 1)))
	f.Add(withHeader(3, "{'descr': '<u8', 'fortran_order': False, 'shape': ()}", make([]byte, 8)))
	f.Add(inFortranOrder(file[byte]("|b1", "(2, 1, 2)", 1, 0, 0, 1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := read[int64](data)
		b, streamErr := npy.Read[int64](stream(data))
		if (err == nil) != (streamErr == nil) || !slices.Equal(a.Data(), b.Data()) {
			t.Fatalf("a file gives %v and error %v, a stream %v and %v", a, err, b, streamErr)
		}
		if m, err := npy.ReadMask(stream(data)); err == nil && !slices.Equal(m.Shape(), a.Shape()) {
			t.Fatalf("a mask has shape %v, an array %v", m.Shape(), a.Shape())
		}
		var joined []int64
		for piece, pieceErr := range npy.Pieces[int64](stream(data), 2) {
			if pieceErr != nil || piece.Len() == 0 {
				return
			}
			joined = append(joined, piece.Data()...)
		}
		if !slices.Equal(joined, a.Data()) {
			t.Fatalf("the pieces are %v, the whole %v with error %v", joined, a, err)
		}
	})
}
