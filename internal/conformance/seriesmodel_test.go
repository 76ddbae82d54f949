package conformance

import (
	"math"
	"slices"
)

// A lane is one series in the order of travel, and the settings that a model reads.
type lane struct {
	*seriesCall
	x, y, times []float64
	present     []bool
	start       []int // of each step's segment
	from        *float64
}

// A model works out one output afresh from the elements.
type model func(l *lane, i int) float64

var nan = math.NaN()

// sample returns the present elements of the steps of i's segment that pass a test.
func (l *lane) sample(i int, within func(j int) bool) (steps []int, x, y []float64) {
	for j := l.start[i]; j < len(l.x) && l.start[j] == l.start[i]; j++ {
		if l.present[j] && within(j) {
			steps, x, y = append(steps, j), append(x, l.x[j]), append(y, l.y[j])
		}
	}
	return steps, x, y
}

func (l *lane) soFar(i int) (steps []int, x, y []float64) {
	isInclusive := !l.has["Exclusive"]
	return l.sample(i, func(j int) bool { return j < i || j == i && isInclusive })
}

// windowOf returns the test of whether a step is in that of output i.
func (l *lane) windowOf(i int) func(j int) bool {
	isByTime, ahead := l.has["Times"], 0
	switch {
	case l.has["Exclusive"]:
		ahead = -1
	case l.has["Center"]:
		ahead = (l.n - 1) / 2
	}
	return func(j int) bool {
		behind := float64(i - j)
		if isByTime && j <= i {
			behind = math.Abs(l.times[i] - l.times[j])
		}
		behind += float64(ahead)
		return behind >= 0 && behind < float64(l.n)
	}
}

func windowed(statistic func(l *lane, x, y []float64) float64) model {
	return func(l *lane, i int) float64 {
		_, x, y := l.sample(i, l.windowOf(i))
		least := l.minCount
		if !l.has["MinCount"] && !l.has["Times"] {
			least = l.n
		}
		if l.isFloat && (len(x) < least || math.IsNaN(sumOf(x)+sumOf(y))) {
			return nan
		}
		return statistic(l, x, y)
	}
}

func sumOf(x []float64) (sum float64) {
	for _, v := range x {
		sum += v
	}
	return sum
}

// scatter is the weighted sum of the products of the deviations from the means. Nil weights are 1.
func scatter(x, y, weights []float64) (sum float64) {
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(x))
	}
	for i := range x {
		for j := range i {
			sum += weights[i] * weights[j] * (x[i] - x[j]) * (y[i] - y[j])
		}
	}
	return sum / sumOf(weights)
}

func windowCov(l *lane, x, y []float64) float64 {
	if l.has["Population"] {
		return scatter(x, y, nil) / float64(len(x))
	}
	return scatter(x, y, nil) / float64(len(x)-1)
}

func windowExtreme(sign float64) model {
	return windowed(func(l *lane, x, _ []float64) float64 {
		if len(x) == 0 && l.isFloat {
			return nan
		}
		best := math.Inf(-1)
		for _, v := range x {
			best = max(best, sign*v)
		}
		return sign * best
	})
}

var (
	rollingSum  = windowed(func(_ *lane, x, _ []float64) float64 { return sumOf(x) })
	rollingMean = windowed(func(_ *lane, x, _ []float64) float64 { return sumOf(x) / float64(len(x)) })
	rollingVar  = windowed(func(l *lane, x, _ []float64) float64 { return windowCov(l, x, x) })
	rollingCov  = windowed(windowCov)
	rollingCorr = windowed(func(_ *lane, x, y []float64) float64 {
		return scatter(x, y, nil) / math.Sqrt(scatter(x, x, nil)*scatter(y, y, nil))
	})
)

func rollingQuantile(q func(*lane) float64) model {
	return windowed(func(l *lane, x, _ []float64) float64 {
		if len(x) == 0 {
			return nan
		}
		slices.Sort(x)
		below, f := math.Modf(q(l) * float64(len(x)-1))
		return x[int(below)]*(1-f) + x[min(int(below)+1, len(x)-1)]*f
	})
}

