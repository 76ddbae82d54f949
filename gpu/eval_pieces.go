package gpu

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
)

// pieceBytes is the size of an upload that hides its fixed costs, and still pins
// little of the host's memory. Only tests change it.
var pieceBytes = 32 << 20

// pieceShare is the share of the device's memory, as a divisor, for the values of
// a piece. The operations' own scratch may be several times that.
const pieceShare = 8

// pieces is an evaluation that goes as a stream, in three parts: what the rows
// share, once; the rows, a piece at a time; and what follows from their totals.
type pieces struct {
	*evaluation
	flow       *graph.Streaming
	pieceRows  int
	series     []int                // the values that are uploaded in pieces
	cells      map[int]*graph.Cell  // by value: those that the first two parts leave
	rowOutputs map[int]*wholeOutput // by output
}

// inPieces returns nil unless the evaluation is large, and could run as a stream of its longest host inputs.
func (e *evaluation) inPieces() *pieces {
	rows, most := 0, 0
	for _, s := range e.Steps {
		if v := e.inputs[s.Out].Host; len(v.Shape) > 0 && v.Kind.Bytes(v.Len()) > most {
			rows, most = v.Shape[0], v.Kind.Bytes(v.Len())
		}
	}
	if rows < 2 {
		return nil
	}
	p := &pieces{evaluation: e, cells: map[int]*graph.Cell{}, rowOutputs: map[int]*wholeOutput{}}
	isSeries := e.ReadByRows(rows)
	for value, in := range e.inputs {
		isSeries[value] = isSeries[value] && in.Host.HasElements()
	}
	var err error
	if p.flow, err = e.Streaming(func(step int) bool { return isSeries[e.Steps[step].Out] }); err != nil || p.flow.Rows != rows {
		return nil
	}
	for _, s := range e.Steps {
		if s.IsInput() && isSeries[s.Out] {
			p.series = append(p.series, s.Out)
		}
	}
	p.pieceRows = p.pickRows()
	if p.pieceRows >= rows {
		return nil
	}
	return p
}

func (p *pieces) flowOf(value int) graph.Flow { return p.flow.Flows[p.Values[value].Step] }

// rowBytes returns the size of one row of a value, rounded up.
func (p *pieces) rowBytes(value int) int {
	if v := &p.Values[value]; p.flowOf(value) == graph.ByRow {
		return ceilDiv(v.Kind.Bytes(v.Len()), p.flow.Rows)
	}
	return 0
}

// pickRows returns the length of a piece. It depends on the device's size, and not on what is free, so that results repeat.
func (p *pieces) pickRows() int {
	uploaded, live, peak := 0, 0, 0
	for _, value := range p.series {
		uploaded += p.rowBytes(value)
	}
	ending := make([]int, len(p.Steps))
	for i, s := range p.Steps {
		for value := s.Out; value < s.End && !s.IsInput(); value++ {
			live += p.rowBytes(value)
			if v := &p.Values[value]; !v.IsOutput {
				ending[v.LastUse] += p.rowBytes(value)
			}
		}
		peak, live = max(peak, live), live-ending[i]
	}
	c, memory := beginOn("Eval", p.device), uint64(0)
	if c.Err == nil {
		_, memory, _ = p.device.context.Memory()
	}
	if c.end() != nil || memory == 0 {
		return math.MaxInt // the failure recurs in the first step
	}
	rows := max(1, int(min(uint64(pieceBytes/uploaded), memory/pieceShare/uint64(2*uploaded+peak))))
	isResidentMask := func(o graph.Delivery) bool {
		_, isHost := o.Target.(graph.HostTarget)
		return !isHost && p.Values[o.Value].Kind == elem.Bit && p.flowOf(o.Value) == graph.ByRow
	}
	if slices.ContainsFunc(p.Outputs, isResidentMask) {
		return layout.RoundUp(rows, 64) // so that each piece starts on a word
	}
	return rows
}

