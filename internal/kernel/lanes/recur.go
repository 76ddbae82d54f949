package lanes

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
)

// Recur is h = decay*h + x, whose second input is the decay.
var Recur = Family{
	MoreInputs: 1, Parts: 1, Empty: [2]Identity{Vacant}, ReadsSkip: true, OnlyAcross: true, FloatSplit: Nowhere, vectors: &vectorRecur,
	Plain: &recurs, Shortcut: recurOnceStarted,
}

// startedRecur is Recur for lanes that are not empty.
var startedRecur = Family{Parts: 1, vectors: &vectorStartedRecur, Plain: &recurs}

var recurs = Plain{elem.Float64: recur[float64], elem.Float32: recur[float32]}

func recurOnceStarted(t *Tile) {
	states, from := Part[int64](t.State, 0)[:t.Lanes], 0
	for ; from < t.Steps && !t.Follows && slices.Contains(states, vacant); from++ {
		t.acrossAll(from, from+1)
	}
	t.acrossAs(&startedRecur, 0, from, t.Steps)
}

// vacant is the bits of Vacant.
const vacant = 0x7ff0_c0de_c0de_c0de

func recur[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	decays, decayStep := elements[T](&t.Src[1])
	dst, dstStep := elements[T](&t.Dst)
	marks, states := markingOf(t), Part[float64](t.State, 0)
	for ; lane < end; lane++ {
		i, k, j := place(&t.Src[0], from, lane), place(&t.Src[1], from, lane), place(&t.Dst, from, lane)
		h, isEmpty := states[lane], math.Float64bits(states[lane]) == vacant
		for step := from; step < to; step, i, k, j = step+1, i+srcStep, k+decayStep, j+dstStep {
			isEmpty = isEmpty || marks.restartsAt(step, lane)
			if isEmpty {
				h = 0
			}
			shown, x, decay := h, float64(src[i]), float64(decays[k])
			switch {
			case marks.skipsAt(step, lane) || t.Op.SkipNaN && (math.IsNaN(x) || math.IsNaN(decay)):
			case isEmpty:
				h, isEmpty = x, false
			default:
				h = float64(decay*h) + x
			}
			if t.Exclusive == 0 {
				shown = h
			}
			dst[j] = T(shown)
		}
		states[lane] = h
		if isEmpty {
			states[lane] = math.Float64frombits(vacant)
		}
	}
}
