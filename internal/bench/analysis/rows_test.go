package main

import (
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/mat"
)

func TestRivalsAgree(t *testing.T) {
	if os.Getenv("PYTHON") == "" {
		t.Skip("PYTHON names no interpreter")
	}
	in := newOperands(200, 7)
	p, err := startPython(in, 1)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Stop()
	for _, r := range rows {
		want := elements(r.ours(in))
		for rival, expression := range p.installed(r.rivals) {
			var got []*float64 // JSON has null for NaN
			if err := p.Evaluate("[x if x == x else None for x in np.asarray("+expression+", float).ravel().tolist()]", nil, &got); err != nil {
				t.Fatalf("%s: %v", expression, err)
			}
			if !slices.EqualFunc(got, want, agree) {
				t.Errorf("%s: %s and Cumulus differ", r.name, rival)
			}
		}
	}
}

func agree(got *float64, want float64) bool {
	if got == nil {
		return math.IsNaN(want)
	}
	return scalar.EqualWithinAbsOrRel(*got, want, 1e-8, 1e-8)
}

func elements(result any) []float64 {
	if integers, ok := result.(*mat.Dense[int64]); ok {
		return mat.Must(convert.Cast[float64](nil, integers)).Data()
	}
	return result.(*mat.Dense[float64]).Data()
}

func TestACellNamesTheFastestRival(t *testing.T) {
	if got, want := cell(map[string]float64{cumulus: 4e-6, "NumPy": 9e-6, "Polars": 2e-6}, 1000), "4.0; **0.50**× Polars"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
