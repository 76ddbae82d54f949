package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/group"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/table"
)

// strategy holds a series on the day after it closes above its moving average. Prices
// has a row for each day; a gap, or a price that is not above 0, repeats the last one.
func strategy(prices expr.Array[float64], window int) (measures, logGrowth expr.Array[float64]) {
	const days, daysInYear = 0, 252 // the axis down the columns; trading days
	price := prices.Fill(prices.LessEqualScalar(0).Or(prices.IsInf()), math.NaN()).FillForward(days)
	returns := price.PctChange(days, 1)
	volatility := returns.RollingStd(days, window).Scale(math.Sqrt(daysInYear))
	isHeld := price.Greater(price.RollingMean(days, window)).LagMask(days, 1)
	growth := returns.Fill(isHeld.Not(), 0).AddScalar(1)
	equity := growth.CumProd(days)
	drawdown := equity.DivElem(equity.CumMax(days)).AddScalar(-1)
	return expr.Concat(1, returns, volatility, expr.FromMask[float64](isHeld), equity, drawdown), growth.Log()
}

// backtest saves each piece's daily results as they come, and keeps only its monthly totals.
func backtest(ctx context.Context, live *expr.Stream, pieces iter.Seq2[*table.Table, error]) error {
	var series []string
	var latest time.Time
	var months []time.Time // one that spans two pieces is here twice
	var totals []mat.Matrix[float64]
	for piece, err := range pieces {
		if err != nil {
			return err
		}
		dates, err := datesOf(piece, latest)
		if err != nil {
			return err
		}
		var daily, logs *mat.Dense[float64]
		measures, logGrowth := strategy(expr.Rows(piece.Values), *window)
		if err := live.Eval(ctx, measures.To(&daily), logGrowth.To(&logs)); err != nil {
			return err
		}
		if err := save("daily.csv", dated(dates, daily, piece.Names, "return", "volatility", "signal", "equity", "drawdown")); err != nil {
			return err
		}
		starts, sums := sumByMonth(dates, logs)
		series, latest, months, totals = piece.Names, dates[len(dates)-1], append(months, starts...), append(totals, sums)
		showProgress(latest)
	}
	if series == nil {
		return errors.New("the file has no rows of prices")
	}
	months, sums := sumByMonth(months, mat.Must(mat.Concat(nil, 0, totals...)))
	returns, equity := mat.Must(expr.Of(sums).Exp().AddScalar(-1).Eval(ctx)), mat.Must(expr.Of(sums).CumSum(0).Exp().Eval(ctx))
	return cmp.Or(save("monthly.csv", dated(months, returns, series, "return")), draw(months, equity, series))
}

// datesOf returns the first column of dates, which must not go back from the latest so far.
func datesOf(t *table.Table, latest time.Time) ([]time.Time, error) {
	j := slices.IndexFunc(t.Columns(), func(name string) bool { return mat.Must(t.Kind(name)) == table.Date })
	if j < 0 || len(t.Names) == 0 {
		return nil, errors.New("the file needs a column of dates and a column of prices")
	}
	dates, gaps, err := t.Dates(table.ByPlace(j))
	for i, date := range dates {
		if gaps.At(i, 0) || date.Before(latest) {
			return nil, fmt.Errorf("the date after %s is missing or earlier; put the oldest first", latest.Format(time.DateOnly))
		}
		latest = date
	}
	return dates, err
}

func sumByMonth(dates []time.Time, values *mat.Dense[float64]) (starts []time.Time, sums *mat.Dense[float64]) {
	keys, starts, err := dated(dates, values, nil).Periods("date", table.Month)
	return starts, mat.Must(group.SumBy(nil, values, 0, mat.Must(keys, err), len(starts)))
}
