package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A groupTotal builds the statistics so far of the groups of a stream's rows.
type groupTotal struct {
	*total
	keys   Array[int64]
	groups int
	skips  []scan.Option // leave out what is absent
	// How many elements each group had before the piece, and has in it.
	earlier, latest Array[int64]
}

func groupsSoFar[T mat.Element](t *total, x Array[T], g *grouping) Array[T] {
	part, statistic := arrayOf[T](t.node.On(t.inputs)), g.keyed.Op.Statistic
	if statistic == op.Total && elem.KindOf[T]().IsInt() {
		return accumulate(t, part, Array[T].Add)
	}
	present := presentIn(t, x, g)
	s := groupTotal{total: t, keys: arrayOf[int64](t.inputs[1]), groups: g.keyed.Groups, skips: []scan.Option{Skip(present.Not())}}
	wide := Cast[float64](x)
	if statistic == op.Total {
		return Cast[T](accumulate(t, wide.SumBy(0, s.keys, s.groups, s.skips...), Array[float64].Add))
	}
	s.latest = present.CountBy(0, s.keys, s.groups)
	count := Cast[float64](accumulate(t, s.latest, func(before, part Array[int64]) Array[int64] {
		s.earlier = before
		return before.Add(part)
	}))
	switch statistic {
	case op.Largest:
		return mergeGroups(&s, part, Array[T].Maximum)
	case op.Smallest:
		return mergeGroups(&s, part, Array[T].Minimum)
	case op.Earliest:
		return mergeGroups(&s, part, earlierOf)
	case op.Latest:
		return mergeGroups(&s, part, func(_, part Array[T]) Array[T] { return part })
	case op.Average:
		return Cast[T](s.means(wide, count, nil))
	}
	// With one element or none the squares are 0 or NaN, and so is the divisor.
	spread := s.squares(wide, count).DivElem(count.AddScalar(-g.call.LostDegrees()))
	if statistic == op.Deviation {
		spread = spread.Sqrt()
	}
	return Cast[T](spread)
}

func earlierOf[T mat.Element](before, _ Array[T]) Array[T] { return before }

// presentIn marks the elements of x that g's options do not leave out.
func presentIn[T mat.Element](t *total, x Array[T], g *grouping) Mask {
	present := x.Equal(x)
	if !g.call.Has(op.SkipNaN) {
		present = present.Or(present.Not())
	}
	if !g.call.Has(op.Skip) {
		return present
	}
	skipped := maskOf(t.inputs[2])
	if len(skipped.Shape()) == 1 { // it runs along the rows
		for range len(x.Shape()) - 1 {
			skipped = skipped.Unsqueeze(-1)
		}
	}
	return present.AndNot(skipped)
}

// mergeGroups is accumulate for a merge that needs elements on both sides.
func mergeGroups[T mat.Element](s *groupTotal, part Array[T], merge func(before, part Array[T]) Array[T]) Array[T] {
	return accumulate(s.total, part, func(before, part Array[T]) Array[T] {
		return before.Where(s.latest.EqualScalar(0), part.Where(s.earlier.EqualScalar(0), merge(before, part)))
	})
}

// means weighs those of the pieces. It sets *moved, if that is not nil, to how far the piece's are from the earlier ones.
func (s *groupTotal) means(x, count Array[float64], moved *Array[float64]) Array[float64] {
	return mergeGroups(s, x.MeanBy(0, s.keys, s.groups, s.skips...), func(before, part Array[float64]) Array[float64] {
		share, distance := Cast[float64](s.latest).DivElem(count), part.Sub(before)
		if moved != nil {
			*moved = distance
		}
		apart := before.MulElem(Cast[float64](s.earlier).DivElem(count)).Add(part.MulElem(share))
		return before.Add(distance.MulElem(share)).Where(distance.IsFinite(), apart)
	})
}

// squares returns the sums of squared deviations, by Chan's formula. It first takes
// each group's first element from the rest, so that an offset costs nothing.
func (s *groupTotal) squares(x, count Array[float64]) Array[float64] {
	first := mergeGroups(s, x.FirstBy(0, s.keys, s.groups, s.skips...), earlierOf)
	x = x.Sub(first.IndexSelect(0, s.keys))
	var moved Array[float64]
	s.means(x, count, &moved)
	latest := Cast[float64](s.latest)
	part := x.VarBy(0, s.keys, s.groups, append(s.skips, scan.Population())...).MulElem(latest)
	return mergeGroups(s, part, func(before, part Array[float64]) Array[float64] {
		return before.Add(part).Add(moved.MulElem(moved).MulElem(Cast[float64](s.earlier)).MulElem(latest.DivElem(count)))
	})
}
