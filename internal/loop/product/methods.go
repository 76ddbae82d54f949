package product

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/tile"
)

// The ways to multiply one block, named for how they read the right factor.

func (p *product) throughPanels(s *Scratch, sums kernel.Plane, a, b array.Source, rows, cols int) {
	for done := 0; done < p.depth; done += gemm.MaxDepth {
		depth := min(gemm.MaxDepth, p.depth-done)
		if !p.isByRows() {
			right := panels{p.pack(s, b.From(done, 0), depth, cols, p.Cols), p.Cols, depth}
			p.multiply(s, sums, a.From(0, done), right, rows, cols, depth, done > 0)
			continue
		}
		// So few rows gain nothing from panels, or from keeping more of b.
		for j, width := 0, layout.RoundUp(2*tile.Staged/depth, p.Cols); j < cols; j += width {
			some := min(width, cols-j)
			row := layout.RoundUp(some, p.Cols)
			right := panels{p.pack(s, b.From(done, j), depth, some, row), row, 1}
			p.multiply(s, sums.From(0, j), a.From(0, done), right, rows, some, depth, done > 0)
		}
	}
}

// throughRows reads b where it lies, but for the columns that do not fill the kernel.
func (p *product) throughRows(s *Scratch, sums kernel.Plane, a, b array.Source, rows, cols int) {
	whole := cols / p.Cols * p.Cols
	if whole > 0 {
		for done := 0; done < p.depth; done += rowsAtOnce {
			right := panels{b.Data[p.stored.Bytes(b.From(done, 0).At):], b.Row, 1}
			p.multiply(s, sums, a.From(0, done), right, rows, whole, min(rowsAtOnce, p.depth-done), done > 0)
		}
	}
	p.throughPanels(s, sums.From(0, whole), a, b.From(0, whole), rows, cols-whole)
}

func (p *product) throughDots(s *Scratch, sums kernel.Plane, a, b array.Source, rows, cols int) {
	depth := min(p.depth, tile.Staged)
	if a.Col == 1 && b.Row == 1 && p.stored == p.computed && a.Bands == nil && b.Bands == nil {
		depth = min(p.depth, tile.Direct)
	}
	width := max(thinProduct, 4*tile.Staged/depth)
	p.open(&s.a, a)
	p.open(&s.b, b)
	for j := 0; j < cols; j += width {
		for done, some := 0, min(width, cols-j); done < p.depth; done += depth {
			n := min(depth, p.depth-done)
			left := s.a.Rows(tile.RectOf(a.At+done*a.Col, a.Row, a.Col, rows, n))
			right := s.b.Rows(tile.RectOf(b.At+done*b.Row+j*b.Col, b.Col, b.Row, some, n))
			gemm.Dots[p.computed](sums.From(0, j), left, right, rows, some, n, done > 0)
		}
	}
}
