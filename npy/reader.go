package npy

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/stored"
)

// A reader turns one array's bytes into elements, and keeps the first error.
type reader struct {
	layout.Check
	header
	source    io.Reader
	converter stored.Converter
	run       mem.Buffer // numbers on their way to the converter
	done      int        // how many elements have been read
}

// open reads the header.
func open(op string, source io.Reader, to elem.Kind) *reader {
	r := &reader{Check: layout.Check{Package: "npy", Op: op}, source: source}
	array.CheckNotNil(&r.Check, "r", source)
	if r.Err == nil {
		r.readHeader()
	}
	r.converter = stored.Converter{From: r.element, To: to, Index: r.index}
	return r
}

// index returns the position of the file's k-th element.
func (r *reader) index(k int) []int {
	if !r.isFortran {
		return layout.Unravel(k, r.shape)
	}
	shape := slices.Clone(r.shape)
	slices.Reverse(shape)
	index := layout.Unravel(k, shape)
	slices.Reverse(index)
	return index
}

// Where the source's length is unknown, storage starts small and grows by this factor as it fills.
const growth = 4

// readElements returns the next elements as an array of the given shape, in storage if that has room.
func (r *reader) readElements(shape []int, storage []byte) array.View {
	to := r.converter.To
	n := r.Size(shape, to)
	if r.Err != nil {
		return array.View{}
	}
	isAllThere := to.Bytes(n) <= len(storage) || r.isKnownToHold(n)
	for have := 0; have < n && r.Err == nil; {
		next := n
		for !isAllThere && next > stored.RunLen && next/growth > have {
			next = layout.RoundUp(next/growth, stored.RunLen)
		}
		if isAllThere || have > 0 { // until then, it may be only a short file
			array.CheckRoom(&r.Check, shape, to)
		}
		if r.Err != nil {
			break
		}
		if to.Bytes(next) > len(storage) {
			storage = append(mem.Alloc(to.Bytes(next))[:0], storage[:to.Bytes(have)]...)[:to.Bytes(next)]
		}
		r.fill(storage[to.Bytes(have):to.Bytes(next)], next-have)
		have = next
	}
	if r.Err != nil {
		return array.View{}
	}
	return array.View{Layout: layout.RowMajor(shape), Data: storage[:to.Bytes(n)], Kind: to}
}

// isKnownToHold reports whether the source can tell that n more elements follow.
// If it can tell that they do not, that is an error.
func (r *reader) isKnownToHold(n int) bool {
	left, isKnown := r.bytesLeft()
	if isKnown && left/int64(r.element.Size()) < int64(n) {
		r.failToRead(io.ErrUnexpectedEOF, r.elementAfter(left))
	}
	return isKnown
}

func (r *reader) bytesLeft() (n int64, isKnown bool) {
	file, canSeek := r.source.(io.Seeker)
	if !canSeek {
		return 0, false
	}
	// A pipe fails, and some devices are always at 0.
	here, err := file.Seek(0, io.SeekCurrent)
	if err != nil || here == 0 {
		return 0, false
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, false
	}
	if _, err := file.Seek(here, io.SeekStart); err != nil {
		r.failToRead(err, "its elements")
	}
	return end - here, true
}

// fill reads n elements to dst.
func (r *reader) fill(dst []byte, n int) {
	to := r.converter.To
	if r.element.Is(to) {
		r.readNumbers(dst)
		return
	}
	for at := 0; at < n && r.Err == nil; at += stored.RunLen {
		run, first := r.run.Take(min(stored.RunLen, n-at)*r.element.Size()), r.done
		r.readNumbers(run)
		if r.Err == nil {
			r.converter.Convert(&r.Check, dst[to.Bytes(at):], run, first)
		}
	}
}

func (r *reader) readNumbers(dst []byte) {
	n, err := readFull(r.source, dst)
	if err != nil {
		r.failToRead(err, r.elementAfter(int64(n)))
		return
	}
	if r.isSwapped {
		stored.Swap(dst, r.element.Size())
	}
	r.done += n / r.element.Size()
}

// elementAfter names the element that lies so many bytes ahead.
func (r *reader) elementAfter(bytes int64) string {
	return fmt.Sprintf("element %d of shape %v", int64(r.done)+bytes/int64(r.element.Size()), r.shape)
}

func (r *reader) failToRead(err error, part string) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	r.Fail(err, "%v at %s", err, part)
}
