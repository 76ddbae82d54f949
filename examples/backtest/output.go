package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

// dated returns the table of the dates and of values, which has each measure of each series in turn.
func dated(dates []time.Time, values *mat.Dense[float64], series []string, measures ...string) *table.Table {
	columns := []table.Column{table.DateColumn("date", dates, nil)}
	for j := range len(measures) * len(series) {
		columns = append(columns, table.FloatColumn(series[j%len(series)]+" "+measures[j/len(series)], mat.Must(values.Slice(1, j, j+1))))
	}
	return mat.Must(table.New(columns...))
}

// save adds t's rows to a file, after a header if they are its first.
func save(name string, t *table.Table) error {
	file, err := os.OpenFile(filepath.Join(*folder, name), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if size > 0 {
		return cmp.Or(t.AppendCSV(file), file.Close())
	}
	return cmp.Or(err, t.WriteCSV(file), file.Close())
}

func showProgress(latest time.Time) {
	if info, err := os.Stderr.Stat(); *stream && err == nil && info.Mode()&os.ModeCharDevice != 0 {
		fmt.Fprintf(os.Stderr, "read to %s\r", latest.Format(time.DateOnly))
	}
}

func draw(months []time.Time, equity *mat.Dense[float64], series []string) error {
	p := plot.New()
	p.Title.Text, p.X.Tick.Marker, p.Legend.Top, p.Legend.Left = "Equity at each month's end", plot.TimeTicks{Format: "2006-01"}, true, true
	var lines []any
	for j, name := range series {
		points := make(plotter.XYs, len(months))
		for i, month := range months {
			points[i] = plotter.XY{X: float64(month.Unix()), Y: equity.At(i, j)}
		}
		lines = append(lines, name, points)
	}
	return cmp.Or(plotutil.AddLines(p, lines...), p.Save(10*vg.Inch, 5*vg.Inch, filepath.Join(*folder, "equity.png")))
}
