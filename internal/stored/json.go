package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// MarshalJSON returns v in the JSON form, which docs/files.md describes.
func MarshalJSON(v array.View) []byte {
	out := []byte(`{"dtype":"` + v.Kind.String() + `","shape":`)
	out = appendList(out, len(v.Shape), func(out []byte, axis int) []byte { return strconv.AppendInt(out, int64(v.Shape[axis]), 10) })
	out = append(out, `,"data":`...)
	out = appendList(out, v.Len(), func(out []byte, k int) []byte { return appendElement(out, &v, k) })
	return append(out, '}')
}

func appendList(out []byte, n int, appendItem func(out []byte, k int) []byte) []byte {
	out = append(out, '[')
	for k := range n {
		if k > 0 {
			out = append(out, ',')
		}
		out = appendItem(out, k)
	}
	return append(out, ']')
}

func appendElement(out []byte, v *array.View, k int) []byte {
	if v.Kind == elem.Bit {
		return strconv.AppendBool(out, kernel.Bit(mem.Cast[uint64](v.Data), k) != 0)
	}
	n := v.Load(k)
	switch x := n.Float64(); {
	case v.Kind.IsInt() && math.Abs(x) >= 1<<53: // most readers of JSON would round the number
		return strconv.AppendQuote(out, n.String())
	case v.Kind.IsInt():
		return strconv.AppendInt(out, n.Int64(), 10)
	case math.IsNaN(x):
		return append(out, `"NaN"`...)
	case math.IsInf(x, 1):
		return append(out, `"Infinity"`...)
	case math.IsInf(x, -1):
		return append(out, `"-Infinity"`...)
	default:
		return AppendFloat(out, x, v.Kind.Computed().Bits())
	}
}

// AppendFloat appends the fewest digits that read back as x, which is finite.
// Where readers would take them for an integer of another value, they get an
// exponent or a point.
func AppendFloat(out []byte, x float64, bitSize int) []byte {
	allDigitsBelow := 1e15
	if bitSize == 32 {
		allDigitsBelow = 1e7
	}
	switch size := math.Abs(x); {
	case x == 0 && math.Signbit(x):
		return append(out, "-0.0"...)
	case x == 0 || 1e-5 <= size && size < allDigitsBelow:
		return strconv.AppendFloat(out, x, 'f', -1, bitSize)
	}
	return strconv.AppendFloat(out, x, 'e', -1, bitSize)
}

// UnmarshalJSON sets *d to the array that data holds in the JSON form. By
// encoding/json's convention, null changes nothing.
func UnmarshalJSON[D array.Dense[T], T any](pkg string, d *D, data []byte) error {
	if string(bytes.TrimSpace(data)) == "null" {
		return nil
	}
	return unmarshal(layout.Check{Package: pkg, Op: "UnmarshalJSON"}, d, data, fromJSON)
}

func fromJSON(c *layout.Check, data []byte) (v array.View) {
	kind, shape, list := jsonFields(c, data)
	if c.Err != nil {
		return v
	}
	// The list is valid JSON, and no valid element has a comma, so this splits it.
	list = bytes.TrimSpace(list[1 : len(list)-1])
	have := min(len(list), 1) + bytes.Count(list, []byte{','})
	if want := c.Size(shape, kind); want != have {
		c.Fail(errs.ErrArgument, "shape %v has %d elements, but the data is not a flat list of that many", shape, want)
	}
	if c.Err != nil {
		return v
	}
	v = array.New(kind, shape)
	for k := range have {
		var element []byte
		element, list, _ = bytes.Cut(list, []byte{','})
		if err := parseElement(&v, k, string(bytes.TrimSpace(element))); err != nil {
			c.Fail(errs.ErrArgument, "the element at %v is %.40s, which is no %v", layout.Unravel(k, shape), element, kind)
			break
		}
	}
	return v
}

func jsonFields(c *layout.Check, data []byte) (kind elem.Kind, shape []int, list []byte) {
	var fields struct {
		DType string
		Shape []json.Number
		Data  json.RawMessage
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	err := decoder.Decode(&fields)
	code := slices.IndexFunc(codes, func(k elem.Kind) bool { return k.String() == fields.DType })
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		c.Fail(io.ErrUnexpectedEOF, "the JSON ends early, after %d bytes", len(data))
	case err != nil:
		c.Fail(errs.ErrArgument, "an array is an object with a dtype, a shape and data: %v", err)
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		c.Fail(errs.ErrArgument, "more follows the object, at byte %d", decoder.InputOffset())
	case code < 0:
		c.Fail(errs.ErrArgument, "the dtype is %.40q, not one of %v", fields.DType, codes)
	case fields.Shape == nil || !bytes.HasPrefix(fields.Data, []byte{'['}):
		c.Fail(errs.ErrArgument, "the shape and the data must both be lists")
	}
	for _, length := range fields.Shape {
		n, err := strconv.Atoi(string(length))
		if err != nil || n < 0 {
			c.Fail(errs.ErrArgument, "the shape has %.40q for a length", length)
		}
		shape = append(shape, n)
	}
	return codes[max(code, 0)], shape, fields.Data
}

// parseElement sets element k of v, which is 0.
func parseElement(v *array.View, k int, text string) (err error) {
	if v.Kind == elem.Bit {
		if text != "true" && text != "false" {
			return strconv.ErrSyntax
		}
		mem.Cast[uint64](v.Data)[k/64] |= kernel.BitOf(text == "true") << (k % 64)
		return nil
	}
	if unquoted, err := strconv.Unquote(text); err == nil {
		text = unquoted
	}
	if v.Kind.IsInt() {
		i, err := strconv.ParseInt(text, 10, v.Kind.Bits())
		elem.Int(i).Store(v.Kind, v.Data[v.Kind.Bytes(k):])
		return err
	}
	bitSize := 64 // also for the halves, which float32 would round twice
	if v.Kind == elem.Float32 {
		bitSize = 32
	}
	x, err := strconv.ParseFloat(text, bitSize)
	elem.Float(x).Store(v.Kind, v.Data[v.Kind.Bytes(k):])
	return err
}
