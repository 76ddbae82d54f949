package npy

import (
	"bufio"
	"io"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/stored"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Write writes a in C order, as np.save does. NumPy has no bfloat16, so that is
// written as float32, which holds it exactly.
func Write[T mat.Element](w io.Writer, a mat.Matrix[T]) error {
	c := layout.Check{Package: "npy", Op: "Write"}
	return write(&c, w, array.Input[mat.Dense[T]](&c, "a", a))
}

// WriteMask writes m as an array of bool.
func WriteMask(w io.Writer, m *mask.Dense) error {
	c := layout.Check{Package: "npy", Op: "WriteMask"}
	return write(&c, w, array.Operand(&c, "m", m))
}

func write(c *layout.Check, w io.Writer, v array.View) error {
	array.CheckNotNil(c, "w", w)
	if c.Err != nil {
		return c.Err
	}
	h := header{shape: v.Shape, element: stored.OfKind(v.Kind)}
	if v.Kind == elem.BFloat16 {
		h.element = stored.Float32
	}
	// The buffer keeps its first error, and takes nothing after it.
	out := bufio.NewWriterSize(w, 1<<16)
	put := func(data []byte) { _, _ = out.Write(data) }
	put(h.encode())
	switch {
	case v.Kind == elem.Bit:
		putBools(put, mem.Cast[uint64](v.Data), v.Len())
	case v.Kind == elem.BFloat16:
		putAsFloat32(put, v)
	case v.IsFlat():
		put(v.Data)
	default:
		elementwise.Each(v, put)
	}
	if err := out.Flush(); err != nil {
		c.Fail(err, "%v", err)
	}
	return c.Err
}

func putBools(put func([]byte), words []uint64, n int) {
	run := make([]byte, min(n, stored.RunLen))
	for at := 0; at < n; at += len(run) {
		put(stored.Bools(run[:min(len(run), n-at)], words[at/64:]))
	}
}

func putAsFloat32(put func([]byte), v array.View) {
	var wide []float32
	elementwise.Each(v, func(run []mat.BFloat16) {
		wide = wide[:0]
		for _, x := range run {
			wide = append(wide, x.Float32())
		}
		put(mem.Cast[byte](wide))
	})
}
