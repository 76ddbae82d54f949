package main

import (
	"context"
	"errors"
	"math"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

// An option is an up-and-out call on a price that follows geometric Brownian motion.
type option struct{ spot, strike, barrier, rate, volatility, years float64 }

type simulation struct {
	paths, steps int
	seed         uint64
}

type estimate struct {
	price, standardError float64
	knockedOut           int
}

// price makes the paths where it is evaluated, so a device gets nothing uploaded
// and gives three numbers back. The CPU never has more than a block of them.
func price(on expr.Evaluator, o option, s simulation) (estimate, error) {
	const time = 1 // the axis
	dt := o.years / float64(s.steps)

	shocks := expr.Normal[float64](random.New(s.seed), s.paths, s.steps)
	logReturns := shocks.Scale(o.volatility * math.Sqrt(dt)).AddScalar((o.rate - o.volatility*o.volatility/2) * dt)
	prices := logReturns.CumSum(time, scan.FromScalar(math.Log(o.spot))).Exp()
	knocked := prices.Max(time).GreaterEqualScalar(o.barrier)
	payoffs := prices.Slice(time, s.steps-1, s.steps).AddScalar(-o.strike).ReLU().Fill(knocked, 0).Scale(math.Exp(-o.rate * o.years))

	var mean, deviation *mat.Dense[float64]
	var knockedOut *mat.Dense[int64]
	err := on.Eval(context.Background(), payoffs.Mean().To(&mean), payoffs.Std().To(&deviation), knocked.Count().To(&knockedOut))
	if err != nil {
		return estimate{}, err
	}
	standardError := deviation.At(0, 0) / math.Sqrt(float64(s.paths))
	if variance := standardError * standardError; math.IsNaN(variance) || math.IsInf(variance, 0) {
		return estimate{}, errors.New("the payoffs overflow: -spot, -rate, -volatility or -years is too large")
	}
	return estimate{mean.At(0, 0), standardError, int(knockedOut.At(0, 0))}, nil
}
