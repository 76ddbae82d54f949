package layout

// A Region is the memory of an array.
type Region struct {
	*Layout
	Address uintptr
	Size    int // bytes in an element
}

// Same reports whether r and other, broadcast together, hold each element in
// the same place.
func (r Region) Same(other Region) bool {
	if r.Address != other.Address || r.Size != other.Size {
		return false
	}
	rank := max(len(r.Shape), len(other.Shape))
	for axis := range rank {
		if r.StrideAlong(axis, rank) != other.StrideAlong(axis, rank) {
			return false
		}
	}
	return true
}

// Overlaps reports whether r and other share a byte. Interleaved regions, such
// as two columns of a matrix, do not.
func (r Region) Overlaps(other Region) bool {
	if r.Address > other.Address {
		r, other = other, r
	}
	gap, otherBytes := other.Address-r.Address, other.Span()*other.Size
	if gap >= uintptr(r.Span()*r.Size) || otherBytes == 0 {
		return false
	}
	if gap == 0 { // as in every call in place
		return true
	}
	// They meet if a distance from the first byte of r and a distance back
	// from the last byte of other add up to the distance between those bytes.
	terms := append(r.terms(), other.terms()...)
	putLongestFirst(terms)
	effort := overlapEffort
	return reaches(terms, int(gap)+otherBytes-1, &effort)
}

// putLongestFirst sorts a few terms by insertion. The library's sort would add 25 KB to every program.
func putLongestFirst(terms []term) {
	for i := range terms {
		for ; i > 0 && terms[i-1].step < terms[i].step; i-- {
			terms[i-1], terms[i] = terms[i], terms[i-1]
		}
	}
}

// overlapEffort bounds the search. Views of one array take a few steps; past
// the bound the regions count as overlapping, which is the safe answer.
const overlapEffort = 1 << 16

// A term is a step that may be taken up to count times.
type term struct{ step, count int }

func (r Region) terms() []term {
	terms := []term{{1, r.Size - 1}}
	for axis, n := range r.Shape {
		if n > 1 && r.Strides[axis] > 0 {
			terms = append(terms, term{r.Strides[axis] * r.Size, n - 1})
		}
	}
	return terms
}

// reaches reports whether terms, longest step first, can add up to distance.
func reaches(terms []term, distance int, effort *int) bool {
	if len(terms) == 0 {
		return distance == 0
	}
	first := term{step: terms[0].step}
	for len(terms) > 0 && terms[0].step == first.step {
		first.count += terms[0].count
		terms = terms[1:]
	}
	rest := 0
	for _, t := range terms {
		rest += t.step * t.count
	}
	for n := min(first.count, distance/first.step); n >= 0 && distance-n*first.step <= rest; n-- {
		*effort--
		if *effort < 0 || reaches(terms, distance-n*first.step, effort) {
			return true
		}
	}
	return false
}
