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
		r.loop()
		want := r.result()
		const tolerance = 1e-3 // the loops add float32 in float32
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }) {
			t.Errorf("%s: the answers differ", r.name)
		}
	}
}
