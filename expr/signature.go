package expr

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// A signature is all of an expression that a stream's pieces have in common.
type signature struct {
	text []byte
	ends []int // of each step's part; the outputs' comes last
}

func sign(p *graph.Program, flow *graph.Streaming) *signature {
	s := &signature{make([]byte, 0, 64*len(p.Steps)), make([]int, 0, len(p.Steps))}
	for i, step := range p.Steps {
		operation, shape := step.Operation, step.Shape
		if flow.Flows[i] == graph.ByRow {
			operation, shape = step.WithRows(0), shape[1:]
		}
		s.text = append(append(s.text, step.Op...), 0, byte(step.Kind), byte(flow.Flows[i]))
		s.add(shape)
		s.add(step.In)
		for _, argument := range operation.Arguments() {
			s.add(argument)
		}
		if scanned, scans := operation.(interface{ scanCall() *op.ScanCall }); scans {
			s.addOptions(scanned.scanCall())
		}
		s.ends = append(s.ends, len(s.text))
	}
	for _, o := range p.Outputs {
		s.addWord(uint64(o.Value))
	}
	return s
}

func (s *signature) addWord(word uint64) { s.text = binary.AppendUvarint(s.text, word) }

func (s *signature) add(argument any) {
	switch a := argument.(type) {
	case int:
		s.addWord(uint64(a))
	case float64:
		s.addWord(math.Float64bits(a))
	case []int:
		s.addWord(uint64(len(a)))
		for _, each := range a {
			s.addWord(uint64(each))
		}
	default:
		// A function or a source of random numbers may change, as the elements of an input do.
		if k := reflect.TypeOf(a).Kind(); k != reflect.Func && k != reflect.Pointer {
			s.text = fmt.Appendf(s.text, "%v;", a)
		}
	}
}

func (s *signature) addOptions(call *op.ScanCall) {
	s.addWord(uint64(call.Options))
	for rest := call.Options & op.WithArguments; rest != 0; rest &= rest - 1 {
		if number, isNumber := call.Argument(rest & -rest).(elem.Number); isNumber {
			s.addWord(uint64(number.Int64()))
			s.add(number.Float64())
		}
	}
}

// checkSame names the first step of p, whose signature is next, that differs from s. A nil s takes any.
func (s *signature) checkSame(next *signature, p *graph.Program) error {
	if s == nil || bytes.Equal(s.text, next.text) {
		return nil
	}
	const differs = "this is not the expression that the stream began with"
	start := 0
	for i, end := range next.ends {
		if i >= len(s.ends) || s.ends[i] != end || !bytes.Equal(s.text[start:end], next.text[start:end]) {
			return p.Steps[i].Errorf(mat.ErrArgument, "%s: the operation, its inputs, its arguments or its shape %v differ", differs, p.Steps[i].Shape)
		}
		start = end
	}
	return errs.New("expr.Stream", mat.ErrArgument, "%s: the outputs differ", differs)
}
