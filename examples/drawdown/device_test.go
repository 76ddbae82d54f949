package main

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

func TestMain(m *testing.M) { cudatest.Main(m) }

func TestTheGPUGivesTheSameReport(t *testing.T) {
	cudatest.Need(t)
	withGaps, err := parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	device := mat.Must(gpu.Open(0))
	t.Cleanup(func() { _ = device.Close() })
	for _, prices := range []*history{withGaps, simulate()} {
		want := mat.Must(analyse(expr.CPU{}, prices.prices, true))
		got, err := analyse(device, prices.prices, true)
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
	var out strings.Builder
	if err := run(&out, nil, "", true); !errors.Is(err, gpu.ErrDevice) || out.Len() > 0 {
		t.Errorf("got %q and the error %v", &out, err)
	}
}
