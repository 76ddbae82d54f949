package timing

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/cumulus/cumulus/mat"
)

//go:embed shell.py
var shellScript string

// A Python is an interpreter that runs the statements that it is sent, in one namespace.
type Python struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

// StartPython starts the interpreter that PYTHON names, with its libraries held to
// some threads, and runs setup in it.
func StartPython(setup string, threads int) (*Python, error) {
	p := &Python{process: exec.Command(cmp.Or(os.Getenv("PYTHON"), "python3"), "-c", shellScript)}
	p.process.Stderr = os.Stderr
	// LLVM's OpenMP would spin for 200 ms after each batch, and the run would wait that out.
	p.process.Env = append(os.Environ(), "KMP_BLOCKTIME=5")
	for _, prefix := range []string{"OMP_NUM", "MKL_NUM", "OPENBLAS_NUM", "NUMBA_NUM", "NUMEXPR_NUM", "POLARS_MAX"} {
		p.process.Env = append(p.process.Env, fmt.Sprintf("%s_THREADS=%d", prefix, threads))
	}
	p.requests, p.replies = mat.Must(p.process.StdinPipe()), json.NewDecoder(mat.Must(p.process.StdoutPipe()))
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	if err := p.Run(setup); err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

// Stop ends the interpreter.
func (p *Python) Stop() {
	_ = p.requests.Close()
	_ = p.process.Wait() // a failure has already spoiled a request
}

// Run runs statements.
func (p *Python) Run(statements string) error { return p.ask("run", statements, 0, nil, new(struct{})) }

// Evaluate decodes an expression's value into result, by way of JSON.
// The expression may read payload from the standard input.
func (p *Python) Evaluate(expression string, payload []byte, result any) error {
	return p.ask("evaluate", expression, 0, payload, result)
}

// Entry returns the contestant that evaluates an expression.
func (p *Python) Entry(contestant, expression string) Entry {
	return Entry{contestant, func(calls int) (seconds float64, err error) {
		err = p.ask("time", expression, calls, nil, &seconds)
		return seconds, err
	}}
}

func (p *Python) ask(verb, code string, calls int, payload []byte, result any) error {
	if err := json.NewEncoder(p.requests).Encode([]any{verb, code, calls}); err != nil {
		return err
	}
	if _, err := p.requests.Write(payload); err != nil {
		return err
	}
	reply := struct {
		Result any
		Raised string
	}{Result: result}
	if err := p.replies.Decode(&reply); err != nil || reply.Raised == "" {
		return err
	}
	return errors.New(reply.Raised)
}
