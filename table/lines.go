package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cumulus/cumulus/mat"
)

// The limits on one record of a CSV file, which is a line unless a quoted cell runs on.
const (
	MaxRecord  = 16 << 20 // bytes
	MaxColumns = 1 << 18  // separators within quotes count too
)

// A lineSource gives the next line without its end, valid until the next call, or io.EOF.
type lineSource func() ([]byte, error)

// A lineScanner splits a file at LF, CRLF and CR.
type lineScanner struct {
	scanner   *bufio.Scanner
	number    int  // of the last line given
	isUnended bool // that line had no end, so the file may be cut short
	isAfterCR bool
	searched  int // how much of the next line is known to have no end
}

const readSize = 64 << 10

func newLineScanner(r io.Reader) *lineScanner {
	text := transform.NewReader(bufio.NewReaderSize(r, readSize), unicode.BOMOverride(transform.Nop))
	s := &lineScanner{scanner: bufio.NewScanner(text)}
	s.scanner.Buffer(nil, MaxRecord+2)
	s.scanner.Split(s.split)
	return s
}

func (s *lineScanner) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if s.isAfterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	from := max(start, s.searched)
	end := bytes.IndexByte(data[from:], '\n')
	if end < 0 {
		end = len(data) - from
	}
	if cr := bytes.IndexByte(data[from:from+end], '\r'); cr >= 0 {
		end = cr
	}
	end += from
	switch {
	case end < len(data):
		s.isAfterCR, s.searched = data[end] == '\r', 0
		return end + 1, data[start:end], nil
	case atEOF && end > start && s.scanner.Err() == nil: // what a failing reader left is no line
		s.isUnended = true
		return end, data[start:end], bufio.ErrFinalToken
	}
	s.searched = len(data)
	return 0, nil, nil
}

func (s *lineScanner) next() ([]byte, error) {
	if !s.scanner.Scan() {
		switch err := s.scanner.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return nil, lineError(s.number+1, errTooLarge, "the line is longer than the limit of %d bytes", MaxRecord)
		case err != nil:
			return nil, err
		}
		return nil, io.EOF
	}
	s.number++
	line := s.scanner.Bytes()
	if !utf8.Valid(line) || s.number == 1 && bytes.IndexByte(line, 0) >= 0 {
		return nil, lineError(s.number, mat.ErrArgument,
			"this is not UTF-8 text; save the file as CSV in UTF-8, or read it through a decoder of golang.org/x/text/encoding")
	}
	return line, nil
}

// A lookahead lets the first lines of a source be read more than once.
type lookahead struct {
	source lineSource
	lines  [][]byte
	bytes  int
	err    error // what ended the source
}

// mostLookahead is how many lines may be held, which is far more than any title has.
const mostLookahead = 1000

// peek returns a source of the lines that takes none of them. It may end early.
func (l *lookahead) peek() lineSource {
	next := 0
	return func() ([]byte, error) {
		if next == len(l.lines) && l.err == nil && next < mostLookahead && l.bytes <= 2*MaxRecord {
			line, err := l.source()
			if l.err = err; err == nil {
				l.lines, l.bytes = append(l.lines, bytes.Clone(line)), l.bytes+len(line)
			}
		}
		if next == len(l.lines) {
			return nil, io.EOF
		}
		next++
		return l.lines[next-1], nil
	}
}

// take is the source that uses the lines up.
func (l *lookahead) take() (line []byte, err error) {
	if len(l.lines) > 0 {
		line, l.lines[0], l.lines = l.lines[0], nil, l.lines[1:]
		l.bytes -= len(line)
		return line, nil
	}
	if l.err == nil {
		line, l.err = l.source()
	}
	return line, l.err
}
