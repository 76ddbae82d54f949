package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cumulus/cumulus/mat"
)

// An Option settles what a file leaves open. The zero Option does nothing.
type Option struct{ apply func(*settings) error }

type settings struct {
	asText       []string
	layouts      []string
	dateOrder    dateOrder
	decimalMark  byte
	separator    rune
	skipLines    *int
	hasHeader    *bool
	keepTotals   *bool
	allowRepeats bool
}

func settingsOf(opts []Option) (s settings, err error) {
	for _, o := range opts {
		if o.apply != nil && err == nil {
			err = o.apply(&s)
		}
	}
	return s, err
}

// option returns one that sets something, or is refused with the message unless it is valid.
func option(set func(*settings), isValid bool, format string, args ...any) Option {
	return Option{func(s *settings) error {
		if !isValid {
			return problem(mat.ErrArgument, format, args...)
		}
		set(s)
		return nil
	}}
}

func always(set func(*settings)) Option { return option(set, true, "") }

// AsText keeps the named columns as text, whatever they hold.
func AsText(columns ...string) Option {
	columns = slices.Clone(columns)
	return always(func(s *settings) { s.asText = append(s.asText, columns...) })
}

// DateLayout says how dates are written, as in package time: "02/01/2006" puts
// the day first. It applies to the columns whose first cell it fits, and may be
// given once for each layout in the file.
func DateLayout(layout string) Option {
	return option(func(s *settings) { s.layouts = append(s.layouts, layout) }, layout != "", "the DateLayout is empty")
}

// DayFirst reads 1/2/2024 as the first of February, in a column that could be read either way.
func DayFirst() Option { return always(func(s *settings) { s.dateOrder = dayFirst }) }

// MonthFirst reads 1/2/2024 as the second of January, in a column that could be read either way.
func MonthFirst() Option { return always(func(s *settings) { s.dateOrder = monthFirst }) }

// DecimalMark says whether '.' or ',' comes before the decimals, in a column
// such as 1,234 and 999 that could be read either way. The other groups thousands.
func DecimalMark(mark rune) Option {
	return option(func(s *settings) { s.decimalMark = byte(mark) }, mark == '.' || mark == ',', "the DecimalMark is %q, not '.' or ','", mark)
}

// Separator gives the character between cells.
func Separator(separator rune) Option {
	return option(func(s *settings) { s.separator = separator }, canSeparate(separator), "%q cannot be the Separator", separator)
}

func canSeparate(r rune) bool {
	return utf8.ValidRune(r) && !strings.ContainsRune("\"\r\n\x00\ufffd", r)
}

// SkipLines says that the table begins after exactly n lines, so no title is looked for.
func SkipLines(n int) Option {
	return option(func(s *settings) { s.skipLines = &n }, n >= 0, "SkipLines is %d, which is negative", n)
}

// Header says whether the table's first row has the columns' names, whatever it looks like.
func Header(present bool) Option { return always(func(s *settings) { s.hasHeader = &present }) }

// Totals says whether to keep the rows whose first cell is Total, Totals or Grand Total.
// Without it, such a row is an error if it has the sum of the rows above.
func Totals(keep bool) Option { return always(func(s *settings) { s.keepTotals = &keep }) }

// AllowRepeats lets columns have the same name. Reach those in Values, or with [ByPlace].
func AllowRepeats() Option { return always(func(s *settings) { s.allowRepeats = true }) }
