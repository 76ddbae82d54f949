package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// FillForward keeps the last present element and how many steps back it is. An
// empty state keeps the blank. Floats must skip NaN.
var FillForward = Family{
	Parts: 2, Empty: [2]Identity{FirstParam}, ReadsSkip: true, Copies: true, OnlyAcross: true, FloatSplit: Nowhere, vectors: &vectorFillForward,
	Plain: &Plain{
		elem.Float64: fillForward[float64, float64], elem.Float32: fillForward[float32, float64],
		elem.Int32: fillForward[int32, int64], elem.Int64: fillForward[int64, int64],
	},
}

// LastNumber is FillForward for floats with no limit and NaN for a blank. It needs no age, and is associative.
var LastNumber = Family{
	Parts: 1, Empty: [2]Identity{Lowest}, vectors: &vectorLastNumber, Merge: mergeExtremes[replacing],
	Plain: &Plain{elem.Float64: scan[replacing, float64, float64], elem.Float32: scan[replacing, float32, float32]},
	Skim:  &Plain{elem.Float64: findLastNumbers[float64], elem.Float32: findLastNumbers[float32]},
}

func findLastNumbers[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, stride := elements[T](&t.Src[0])
	for states := Part[T](t.State, 0); lane < end; lane++ {
		for i, left := place(&t.Src[0], to-1, lane), to-from; left > 0; i, left = i-stride, left-1 {
			if x := src[i]; x == x {
				states[lane] = x
				break
			}
		}
	}
}

// FillParams returns FillForward's parameters for elements of kind k: the blank,
// and the greatest age that is shown, each in the kind of the state.
func FillParams(k elem.Kind, blank elem.Number, oldest int64) (params Params) {
	words, running := mem.Cast[byte](params[:]), FillForward.For(k, true).Running
	blank.Store(k, words)
	elem.Load(k, words, 0).Store(running, words)
	elem.Int(oldest).Store(running, words[running.Size():])
	return params
}

func fillForward[T elem.Native, A float64 | int64](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	marks, params := markingOf(t), mem.Cast[A](t.Params[:])
	blank, oldest, values, ages := params[0], params[1], Part[A](t.State, 0), Part[A](t.State, 1)
	for ; lane < end; lane++ {
		i, j, value, age := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), values[lane], ages[lane]
		for step := from; step < to; step, i, j = step+1, i+srcStep, j+dstStep {
			if marks.restartsAt(step, lane) {
				value, age = blank, 0
			}
			shown, shownAge := value, age
			age++
			if x := src[i]; x == x && !marks.skipsAt(step, lane) { // only NaN differs from itself
				value, age = A(x), 0
			}
			if t.Exclusive == 0 {
				shown, shownAge = value, age
			}
			if shownAge > oldest {
				shown = blank
			}
			dst[j] = T(shown)
		}
		values[lane], ages[lane] = value, age
	}
}
