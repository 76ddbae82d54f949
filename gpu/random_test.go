package gpu_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/oracle"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
)

// forDraws calls f with a dst of each shape and placement, and two Sources that must stay level.
func forDraws[T mat.Element](r *rig, f func(what string, dst twins[T], onHost, onDevice *random.Source)) {
	onHost := random.New(r.Uint64())
	onDevice := *onHost
	for _, shapes := range broadcasts {
		for p := range placements {
			f(fmt.Sprint(shapes[2], " placed ", p), twinsOf[T](r, wholeNumbers(0, 9), p, shapes[2]...), onHost, &onDevice)
			if onDevice != *onHost {
				r.Fatalf("the Source is at %v, want %v", onDevice, *onHost)
			}
		}
	}
}

func randomFloats[T mat.Float](r *rig) {
	forDraws(r, func(what string, dst twins[T], onHost, onDevice *random.Source) {
		mat.Must(random.Uniform(dst.host, onHost))
		mat.Must(gpu.Uniform(r.device, dst.device, onDevice))
		dst.agree(r, "Uniform "+what)
		mat.Must(random.Normal(dst.host, onHost))
		mat.Must(gpu.Normal(r.device, dst.device, onDevice))
		dst.agreeWithin(r, "Normal "+what, tolerance{8, 1})
	})
}

func randomIntegers[T mat.Int](lowest, highest T) func(r *rig) {
	return func(r *rig) {
		forDraws(r, func(what string, dst twins[T], onHost, onDevice *random.Source) {
			for _, ends := range [][2]T{{-3, 4}, {lowest, highest}} {
				mat.Must(random.Integers(dst.host, onHost, ends[0], ends[1]))
				mat.Must(gpu.Integers(r.device, dst.device, onDevice, ends[0], ends[1], dst.host.Shape()...))
				dst.agree(r, what)
			}
		})
	}
}

func TestRandomArrays(t *testing.T) {
	forTypes(t, elem.Float64, randomFloats[float64], randomFloats[float32], randomFloats[mat.Float16], randomFloats[mat.BFloat16],
		randomIntegers[int32](math.MinInt32, math.MaxInt32), randomIntegers[int64](math.MinInt64, math.MaxInt64))
}

func TestNormalNumbersAreWithinEightUlp(t *testing.T) {
	forTypes(t, elem.Float64, normalUlps[float64], normalUlps[float32])
}

func normalUlps[T oracle.Float](r *rig) {
	const n = 1000
	got := mat.Must(mat.Must(gpu.Normal[T](r.device, nil, random.New(3), n)).Download(nil))
	oracle.CheckNormal(r.T, mat.Must(random.Uniform[float64](nil, random.New(3), n)).Data(), got.Data())
}

func TestAFailedDrawLeavesTheSource(t *testing.T) {
	d, src := openDevice(t), random.New(1)
	elsewhere := mat.Must(gpu.Zeros[float32](openDevice(t), 3))
	for _, c := range []struct{ got, want error }{
		{failureOf(gpu.Uniform[float32](d, nil, nil, 3)), mat.ErrArgument},
		{failureOf(gpu.Normal[float32](d, nil, src, -1)), mat.ErrShape},
		{failureOf(gpu.Normal(d, elsewhere, src)), gpu.ErrDevice},
		{failureOf(gpu.Integers[int32](d, nil, src, 2, 2, 3)), mat.ErrArgument},
	} {
		if !errors.Is(c.got, c.want) || *src != *random.New(1) {
			t.Errorf("got %v, want %v, and the Source is %v", c.got, c.want, *src)
		}
	}
}

// These write without reading, so that each byte moved bears all the arithmetic of an element.
var (
	draws       = limit{12, 1.1}
	normalDraws = limit{26, 1.1}
)

func randomWorkloads(w workshop) {
	wide, narrow, whole, src := zeros[float64](w), zeros[float32](w), zeros[int64](w), random.New(1)
	w.add("Uniform/float64", 8, elaborate, func() error { return failureOf(gpu.Uniform(w.device, wide, src)) })
	w.add("Uniform/float32", 4, draws, func() error { return failureOf(gpu.Uniform(w.device, narrow, src)) })
	w.add("Integers/int64", 8, elaborate, func() error { return failureOf(gpu.Integers(w.device, whole, src, 0, 1000)) })
	w.add("Normal/float64", 8, normalDraws, func() error { return failureOf(gpu.Normal(w.device, wide, src)) })
	w.add("Normal/float32", 4, normalDraws, func() error { return failureOf(gpu.Normal(w.device, narrow, src)) })
}
