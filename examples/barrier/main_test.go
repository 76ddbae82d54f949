package main

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/cuda/standin"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestMain(m *testing.M) { cudatest.Main(m) }

var sample = option{spot: 100, strike: 95, barrier: 130, rate: 0.05, volatility: 0.25, years: 1.5}

func priceOnDevice(t *testing.T, o option, s simulation) estimate {
	t.Helper()
	cudatest.Need(t)
	device, err := gpu.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	e, err := price(device, o, s)
	if err := errors.Join(err, device.Close()); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestPriceIsThatOfAPlainLoop(t *testing.T) {
	o, s := sample, simulation{paths: 1001, steps: 37, seed: 7}
	shocks := mat.Must(random.Normal[float64](nil, random.New(s.seed), s.paths, s.steps)).Data()
	payoffs, knockedOut, dt := make([]float64, s.paths), 0, o.years/float64(s.steps)
	for i := range payoffs {
		now, peak := o.spot, o.spot
		for _, z := range shocks[i*s.steps:][:s.steps] {
			now *= math.Exp((o.rate-o.volatility*o.volatility/2)*dt + o.volatility*math.Sqrt(dt)*z)
			peak = max(peak, now)
		}
		if peak >= o.barrier {
			knockedOut++
		} else {
			payoffs[i] = max(now-o.strike, 0) * math.Exp(-o.rate*o.years)
		}
	}
	mean, deviation := stat.MeanStdDev(payoffs, nil)
	want := estimate{mean, stat.StdErr(deviation, float64(s.paths)), knockedOut}
	for _, got := range []estimate{mat.Must(price(expr.CPU{}, o, s)), priceOnDevice(t, o, s)} {
		if math.Abs(got.price-want.price) > 1e-10 || math.Abs(got.standardError-want.standardError) > 1e-10 || got.knockedOut != knockedOut {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestThePathsAreMadeOnTheDevice(t *testing.T) {
	if counts := cudatest.During(t, func() { priceOnDevice(t, sample, simulation{paths: 100, steps: 5}) }); counts.Uploads != 0 || counts.Downloads != 3 {
		t.Errorf("there were %d uploads and %d downloads", counts.Uploads, counts.Downloads)
	}
}

func TestWithoutABarrierThePriceIsBlackAndScholes(t *testing.T) {
	o := sample
	o.barrier = math.Inf(1)
	spread := o.volatility * math.Sqrt(o.years)
	d := (math.Log(o.spot/o.strike)+o.rate*o.years)/spread + spread/2
	want := o.spot*distuv.UnitNormal.CDF(d) - o.strike*math.Exp(-o.rate*o.years)*distuv.UnitNormal.CDF(d-spread)
	if got := priceOnDevice(t, o, simulation{paths: 40_000, steps: 4, seed: 1}); math.Abs(got.price-want) > 3*got.standardError || got.standardError > 0.2 {
		t.Errorf("got %+v, want a price of %v", got, want)
	}
}

func TestACertainPathGivesItsPayoff(t *testing.T) {
	cudatest.Need(t)
	for side, where := range map[string]string{"": "", "-cpu": "the CPU\n"} {
		var out strings.Builder
		err := run(&out, io.Discard, strings.Fields(side+" -volatility 0 -rate 0 -strike 90 -paths 10"))
		want := "price 10.0000, standard error 0.0000; 0 of 10 paths knocked out\ncomputed on " + where
		if err != nil || !strings.HasPrefix(out.String(), want) {
			t.Errorf("got %q and %v, want %q", &out, err, want)
		}
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	cudatest.Need(t)
	for args, want := range map[string]string{
		"-spot 0": "-spot is 0", "-strike -1": "-strike is -1", "-barrier 90": "-barrier is 90", "-barrier nan": "-barrier is NaN",
		"-rate inf": "-rate is +Inf", "-volatility -1": "-volatility is -1", "-years 0": "-years is 0", "-steps 0": "-steps is 0",
		"-paths 1": "-paths is 1", "-paths 2000000000": "at most", "-paths many": `invalid value "many"`, "file.csv": `"file.csv"`,
		"-paths 9 -barrier inf -spot 1e300": "overflow",
	} {
		var out, diagnostics strings.Builder
		err := run(&out, &diagnostics, strings.Fields(args))
		if err == nil || out.Len() > 0 || !strings.Contains(err.Error()+diagnostics.String(), want) {
			t.Errorf("%s: got %q and %v, want an error with %q", args, &out, err, want)
		}
	}
}

func TestAFailingDeviceGivesItsErrorAndNoPrice(t *testing.T) {
	cudatest.RefuseLaunch(t, 3)
	var out strings.Builder
	if err := run(&out, io.Discard, []string{"-paths", "10"}); !errors.Is(err, gpu.ErrDevice) || out.Len() > 0 {
		t.Errorf("got %q and %v", &out, err)
	}
}

func TestWithoutADriverItSaysWhyAndFails(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs LD_LIBRARY_PATH")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, standin.Library), nil, 0o644); err != nil { // hides the system's
		t.Fatal(err)
	}
	output, passed := cudatest.InChild(t, func() {
		os.Args = os.Args[:1]
		main()
	}, cudatest.KeepDriver, "LD_LIBRARY_PATH="+dir, "TMPDIR="+dir) // the child exits before it tidies up
	if passed || !strings.Contains(output, "barrier: gpu.Open: cannot load the CUDA driver") {
		t.Errorf("it passed: %v, and printed %q", passed, output)
	}
}
