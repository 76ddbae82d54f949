package timing

import (
	"slices"
	"strconv"
	"strings"
)

// Figure keeps two digits, as the noise allows no more, but rounds off no whole ones.
func Figure(x float64) string {
	decimals := 0
	if x < 0.995 {
		decimals = 2
	} else if x < 9.95 {
		decimals = 1
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// Ratio is a Figure that shows a loss in bold.
func Ratio(ratio float64) string {
	text := Figure(ratio)
	if strings.HasPrefix(text, "0") {
		return "**" + text + "**"
	}
	return text
}

// Markdown returns a table whose first line is the heading.
func Markdown(lines [][]string) string {
	var b strings.Builder
	for _, cells := range slices.Insert(lines, 1, slices.Repeat([]string{"---"}, len(lines[0]))) {
		b.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	return b.String()
}
