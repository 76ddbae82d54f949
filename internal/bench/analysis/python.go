package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/cumulus/cumulus/internal/bench/timing"
	"github.com/cumulus/cumulus/npy"
)

//go:embed rivals.py
var rivalsScript string

// A python has run rivals.py, and has the operands.
type python struct {
	*timing.Python
	libraries []string
}

func startPython(in *operands, threads int) (*python, error) {
	interpreter, err := timing.StartPython(rivalsScript, threads)
	if err != nil {
		return nil, err
	}
	p := &python{Python: interpreter}
	var files bytes.Buffer
	err = errors.Join(npy.Write(&files, in.a), npy.Write(&files, in.b), npy.Write(&files, in.gaps), npy.Write(&files, in.keys), npy.Write(&files, in.edges))
	if err == nil {
		err = p.Evaluate(fmt.Sprintf("receive(%d)", files.Len()), files.Bytes(), &p.libraries)
	}
	if err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

// installed yields the rivals that can run. A nil python has none.
func (p *python) installed(all rivals) iter.Seq2[string, string] {
	return func(yield func(rival, expression string) bool) {
		for rival, expression := range all {
			if p != nil && slices.Contains(p.libraries, rival) && !yield(rival, expression) {
				return
			}
		}
	}
}
