package table

import (
	"strings"
	"unicode"
)

// A content is what a column's cells are read as.
type content uint8

const (
	numbers content = iota
	dates
	text
	nothing // no name and no cell: only a separator at the end of each line
)

// sampleCells is how many cells decide a column's content. A repeated word counts
// once, so that a long run of placeholders does not hide the numbers below it.
const sampleCells = 1000

// contentOf decides by the first cell if that is a number or a date, and else by the majority.
func (s *settings) contentOf(c *Column) content {
	var numberCount, dateCount int
	words, stems := map[string]bool{}, map[string]bool{}
	for i := 0; i < c.rows && numberCount+dateCount+len(words) < sampleCells; i++ {
		switch cell := c.spelling(i); {
		case words[cell] || isGap(cell):
			continue
		case isNumber(cell):
			numberCount++
		case s.isDate(cell):
			dateCount++
		default:
			words[cell], stems[withoutDigits(cell)] = true, true // $5 and $6 are one word
		}
		if len(words) == 0 {
			break
		}
	}
	switch {
	case len(stems) > numberCount+dateCount:
		return text
	case dateCount > numberCount || numberCount > 0 && s.isInGivenLayout(c):
		return dates
	}
	return numbers
}

func withoutDigits(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || r == '.' || r == ',' {
			return -1
		}
		return r
	}, cell)
}

// isInGivenLayout reports whether numbers, such as 20240131, are all dates by a DateLayout.
func (s *settings) isInGivenLayout(c *Column) bool {
	for i := range c.rows {
		if cell := c.spelling(i); !isGap(cell) && s.givenNotation(cell) == nil {
			return false
		}
	}
	return true
}
