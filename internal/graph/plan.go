package graph

import (
	"cmp"
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/mem"
)

// A Pass is steps that can all go through the same rows together, a block at a
// time, or one step that cannot.
type Pass []int

// Plan puts the steps of p, but for its inputs, into passes, in an order that they can run in.
// Those are good until the next plan.
//
// A step is fused with an input if it takes that one's rows as they come. Fused
// steps, and those that read the same array, form a cluster, which is one pass
// unless it waits for itself, as in x.Sub(x.Mean(0)). Then each wait starts a new level:
//
//	level 0:  x ─ Mean ┐
//	level 1:  x ───── Sub
func (p *Program) Plan() []Pass {
	l := &p.planner
	l.Program, l.places, l.links, l.visited, l.stages = p, mem.Zeroed(l.places, len(p.Steps)), l.links[:0], 0, 0
	l.fuse()
	l.findStages()
	l.pickLevels()
	order := l.order[:0]
	for i, s := range p.Steps {
		if !s.IsInput() {
			order = append(order, i)
		}
	}
	compare := func(i, j int) int {
		a, b := &l.places[i], &l.places[j]
		return cmp.Or(a.stage-b.stage, a.level-b.level, a.cluster-b.cluster)
	}
	slices.SortStableFunc(order, compare)
	l.order, l.passes = order, l.passes[:0]
	for len(order) > 0 {
		n := 1
		for n < len(order) && compare(order[0], order[n]) == 0 {
			n++
		}
		l.passes, order = append(l.passes, order[:n]), order[n:]
	}
	return l.passes
}

// A planner keeps its memory from one plan to the next.
type planner struct {
	*Program
	places []place // for each step
	links  []link  // by the step that they lead to
	// Those of Tarjan's search.
	open            []int
	visited, stages int

	readers, along, order []int
	passes                []Pass
}

// A place is what the planner finds out about a step.
type place struct {
	hasRows               bool // its results come a block of rows at a time
	cluster, stage, level int
	earliest, lastWanted  int // the least level that it, and that the latest of its users, can have

	// Only the step that names a cluster has these.
	waitsFor    []int
	number, low int
}

// A link joins a step to one that takes a result of it.
type link struct {
	from, to, value int
	isFused         bool
}

// wait returns how many levels must lie between the ends of k.
func (k link) wait() int {
	if k.isFused {
		return 0
	}
	return 1
}

// fuse finds the links and the clusters.
func (l *planner) fuse() {
	l.readers = mem.Zeroed(l.readers, len(l.Values))
	readers := l.readers // the first step to read each by rows, plus 1
	for i, s := range l.Steps {
		l.along = mem.Zeroed(l.along, len(s.In))
		role := s.RoleOf(0, l.along)
		if s.IsView() && !l.places[l.Values[s.In[0]].Step].hasRows {
			role = Whole // that costs nothing
		}
		l.places[i] = place{hasRows: role.AllowsBlocks() && role != Folded, cluster: i}
		for j, in := range s.In {
			v := &l.Values[in]
			byRows := role.AllowsBlocks() && l.along[j] == 0 && v.Shape[0] == s.Extent(0, role)
			if !l.Steps[v.Step].IsInput() {
				l.links = append(l.links, link{v.Step, i, in, byRows && l.places[v.Step].hasRows})
			}
			switch {
			case !byRows:
			case l.places[v.Step].hasRows:
				l.join(v.Step, i)
			case readers[in] > 0:
				l.join(readers[in]-1, i)
			default:
				readers[in] = i + 1
			}
		}
	}
	for i := range l.places {
		l.places[i].cluster = l.clusterOf(i)
	}
}

func (l *planner) join(a, b int) {
	a, b = l.clusterOf(a), l.clusterOf(b)
	l.places[max(a, b)].cluster = min(a, b)
}

func (l *planner) clusterOf(step int) int {
	for l.places[step].cluster != step {
		parent := &l.places[step].cluster
		*parent = l.places[*parent].cluster
		step = *parent
	}
	return step
}

// findStages numbers the sets of clusters that wait for each other, each after those that it waits for.
func (l *planner) findStages() {
	for _, k := range l.links {
		if !k.isFused {
			waiting := &l.places[l.places[k.to].cluster]
			waiting.waitsFor = append(waiting.waitsFor, l.places[k.from].cluster)
		}
	}
	for i := range l.places {
		cluster := l.places[i].cluster
		if l.places[cluster].number == 0 {
			l.search(cluster)
		}
		l.places[i].stage = l.places[cluster].stage
	}
}

// search is Tarjan's, for strongly connected components.
func (l *planner) search(cluster int) {
	c, first := &l.places[cluster], len(l.open)
	l.visited++
	c.number, c.low, l.open = l.visited, l.visited, append(l.open, cluster)
	for _, other := range c.waitsFor {
		if l.places[other].number == 0 {
			l.search(other)
		}
		if l.places[other].stage == 0 {
			c.low = min(c.low, l.places[other].low)
		}
	}
	if c.low == c.number {
		l.stages++
		for _, member := range l.open[first:] {
			l.places[member].stage = l.stages
		}
		l.open = l.open[:first]
	}
}

// pickLevels orders the steps of each stage so that little is kept between its
// levels: a step runs as late as it can, unless running early lets go of an input.
func (l *planner) pickLevels() {
	links := slices.DeleteFunc(l.links, func(k link) bool { return l.places[k.from].stage != l.places[k.to].stage })
	for _, k := range links {
		to := &l.places[k.to]
		to.earliest = max(to.earliest, l.places[k.from].earliest+k.wait())
		to.level = to.earliest
	}
	for _, k := range links {
		from := &l.places[k.from]
		from.level, from.lastWanted = math.MaxInt, max(from.lastWanted, l.places[k.to].earliest)
	}
	for _, k := range slices.Backward(links) {
		from := &l.places[k.from]
		from.level = min(from.level, l.places[k.to].level-k.wait())
	}
	for len(links) > 0 {
		n := 1
		for n < len(links) && links[n].to == links[0].to {
			n++
		}
		l.hasten(links[:n])
		links = links[n:]
	}
}

// hasten moves the step that the links lead to into the level of an input that
// is no smaller than its result, and that nothing needs later.
func (l *planner) hasten(links []link) {
	step, soonest := links[0].to, 0
	for _, k := range links {
		soonest = max(soonest, l.places[k.from].level+k.wait())
	}
	for _, k := range links {
		from := &l.places[k.from]
		if k.isFused && from.level == soonest && from.lastWanted <= soonest && l.Steps[step].Len() <= l.Values[k.value].Len() {
			l.places[step].level = soonest
		}
	}
}

// LastPasses returns, for each Value, the last of the passes that takes it, or None.
func (p *Program) LastPasses(passes []Pass) []int {
	last := slices.Repeat([]int{None}, len(p.Values))
	for number, pass := range passes {
		for _, step := range pass {
			for _, in := range p.Steps[step].In {
				last[in] = number
			}
		}
	}
	return last
}
