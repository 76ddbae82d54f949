package op

import "math"

// A Line has evenly spaced numbers. Number i is (i·Step + Start)·Scale, with each
// operation rounded in float64, but number Last is Stop.
type Line struct {
	Start, Step, Scale, Stop float64
	Last                     int
}

// Linspace returns the Line of n numbers from start to stop.
func Linspace(start, stop float64, n int) Line {
	if n < 2 {
		return Line{Stop: start}
	}
	scale := 1.0
	if math.IsInf(stop-start, 0) {
		scale = 2 // halves are never too far apart
	}
	return Line{start / scale, (stop/scale - start/scale) / float64(n-1), scale, stop, n - 1}
}
