package lanes

import "github.com/cumulus/cumulus/internal/elem"

// Maxima and minima. Those with a position run in 64 bits, as it does.
var (
	CumMax = Family{
		Parts: 1, Empty: [2]Identity{Lowest}, vectors: &vectorCumMax, Merge: mergeExtremes[rising],
		Plain: &Plain{
			elem.Float64: scan[rising, float64, float64], elem.Float32: scan[rising, float32, float32],
			elem.Int32: scan[rising, int32, int32], elem.Int64: scan[rising, int64, int64],
		},
	}
	CumMin = Family{
		Parts: 1, Empty: [2]Identity{Highest}, vectors: &vectorCumMin, Merge: mergeExtremes[falling],
		Plain: &Plain{
			elem.Float64: scan[falling, float64, float64], elem.Float32: scan[falling, float32, float32],
			elem.Int32: scan[falling, int32, int32], elem.Int64: scan[falling, int64, int64],
		},
	}
	CumMaxIndex = Family{
		Parts: 2, Empty: [2]Identity{Lowest, NoPosition}, Indexed: true, ReadsSkip: true, vectors: &vectorCumMaxIndex, Merge: mergeExtremes[rising],
		Plain: &Plain{
			elem.Float64: follow[rising, float64, float64], elem.Float32: follow[rising, float32, float64],
			elem.Int32: follow[rising, int32, int64], elem.Int64: follow[rising, int64, int64],
		},
	}
	CumMinIndex = Family{
		Parts: 2, Empty: [2]Identity{Highest, NoPosition}, Indexed: true, ReadsSkip: true, vectors: &vectorCumMinIndex, Merge: mergeExtremes[falling],
		Plain: &Plain{
			elem.Float64: follow[falling, float64, float64], elem.Float32: follow[falling, float32, float64],
			elem.Int32: follow[falling, int32, int64], elem.Int64: follow[falling, int64, int64],
		},
	}
	Max = Family{
		Parts: 1, Empty: [2]Identity{Lowest}, Reduces: true, vectors: &vectorMax, Merge: mergeExtremes[rising],
		Plain: &Plain{
			elem.Float64: fold[rising, float64, float64], elem.Float32: fold[rising, float32, float32],
			elem.Int32: fold[rising, int32, int32], elem.Int64: fold[rising, int64, int64],
		},
		PlainAlong: &Plain{
			elem.Float64: foldAlong[rising, float64, float64], elem.Float32: foldAlong[rising, float32, float32],
			elem.Int32: foldAlong[rising, int32, int32], elem.Int64: foldAlong[rising, int64, int64],
		},
	}
	Min = Family{
		Parts: 1, Empty: [2]Identity{Highest}, Reduces: true, vectors: &vectorMin, Merge: mergeExtremes[falling],
		Plain: &Plain{
			elem.Float64: fold[falling, float64, float64], elem.Float32: fold[falling, float32, float32],
			elem.Int32: fold[falling, int32, int32], elem.Int64: fold[falling, int64, int64],
		},
		PlainAlong: &Plain{
			elem.Float64: foldAlong[falling, float64, float64], elem.Float32: foldAlong[falling, float32, float32],
			elem.Int32: foldAlong[falling, int32, int32], elem.Int64: foldAlong[falling, int64, int64],
		},
	}
	ArgMax = Family{
		Parts: 2, Empty: [2]Identity{Lowest, FirstPosition}, Reduces: true, Indexed: true, vectors: &vectorArgMax, Merge: mergeExtremes[rising],
		Plain: &Plain{
			elem.Float64: search[rising, float64, float64], elem.Float32: search[rising, float32, float64],
			elem.Int32: search[rising, int32, int64], elem.Int64: search[rising, int64, int64],
		},
		PlainAlong: &Plain{
			elem.Float64: searchAlong[rising, float64, float64], elem.Float32: searchAlong[rising, float32, float64],
			elem.Int32: searchAlong[rising, int32, int64], elem.Int64: searchAlong[rising, int64, int64],
		},
	}
	ArgMin = Family{
		Parts: 2, Empty: [2]Identity{Highest, FirstPosition}, Reduces: true, Indexed: true, vectors: &vectorArgMin, Merge: mergeExtremes[falling],
		Plain: &Plain{
			elem.Float64: search[falling, float64, float64], elem.Float32: search[falling, float32, float64],
			elem.Int32: search[falling, int32, int64], elem.Int64: search[falling, int64, int64],
		},
		PlainAlong: &Plain{
			elem.Float64: searchAlong[falling, float64, float64], elem.Float32: searchAlong[falling, float32, float64],
			elem.Int32: searchAlong[falling, int32, int64], elem.Int64: searchAlong[falling, int64, int64],
		},
	}
)

func mergeExtremes[R rule](op *Op, state, next State, lanes int) {
	switch op.Running {
	case elem.Float64:
		mergeExtremesOf[R, float64](op, state, next, lanes)
	case elem.Float32:
		mergeExtremesOf[R, float32](op, state, next, lanes)
	case elem.Int32:
		mergeExtremesOf[R, int32](op, state, next, lanes)
	default:
		mergeExtremesOf[R, int64](op, state, next, lanes)
	}
}

func mergeExtremesOf[R rule, A elem.Native](op *Op, state, next State, lanes int) {
	values := Part[A](state, 0)
	for lane, x := range Part[A](next, 0)[:lanes] {
		switch s := values[lane]; {
		case !op.Indexed && op.Reduces:
			values[lane] = total[R](s, x, op.SkipNaN)
		case !op.Indexed:
			values[lane] = step[R](s, x, op.SkipNaN)
		case Part[int64](next, 1)[lane] < 0:
			// The chunk had no element.
		case op.Reduces && beats[R](s, x, op.SkipNaN), !op.Reduces && takes[R](s, x, op.SkipNaN):
			values[lane], Part[int64](state, 1)[lane] = x, Part[int64](next, 1)[lane]
		}
	}
}