func (p *pieces) run(ctx context.Context) error {
	defer func() {
		for _, cell := range p.cells {
			cell.Release()
		}
		for _, o := range p.rowOutputs {
			o.onDevice.Release()
		}
	}()
	for _, part := range [...]func(context.Context) error{p.runShared, p.runRows, p.runTotals} {
		if err := part(ctx); err != nil {
			return graph.Retract(err)
		}
	}
	for i, o := range p.rowOutputs {
		if err := o.finish(p.device, p.Outputs[i]); err != nil {
			return err
		}
	}
	return nil
}

// rewritten returns what stands for each value, when those that have a cell are read from there.
func (p *pieces) rewritten(cells map[int]*graph.Cell, rows int) []graph.Ref {
	refs := make([]graph.Ref, len(p.Values))
	for value, cell := range cells {
		refs[value] = graph.Apply("Expr", cell)
	}
	return p.Rewrite(refs, func(step int, inputs []graph.Ref) graph.Ref {
		if n := p.Steps[step].Node; p.flow.Flows[step] == graph.ByRow && !n.IsInput() {
			return n.Rebuild(n.WithRows(rows), inputs)
		}
		return p.Steps[step].On(inputs)
	})
}

// runShared computes the values that the rows take and that do not depend on them.
func (p *pieces) runShared(ctx context.Context) error {
	var outputs []expr.Output
	refs, cells := p.rewritten(nil, p.flow.Rows), map[int]*graph.Cell{}
	for i, s := range p.Steps {
		for _, in := range s.In {
			if p.flow.Roles[i] != graph.Whole && p.flowOf(in) == graph.Fixed && cells[in] == nil && p.Values[in].Shape != nil {
				cells[in] = new(graph.Cell)
				outputs = append(outputs, expr.Output(graph.To(refs[in], cells[in])))
			}
		}
	}
	p.cells = cells
	return atOnce{p.device}.Eval(ctx, outputs...)
}

// runRows takes the series through a stream, and keeps the totals of its last piece.
func (p *pieces) runRows(ctx context.Context) (err error) {
	for i, o := range p.Outputs {
		if p.flowOf(o.Value) == graph.ByRow {
			if p.rowOutputs[i], err = p.newWholeOutput(o); err != nil {
				return err
			}
		}
	}
	feed := p.newFeed()
	defer func() { err = cmp.Or(err, feed.close()) }()
	stream := expr.NewStream(atOnce{p.device}) // its state is small, and is left to the collector
	cells := maps.Clone(p.cells)
	for start := 0; start < p.flow.Rows && err == nil; start += p.pieceRows {
		end := min(p.flow.Rows, start+p.pieceRows)
		err = feed.next(start, cells)
		if err == nil {
			err = p.runPiece(ctx, stream, p.rewritten(cells, end-start), start, end)
		}
	}
	return err
}

func (p *pieces) runPiece(ctx context.Context, stream *expr.Stream, refs []graph.Ref, start, end int) error {
	var outputs []expr.Output
	for i, s := range p.Steps {
		if p.flow.Roles[i].Reduces() {
			if last := p.cells[s.Out]; last != nil {
				last.Release()
			}
			p.cells[s.Out] = new(graph.Cell)
			outputs = append(outputs, expr.Output(graph.To(refs[s.Out], p.cells[s.Out])))
		}
	}
	for i, o := range p.Outputs {
		if whole := p.rowOutputs[i]; whole != nil {
			target, done := whole.rows(start, end)
			defer done()
			outputs = append(outputs, expr.Output(graph.To(refs[o.Value], target)))
		}
	}
	return stream.Eval(ctx, outputs...)
}

// runTotals delivers the outputs that have no row for each row.
func (p *pieces) runTotals(ctx context.Context) error {
	var outputs []expr.Output
	refs := p.rewritten(p.cells, p.flow.Rows)
	for i, o := range p.Outputs {
		if p.rowOutputs[i] == nil {
			outputs = append(outputs, expr.Output(graph.To(refs[o.Value], o.Target)))
		}
	}
	return atOnce{p.device}.Eval(ctx, outputs...)
}
