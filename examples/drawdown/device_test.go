package main

import (
	"errors"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	kit "github.com/cumulus/cumulus/internal/testkit"
)

func TestMain(m *testing.M) { cudatest.Main(m) }

func TestTheGPUGivesTheSameReport(t *testing.T) {
	cudatest.Need(t)
	withGaps, err := parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	for _, prices := range []*history{withGaps, simulate()} {
		want := analyse(prices.prices)
		got, err := analyseOnGPU(prices.prices, true)
		if err != nil {
			t.Fatal(err)
		}
		if report(prices, got) != report(prices, want) || !slices.EqualFunc(got.curves.Data(), want.curves.Data(), kit.Same) {
			t.Errorf("got\n%swant\n%sor other curves", report(prices, got), report(prices, want))
		}
	}
}

func TestAFailingGPUGivesItsErrorAndNoReport(t *testing.T) {
	cudatest.NeedStandin(t)
	cudatest.RefuseLaunch(t, 2)
	if _, err := analyseOnGPU(simulate().prices, false); !errors.Is(err, gpu.ErrDevice) {
		t.Errorf("got the error %v", err)
	}
}
