// Package table reads and writes tables of series: CSV files as people and
// spreadsheets save them.
//
// [ReadCSV] gives a [Table], whose numbers are one matrix with a row for each
// record. Its methods give any column as text, exact integers, times, or keys for
// grouping. [Pieces] does the same for a file larger than memory, and [New] makes
// a table of results.
//
// # What is read
//
// The text is UTF-8, or UTF-16 with a byte order mark, with any line ends. Commas,
// semicolons or tabs separate the cells, or what a first line such as "sep=|" says.
// A title above the header, blank rows, spaces around a cell and a separator at the
// end of each line are left out. In a file of one column, an inner blank line is a
// gap. A first row of nothing but numbers and dates is data. A column without a name
// is named by its number, from "1".
//
// A column holds numbers or dates if its first cell does, or if those are no fewer
// than the different words in it. Every other cell must then be one too, or a gap:
// nothing, or NA, n/a, #N/A, <NA>, NaN, NaT or null in any case. Any other column is
// text, in which NA is a word like the rest.
//
// Numbers are correctly rounded. They may have a decimal comma, separators between
// thousands, or be inf. Dates are like 2024-01-31, 2024/1/31, 31/1/2024, 1/31/24,
// 31.01.2024, 31 Jan 2024, Jan 31, 2024 or 2024-01, with or without a time and a zone.
//
// # Bad files
//
// Nothing is guessed. A stray word among numbers, dates whose day and month could be
// either way round, numbers that could have thousands or decimals, a repeated name and
// a row of totals each give an [Error] with the line, the column and the [Option] that
// settles it. It wraps [mat.ErrArgument], and [io.ErrUnexpectedEOF] too if the file is
// cut short. The error of a reader or a writer is passed on. A record past [MaxRecord]
// or [MaxColumns] is refused as soon as that shows.
package table
