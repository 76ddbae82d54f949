package graph

import (
	"fmt"
	"strings"
)

// Explain describes the passes of p, and what is kept whole between them.
func (p *Program) Explain() string {
	var text strings.Builder
	passes, number := p.Plan(), 0
	last := p.LastPasses(passes)
	for i, pass := range passes {
		first := p.Steps[pass[0]]
		if first.IsView() && len(pass) == 1 {
			continue // of an array that is whole already
		}
		number++
		var names, kept []string
		for _, step := range pass {
			s := p.Steps[step]
			names = append(names, s.Op)
			for v := s.Out; v < s.End; v++ {
				if last[v] > i {
					kept = append(kept, fmt.Sprintf("%s %v%v", s.Op, p.Values[v].Kind, p.Values[v].Shape))
				}
			}
		}
		way := "whole"
		if role := first.RoleOf(0, make([]int, len(first.In))); role.AllowsBlocks() {
			way = fmt.Sprintf("in blocks of its %d rows", first.Extent(0, role))
		}
		fmt.Fprintf(&text, "pass %d, %s: %s\n", number, way, strings.Join(names, ", "))
		if kept != nil {
			fmt.Fprintf(&text, "  keeps %s\n", strings.Join(kept, ", "))
		}
	}
	return text.String()
}
