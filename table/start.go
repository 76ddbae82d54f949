package table

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A start is where a file's table begins, and how it is laid out.
type start struct {
	separator rune
	line      int // of the first row
	hasHeader bool
}

// mostTitleRows is how many rows above the header are passed over unasked.
const mostTitleRows = 50

// A preview is the first records of a file, as one separator splits them. It reads no
// further than it is asked to, so that a live feed is not kept waiting.
type preview struct {
	reader *recordReader
	rows   []previewRow
}

type previewRow struct {
	record
	isComment   bool // it begins with "# "
	isMalformed bool
}

// row returns the i-th record that is not blank, if there is one.
func (p *preview) row(i int) (row previewRow, exists bool) {
	for len(p.rows) <= i {
		rec, err := p.reader.next()
		if errors.Is(err, io.EOF) {
			return row, false
		}
		text := p.reader.text
		row := previewRow{record: rec, isComment: bytes.HasPrefix(text, []byte("# ")) || bytes.HasPrefix(text, []byte("##"))}
		row.cells = slices.Clone(rec.cells)
		if err != nil { // a title may have a stray quote
			row.cells, row.isMalformed = []string{string(text)}, bytes.ContainsRune(text, p.reader.csv.Comma)
			row.line = p.reader.line - len(p.reader.starts) + 1
		}
		p.rows = append(p.rows, row)
	}
	return p.rows[i], true
}

// findStart looks for the earliest row that begins a table of several columns. Where
// several separators give one, a tab or a semicolon wins, since commas are also in numbers.
func findStart(lines *lookahead, linesBefore int, s *settings) start {
	separators := "\t;,"
	if s.separator != 0 {
		separators = string(s.separator)
	}
	var previews []*preview
	for _, separator := range separators {
		previews = append(previews, &preview{reader: newRecordReader(lines.peek(), separator, linesBefore)})
	}
	open := slices.Clone(previews)
	for i := 0; len(open) > 0; i++ {
		for _, p := range open {
			if p.beginsAt(i, s) {
				return p.startAt(i, s)
			}
		}
		open = slices.DeleteFunc(open, func(p *preview) bool { return s.skipLines != nil || i == mostTitleRows || !p.mayBeTitle(i, s) })
		if slices.ContainsFunc(previews, func(p *preview) bool { return p.isNumbersOnly(i) }) {
			break
		}
	}
	// There is one column, or else the rows differ and reading them will say so.
	slices.Reverse(previews)
	return slices.MaxFunc(previews, func(a, b *preview) int { return a.firstWidth() - b.firstWidth() }).startAt(0, s)
}

func (p *preview) firstWidth() int {
	first, _ := p.row(0)
	return len(first.cells)
}

// beginsAt reports whether a table of several columns begins at row i, all above being a title.
func (p *preview) beginsAt(i int, s *settings) bool {
	first, _ := p.row(i)
	if len(first.cells) < 2 {
		return false
	}
	second, exists := p.row(i + 1)
	isRemark := first.filled() == 1 || first.isComment && !slices.ContainsFunc(second.cells, s.isValue)
	isWideTitle := isRemark && second.filled() > 1 && s.isAllWords(second.record)
	switch {
	case exists && (len(second.cells) < 2 || !widthsUnder(first.record).fit(second.record)):
		return false
	case s.skipLines == nil && isWideTitle:
		return false
	case !slices.ContainsFunc(p.rows[:i], func(r previewRow) bool { return !r.isComment }):
		return true
	}
	// What is passed over must not be data: a header has to follow, and after several rows its numbers too.
	return s.isAllWords(first.record) && (i == 1 && p.rows[0].filled() == 1 || exists && !s.isAllWords(second.record))
}

// mayBeTitle reports whether row i is a remark, and not a row of data that has the wrong length.
func (p *preview) mayBeTitle(i int, s *settings) bool {
	row, exists := p.row(i)
	return exists && !row.isMalformed && (row.isComment || row.filled() <= 1 || s.isAllWords(row.record))
}

func (p *preview) isNumbersOnly(i int) bool {
	row, _ := p.row(i)
	return i > 0 && len(row.cells) == 1 && isNumber(row.cells[0]) && !year.MatchString(row.cells[0])
}

// year matches the numbers that are common as names of columns.
var year = regexp.MustCompile(`^(19|20)\d\d$`)

// isAllWords reports whether r is like a header: it has words, and no value but a run of years.
func (s *settings) isAllWords(r record) bool {
	years := 0
	for _, cell := range r.cells {
		if year.MatchString(cell) {
			years++
		} else if s.isValue(cell) {
			return false
		}
	}
	return years != 1 && slices.ContainsFunc(r.cells, s.isWord)
}

func (s *settings) isValue(cell string) bool { return isNumber(cell) || s.isDate(cell) }
func (s *settings) isWord(cell string) bool  { return !isGap(cell) && !s.isValue(cell) }

func (p *preview) startAt(i int, s *settings) start {
	first, _ := p.row(i)
	result := start{separator: p.reader.csv.Comma, line: first.line, hasHeader: true}
	switch {
	case s.hasHeader != nil:
		result.hasHeader = *s.hasHeader
	case !slices.ContainsFunc(first.cells, s.isWord) && slices.ContainsFunc(first.cells, s.isValue):
		second, _ := p.row(i + 1)
		result.hasHeader = s.areNumbersNames(first.record, second.record)
	}
	return result
}

// areNumbersNames reports whether a first row without words is a header all the same.
func (s *settings) areNumbersNames(first, second record) bool {
	isDataQuoted := second.quotedCells == len(second.cells) && slices.ContainsFunc(second.cells, s.isValue)
	if first.quotedCells == len(first.cells) && !isDataQuoted {
		return true
	}
	if first.cells[0] != "" || len(second.cells) == 0 {
		return false
	}
	// An empty corner is above the rows' labels, or above the index of pandas, whose columns are 0, 1, 2.
	for j, cell := range first.cells[1:] {
		if cell != strconv.Itoa(j) {
			return !isGap(second.cells[0]) && !isNumber(second.cells[0])
		}
	}
	return true
}

// separatorHint matches the first line by which Excel is told the separator.
var separatorHint = regexp.MustCompile(`^(?i)"?sep=(.)"?[,;\s]*$`)

// skipToText takes the lines that SkipLines names, blank lines, and a hint, whose
// separator it records. It returns how many lines that was.
func skipToText(lines *lookahead, s *settings) (skipped int) {
	for ; ; skipped++ {
		line, err := lines.peek()()
		if err != nil {
			return skipped
		}
		hint := separatorHint.FindSubmatch(line)
		if hint != nil && s.separator == 0 {
			if separator := []rune(string(hint[1]))[0]; canSeparate(separator) {
				s.separator = separator
			}
		}
		isNamed := s.skipLines != nil && skipped < *s.skipLines
		if hint == nil && !isNamed && strings.TrimSpace(string(line)) != "" {
			return skipped
		}
		_, _ = lines.take() // it was just seen
	}
}
