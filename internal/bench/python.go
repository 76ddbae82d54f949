package main

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/internal/bench/timing"
	xmat "github.com/cumulus/cumulus/mat"
)

//go:embed peers.py
var peersScript string

// A python has run peers.py.
type python struct {
	*timing.Python
	versions map[string]string // by contestant, for those that are installed
}

var errNoPeers = errors.New("no NumPy")

// startPython starts the interpreter that PYTHON names and gives it a copy of
// s. If it does not start, or lacks NumPy, the error is errNoPeers.
func startPython(s storage, threads int) (*python, error) {
	interpreter, err := timing.StartPython(peersScript, threads)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoPeers, err)
	}
	p := &python{Python: interpreter}
	err = p.Evaluate("versions", nil, &p.versions)
	for name, data := range s {
		err = errors.Join(err, p.send(name, data))
	}
	if err != nil {
		p.Stop()
		return nil, fmt.Errorf("sending the arrays to Python: %w", err)
	}
	return p, nil
}

// has reports whether the contestant is installed. A nil python has none.
func (p *python) has(contestant string) bool { return p != nil && p.versions[contestant] != "" }

func (p *python) send(name string, data any) error {
	dtype := strings.ToLower(reflect.TypeOf(data).Elem().Name())
	if halves, ok := data.([]xmat.Float16); ok {
		data = convert.ToFloat16(xmat.Vector(halves)) // encoding/binary cannot read a private field
	}
	payload, err := binary.Append(nil, binary.NativeEndian, data)
	if err != nil {
		return err
	}
	return p.Evaluate(fmt.Sprintf("receive(%q, %q, %d)", name, dtype, len(payload)), payload, new(any))
}

// use makes the arrays' names stand for a contestant's, in the shape of o.
func (p *python) use(contestant string, o *operands) error {
	return p.Run(fmt.Sprintf("use(%q, %d, %d)", contestant, o.rows, o.cols))
}
