package main

import (
	"math"
	"slices"
	"testing"
)

func TestTheLibraryAndTheLoopsAgree(t *testing.T) {
	for _, r := range slices.Concat(kernelRows(19, 37), cornerRows()) {
		r.ours()
		got := r.result()
		for which, loop := range map[string]func(){"loop": r.loop, "fair loop": r.fair} {
			if loop == nil {
				continue
			}
			loop()
			const tolerance = 1e-3 // the loops add float32 in float32
			if !slices.EqualFunc(got, r.result(), func(a, b float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }) {
				t.Errorf("%s: the %s has another answer", r.name, which)
			}
		}
	}
}
