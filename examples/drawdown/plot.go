package main

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

func draw(file string, h *history, curves mat.Matrix) error {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "Drawdown", "row", "% from the running peak"
	x := func(i int) float64 { return float64(i + 1) }
	if h.dates != nil {
		x = func(i int) float64 { return float64(h.dates[i].Unix()) }
		p.X.Label.Text, p.X.Tick.Marker = "", plot.TimeTicks{Format: "2006-01-02"}
	}
	p.Legend.Left = true
	p.Add(plotter.NewGrid())
	for j, name := range h.series {
		var points plotter.XYs
		for i, y := range mat.Col(nil, j, curves) {
			if !math.IsNaN(y) {
				points = append(points, plotter.XY{X: x(i), Y: 100 * y})
			}
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color = plotutil.DarkColors[(2+j)%len(plotutil.DarkColors)] // red beside green comes last
		p.Add(line)
		p.Legend.Add(name, line)
	}
	return p.Save(10*vg.Inch, 5*vg.Inch, file)
}