func rootOf(m model) model { return func(l *lane, i int) float64 { return math.Sqrt(m(l, i)) } }

// weighted gives a statistic the elements so far with their weights.
func weighted(isExponential bool, statistic func(l *lane, x, weights []float64) float64) model {
	return func(l *lane, i int) float64 {
		steps, x, _ := l.soFar(i)
		if len(x) < max(1, l.minCount) || math.IsNaN(sumOf(x)) {
			return nan
		}
		weights := []float64{1}
		for k := 1; k < len(x); k++ {
			age, entry, scale := steps[k]-steps[k-1], 1.0, 1.0
			if l.has["IgnoreGaps"] {
				age = 1
			}
			decay := math.Pow(1-l.fraction, float64(age))
			if !isExponential {
				decay = 1
			}
			if l.has["Recursive"] {
				entry, scale = l.fraction, 1/(decay+l.fraction)
			}
			for j := range weights {
				weights[j] *= decay * scale
			}
			weights = append(weights, entry*scale)
		}
		return statistic(l, x, weights)
	}
}

func weightedMean(_ *lane, x, weights []float64) (mean float64) {
	for i, v := range x {
		mean += v * weights[i]
	}
	return mean / sumOf(weights)
}

func weightedVar(l *lane, x, weights []float64) float64 {
	sum, pairs := sumOf(weights), 0.0
	if l.has["Population"] {
		return scatter(x, x, weights) / sum
	}
	for i, w := range weights {
		pairs += 2 * w * sumOf(weights[:i])
	}
	return scatter(x, x, weights) * sum / pairs
}

// initial returns the value of From, if it reaches step i.
func (l *lane) initial(i int) (float64, bool) {
	if l.from == nil || l.restarted(i) {
		return 0, false
	}
	return *l.from, true
}

func recurModel(l *lane, i int) float64 {
	h, started := l.initial(i)
	_, x, decays := l.soFar(i)
	for k := range x {
		if started {
			h = float64(decays[k]*h) + x[k]
		} else {
			h, started = x[k], true
		}
	}
	return h
}

func fillForwardModel(l *lane, i int) float64 {
	steps, x, _ := l.soFar(i)
	if from, found := l.initial(i); found {
		steps, x = append([]int{-1}, steps...), append([]float64{from}, x...)
	}
	if last := len(x) - 1; last >= 0 && i-steps[last] <= l.limit {
		return x[last]
	}
	return l.blank
}

func interpolateModel(l *lane, i int) float64 {
	steps, x, _ := l.sample(i, func(int) bool { return true })
	switch k, isPresent := slices.BinarySearch(steps, i); {
	case isPresent:
		return x[k]
	case k == 0 || k == len(x) || steps[k]-steps[k-1]-1 > l.limit:
		return nan
	case l.times[steps[k]] == l.times[steps[k-1]]:
		return x[k-1]
	default:
		return x[k-1] + (x[k]-x[k-1])*(l.times[i]-l.times[steps[k-1]])/(l.times[steps[k]]-l.times[steps[k-1]])
	}
}

func lagged(pair func(x, earlier float64) float64) model {
	return func(l *lane, i int) float64 {
		switch from, found := l.initial(i); {
		case i-l.n < 0 && found:
			return pair(l.x[i], from)
		case i-l.n >= 0 && i-l.n < len(l.x) && l.start[i-l.n] == l.start[i]:
			return pair(l.x[i], l.x[i-l.n])
		}
		return l.blank
	}
}

var lagModel = lagged(func(_, earlier float64) float64 { return earlier })

// seen is whether a mask has had an element that is marked as wanted, which is 0 or 1.
func seen(wanted float64) model {
	return func(l *lane, i int) float64 {
		if _, x, _ := l.soFar(i); slices.Contains(x, wanted) {
			return wanted
		}
		return 1 - wanted
	}
}
