package main

import (
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/convert"
	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// simulate returns ten years of random walks, the same on every run.
func simulate() *history {
	const days, drift = 3650, 0.0003
	h := &history{series: []string{"Calm", "Choppy", "Wild"}}
	volatility := []float64{0.004, 0.01, 0.02}
	for day := range days {
		date := time.Date(2010, 1, 1+day, 0, 0, 0, 0, time.UTC)
		h.dates, h.labels = append(h.dates, date), append(h.labels, date.Format(time.DateOnly))
	}
	random := rand.New(rand.NewPCG(1, 2))
	h.prices = mat.NewDense(days, len(h.series), nil)
	h.prices.Apply(func(_, j int, _ float64) float64 { return 1 + drift + volatility[j]*random.NormFloat64() }, h.prices)
	xmat.Must(scan.CumProd(xmat.Must(convert.View(h.prices)), h.prices, 0, scan.FromScalar(100)))
	return h
}
