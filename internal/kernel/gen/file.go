package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

const (
	generator = `"make generate"`
	buildTag  = "!noasm"
	internal  = "github.com/cumulus/cumulus/internal/"
)

// A file collects one package's assembly, and the Go that declares it and
// lists it in tables.
type file struct {
	assembler
	context   *build.Context // the same
	pkg       string
	levels    []level
	stubs     bytes.Buffer
	tables    []table
	entries   map[table]*entry
	constants map[string]operand.Mem // by their bytes
	levelOf   map[string]level       // by function
	// registersOf numbers each function's virtual registers by themselves. Avo counts them in 16 bits,
	// so with one count for a file, those that a pass adds may get the numbers of others.
	registersOf map[string]reg.Collection
	pooled      int // bytes of constants, where they share a symbol
	labels      int
	vectors     map[operand.Mem][]byte // the constants that are vectors
	asides      []func()               // code to place after the return
}

func newFile(pkg string, levels []level) *file {
	context := build.NewContext()
	f := &file{
		assembler: context, context: context, pkg: pkg, levels: levels, entries: map[table]*entry{},
		constants: map[string]operand.Mem{}, levelOf: map[string]level{}, vectors: map[operand.Mem][]byte{},
		registersOf: map[string]reg.Collection{},
	}
	f.ConstraintExpr(buildTag)
	return f
}

// function starts a function and returns its Go name.
func (f *file) function(name string, l level, signature string) string {
	name = strings.ToLower(name[:1]) + name[1:] + l.name
	f.levelOf[name], f.labels = l, 0
	f.context.Collection = *reg.NewCollection()
	f.registersOf[name] = f.context.Collection
	f.Function(name)
	f.Attributes(attr.NOSPLIT)
	f.SignatureExpr("func" + strings.NewReplacer("*Tile", "*byte", "*instruction", "*byte", "*cut", "*byte", "[]Span", "[]byte").Replace(signature))
	fmt.Fprintf(&f.stubs, "\n//go:noescape\nfunc %s%s\n", name, signature)
	return name
}

func (f *file) leave() {
	f.VZEROUPPER()
	f.RET()
	for ; len(f.asides) > 0; f.asides = f.asides[1:] {
		f.asides[0]()
	}
}

func (f *file) vector(bytes int) reg.VecVirtual {
	return map[int]func() reg.VecVirtual{16: f.XMM, 32: f.YMM, 64: f.ZMM}[bytes]()
}

// local returns a place on the stack that holds r.
func (f *file) local(r reg.Register) operand.Mem {
	place := f.AllocLocal(8)
	f.MOVQ(r, place)
	return place
}

// emit adds an instruction by name, so that callers can compose mnemonics.
func (f *file) emit(mnemonic string, operands ...operand.Op) {
	if strings.Contains(mnemonic, ".") {
		f.emitNEON(mnemonic, operands)
		return
	}
	args := make([]reflect.Value, len(operands))
	for i, op := range operands {
		args[i] = reflect.ValueOf(op)
	}
	method := reflect.ValueOf(f.context).MethodByName(mnemonic)
	if !method.IsValid() {
		panic("no instruction " + mnemonic)
	}
	method.Call(args)
}

// readOnly returns the address of constant data.
func (f *file) readOnly(data []byte) operand.Mem {
	address, ok := f.constants[string(data)]
	if !ok {
		address = f.roomForConstant(len(data))
		for i := 0; i < len(data); i += 8 {
			f.AppendDatum(operand.U64(binary.LittleEndian.Uint64(data[i:])))
		}
		f.constants[string(data)] = address
	}
	return address
}

// poolName is the symbol of all a file's constants on arm64, which takes two more
// instructions to reach a symbol than an offset from a register.
const poolName = "constants"

func (f *file) roomForConstant(bytes int) operand.Mem {
	name, offset := fmt.Sprint("table", len(f.constants)), 0
	if f.isNEON() {
		name, offset, f.pooled = poolName, f.pooled, f.pooled+bytes
	}
	if offset == 0 {
		f.StaticGlobal(name)
		f.DataAttributes(attr.RODATA | attr.NOPTR)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(name), offset)
}

func isConstant(op operand.Op) bool {
	m, ok := op.(operand.Mem)
	return ok && m.Symbol.Static
}

// argument returns the address of an argument.
func (f *file) argument(param string) operand.Mem {
	basic, err := f.Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func (f *file) integer(param string) reg.Register { return f.Load(f.Param(param), f.GP64()) }
func (f *file) pointer(param string) reg.Register { return f.Load(f.Param(param).Base(), f.GP64()) }

func (f *file) copyOf(op operand.Op) reg.GPVirtual {
	r := f.GP64()
	f.MOVQ(op, r)
	return r
}

// save writes f under the given name, and declares the tables, which include its own.
func (f *file) save(name string, tables []table) error {
	asm, err := f.context.Result()
	if err != nil {
		return err
	}
	asm.Includes = []string{"go_asm.h", "textflag.h"}
	var failures []error
	for _, fn := range asm.Functions() {
		f.context.Collection = f.registersOf[fn.Name]
		if err := f.compile(fn, f.levelOf[fn.Name]); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", fn.Name, err))
		}
	}
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	text, err := printer.NewGoAsm(printer.Config{Name: generator}).Print(asm)
	if err != nil {
		return err
	}
	return errors.Join(update(name+".s", text), saveGo(name+".go", f.pkg, buildTag, declarations(tables, f.entries)+f.stubs.String()))
}

// update leaves a file that is current alone, so that a build may be reading it.
func update(path string, text []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text) {
		return nil
	}
	return os.WriteFile(path, text, 0o644)
}
