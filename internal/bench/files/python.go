package main

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"

	"github.com/cumulus/cumulus/mat"
)

// script answers each request with the seconds that it took.
const script = `
import json, sys, timeit
import numpy as np, pandas as pd
for line in sys.stdin:
    expression, path, calls = json.loads(line)
    print(timeit.timeit(expression, globals=globals(), number=calls), flush=True)
`

type python struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

func startPython() (*python, error) {
	p := &python{process: exec.Command(cmp.Or(os.Getenv("PYTHON"), "python3"), "-c", script)}
	p.requests, p.replies = mat.Must(p.process.StdinPipe()), json.NewDecoder(mat.Must(p.process.StdoutPipe()))
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	if _, err := p.time("pass", "", 1); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *python) time(expression, path string, calls int) (seconds float64, err error) {
	if err = json.NewEncoder(p.requests).Encode([]any{expression, path, calls}); err == nil {
		err = p.replies.Decode(&seconds)
	}
	return seconds, err
}

func (p *python) stop() {
	_ = p.requests.Close()
	_ = p.process.Wait() // a failure has already spoiled a request
}
