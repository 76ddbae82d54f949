package conformance

import (
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/convert"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
	"github.com/cumulus/cumulus/scan"
)

// bandedMatrices returns an n×n matrix of each type that stores only some
// diagonals. All their storage is filled, the unused part too.
func bandedMatrices(n, k int, next func() float64) map[string]gonum.Matrix {
	filled := func(count int) []float64 { return kit.Tabulate([]int{count}, func(int) float64 { return next() }).Data }
	spaced := new(gonum.TriBandDense)
	spaced.SetRawTriBand(blas64.TriangularBand{N: n, K: k, Stride: k + 3, Uplo: blas.Lower, Diag: blas.NonUnit, Data: filled(n * (k + 3))})
	return map[string]gonum.Matrix{
		"symmetric":          gonum.NewSymDense(n+1, filled((n+1)*(n+1))).SliceSym(1, n+1),
		"upper":              gonum.NewTriDense(n, gonum.Upper, filled(n*n)),
		"lower":              gonum.NewTriDense(n, gonum.Lower, filled(n*n)).TTri(),
		"band":               gonum.NewBandDense(n, n, k, k/2, filled(n*(k+k/2+1))).TBand(),
		"symmetric band":     gonum.NewSymBandDense(n, k, filled(n*(k+1))),
		"upper band":         gonum.NewTriBandDense(n, k, gonum.Upper, filled(n*(k+1))),
		"spaced lower band":  spaced,
		"diagonal":           gonum.NewDense(n, n, filled(n*n)).DiagView(),
		"tridiagonal":        gonum.NewTridiag(n, filled(n-1), filled(n), filled(n-1)),
		"tridiagonal turned": gonum.NewTridiag(n, filled(n-1), filled(n), filled(n-1)).T(),
	}
}

type floats = *mat.Dense[float64]

// routes returns a call for each way that an n×n input reaches a kernel.
func routes(n int) map[string]func(a gonum.Matrix) (floats, error) {
	row, column := mat.Must(mat.Full[float64](1, 1, n)), mat.Must(mat.Full[float64](1, n, 1))
	last := intmat.Vector([]int64{int64(n - 1)})
	first := mat.Must(mask.EqualScalar(nil, mat.Must(mat.Arange[int64](n)), 0))
	return map[string]func(gonum.Matrix) (floats, error){
		"Sum down":       func(a gonum.Matrix) (floats, error) { return mat.Sum(nil, a, 0) },
		"Sum along":      func(a gonum.Matrix) (floats, error) { return mat.Sum(nil, a, 1) },
		"Max":            func(a gonum.Matrix) (floats, error) { return mat.Max(nil, a) },
		"a row":          func(a gonum.Matrix) (floats, error) { return mat.IndexSelect(nil, a, 0, last) },
		"a column":       func(a gonum.Matrix) (floats, error) { return mat.IndexSelect(nil, a, 1, last) },
		"Compress":       func(a gonum.Matrix) (floats, error) { return mask.Compress(a, first, 0) },
		"times a column": func(a gonum.Matrix) (floats, error) { return mat.MatMul(nil, a, column) },
		"a row times":    func(a gonum.Matrix) (floats, error) { return mat.MatMul(nil, row, a) },
		"Conv1D": func(a gonum.Matrix) (floats, error) {
			return nn.Conv1D(nil, a, mat.Must(row.Reshape(1, n, 1)), nil, nn.Conv{})
		},
	}
}

// wholeRoutes are routes whose results are as large as the input.
func wholeRoutes(dst floats) map[string]func(a gonum.Matrix) (floats, error) {
	return map[string]func(gonum.Matrix) (floats, error){
		"Copy":    func(a gonum.Matrix) (floats, error) { return mat.Copy(dst, a) },
		"Add":     func(a gonum.Matrix) (floats, error) { return mat.Add(dst, a, a.T()) },
		"CumSum":  func(a gonum.Matrix) (floats, error) { return scan.CumSum(dst, a, 0) },
		"CumMax":  func(a gonum.Matrix) (floats, error) { return scan.CumMax(dst, a, 1, scan.Reverse()) },
		"RMSNorm": func(a gonum.Matrix) (floats, error) { return nn.RMSNorm(dst, a, nil, 1) },
	}
}

func TestBandedTypesReadAsTheirAtDoes(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		n := kit.Pick(c, 2, 3, 7, 17, 70)
		all := routes(n)
		maps.Copy(all, wholeRoutes(nil))
		all["FromGonum"], all["squared"] = convert.FromGonum, func(a gonum.Matrix) (floats, error) { return mat.MatMul(nil, a, a) }
		matrices := bandedMatrices(n, c.Rand.IntN(n), func() float64 { return float64(1 + c.Rand.IntN(99)) })
		name := kit.Pick(c, slices.Sorted(maps.Keys(matrices))...)
		expanded := mat.Must(convert.FromGonum(atOnly{matrices[name]}))
		for route, call := range all {
			c.Logf("%s of %d×%[2]d %s", route, n, name)
			want := mat.Must(call(expanded))
			got, err := call(matrices[name])
			kit.Expect(c, kit.Plain[float64]{Shape: want.Shape(), Data: want.Data()}, got, err)
		}
	})
}

func TestBandedTypesAreNeverExpandedWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("reads large matrices")
	}
	const n, whole = 1500, 8 * 1500 * 1500
	all := routes(n)
	maps.Copy(all, wholeRoutes(mat.Must(mat.Zeros[float64](n, n))))
	matrices := bandedMatrices(n, 1, func() float64 { return 1 })
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // each thread has scratch
	for _, name := range []string{"symmetric", "band", "tridiagonal"} {
		for route, call := range all {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			mat.Must(call(matrices[name]))
			runtime.ReadMemStats(&after)
			if bytes := after.TotalAlloc - before.TotalAlloc; bytes > whole/4 {
				t.Errorf("%s of a %s matrix allocated %d bytes", route, name, bytes)
			}
		}
	}
}

func TestDstMayBeTheStorageOfASymmetricInput(t *testing.T) {
	data := []float64{1, 2, math.NaN(), 3}
	got := mat.Must(scan.CumSum(mat.Must(mat.New(data, 2, 2)), gonum.NewSymDense(2, data), 0))
	if text := fmt.Sprint(got.Data()); text != "[1 2 3 5]" {
		t.Errorf("got %s", text)
	}
}
