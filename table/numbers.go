package table

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var gapWords = []string{"NA", "n/a", "#N/A", "<NA>", "NaN", "-NaN", "NaT", "null"}

// isGap reports whether cell stands for no number or date.
func isGap(cell string) bool {
	cell = strings.TrimSpace(cell)
	if len(cell) > len("null") {
		return false
	}
	for _, word := range gapWords {
		if strings.EqualFold(cell, word) {
			return true
		}
	}
	return cell == ""
}

// isNumber reports whether cell is one under either decimal mark, if perhaps too large.
func isNumber(cell string) bool { return fitsMark(cell, '.') || fitsMark(cell, ',') }

func fitsMark(cell string, mark byte) bool {
	x, err := parseNumber(cell, mark)
	return !math.IsNaN(x) && !errors.Is(err, strconv.ErrSyntax)
}

// parseNumber reads cell, whose decimal mark is given. A gap is NaN.
func parseNumber(cell string, mark byte) (float64, error) {
	if len(cell) > 0 && (mark == '.' || strings.IndexByte(cell, '.') < 0) {
		plain := cell
		if mark == ',' {
			plain = strings.Replace(cell, ",", ".", 1)
		}
		if x, err := parseDecimal(plain); err == nil {
			return x, nil
		}
	}
	if isGap(cell) {
		return math.NaN(), nil
	}
	return parseDecimal(plainNumber(cell, mark))
}

// parseDecimal is strconv.ParseFloat without what only Go would take for a number.
func parseDecimal(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	isHex := len(text) > 3 && (text[1]|0x20 == 'x' || text[2]|0x20 == 'x')
	if isHex || strings.IndexByte(text, '_') >= 0 {
		return 0, strconv.ErrSyntax
	}
	return x, err
}

// grouped matches whole parts with separators between the thousands, under each decimal mark.
var grouped = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'’\x{a0}\x{202f}]\d{3})+$`),
	',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.'’\x{a0}\x{202f}]\d{3})+$`),
}

var withoutGroups = strings.NewReplacer(",", "", ".", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")

// plainNumber returns cell as strconv spells numbers. If it is none, neither is the result.
func plainNumber(cell string, mark byte) string {
	cell = strings.Replace(strings.TrimSpace(cell), "\u2212", "-", 1)
	whole, decimals, hasMark := strings.Cut(cell, string(mark))
	if strings.Trim(whole, "+-0123456789") != "" && grouped[mark].MatchString(whole) {
		whole = withoutGroups.Replace(whole)
	}
	switch {
	case strings.Contains(whole, "."):
		return ""
	case hasMark:
		return whole + "." + decimals
	}
	return whole
}

// markEvidence is what the cells of a column say of its decimal mark.
type markEvidence struct {
	mark     byte // the only one that some cell allows, or 0
	doubtful int  // the first row that each mark reads differently, such as 1,234; or -1
}

// findMark looks no further than the first cell that settles the mark.
func findMark(c *Column) markEvidence {
	e := markEvidence{doubtful: -1}
	for i := range c.rows {
		cell := c.spelling(i)
		if !strings.ContainsAny(cell, ".,") {
			continue
		}
		switch point, comma := fitsMark(cell, '.'), fitsMark(cell, ','); {
		case point && !comma:
			return markEvidence{'.', -1}
		case comma && !point:
			return markEvidence{',', -1}
		case point && e.doubtful < 0:
			e.doubtful = i
		}
	}
	return e
}
