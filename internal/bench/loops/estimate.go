package main

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cumulus/cumulus/internal/isa"
)

// An estimate runs this program for arm64 under qemu, which lists the instructions
// that a call executes. Those of the kernels go through llvm-mca, which knows each
// processor's latencies and units, and nothing of caches or mispredicted branches.

const tracedHeight, tracedWidth = 12, 64

var processors = []string{"neoverse-n1", "neoverse-v2", "apple-m1"}

// kernelSymbol matches the functions that work on elements, and not those that check and plan a call.
var kernelSymbol = regexp.MustCompile(`cumulus/internal/kernel|cumulus/internal/elem\.(New|Half|BFloat)|^math\.|float16\.|^runtime\.memmove`)

func tracedRows(pattern *regexp.Regexp) []row {
	return matching(pattern, kernelRows(tracedHeight, tracedWidth))
}

// trace calls each row in plain Go and then on the best instruction set, each between two marks.
func trace(rows []row) {
	for _, r := range rows {
		for _, isa.Active = range []isa.Level{isa.Go, isa.Best} {
			mark()
			r.ours()
			mark()
		}
	}
}

// mark does nothing but appear in the trace.
//
//go:noinline
func mark() {}

func estimate(pattern *regexp.Regexp) error {
	rows := tracedRows(pattern)
	calls, err := traceOnARM64(pattern)
	if err != nil {
		return err
	}
	if len(rows) == 0 || len(calls) != 2*len(rows) {
		return fmt.Errorf("%d rows made %d calls", len(rows), len(calls))
	}
	fmt.Printf("Cycles for an element: plain Go / NEON = ratio\n\n| operation | %s |\n|%s\n", strings.Join(processors, " | "), strings.Repeat(" --- |", 1+len(processors)))
	ratios := make([][]float64, len(processors))
	for i, r := range rows {
		if calls[2*i+1].usesNEON {
			cells, err := compareCalls(calls[2*i], calls[2*i+1], ratios)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %s |\n", r.name, strings.Join(cells, " | "))
		}
	}
	for i, processor := range processors {
		if len(ratios[i]) > 0 {
			fmt.Printf("\n%s: %s\n", processor, summary(ratios[i], 1))
		}
	}
	return nil
}

// compareCalls returns a cell for each processor, and adds to its ratios.
func compareCalls(plain, neon call, ratios [][]float64) (cells []string, err error) {
	plainText, plainErr := plain.disassemble()
	neonText, neonErr := neon.disassemble()
	err = errors.Join(plainErr, neonErr)
	for i := 0; err == nil && i < len(processors); i++ {
		before, plainErr := cyclesPerElement(plainText, processors[i])
		after, neonErr := cyclesPerElement(neonText, processors[i])
		ratios[i], err = append(ratios[i], before/after), errors.Join(plainErr, neonErr)
		cells = append(cells, fmt.Sprintf("%.2f / %.2f = %s", before, after, cell(before/after, 1)))
	}
	return cells, err
}

// A call is the instructions that kernels executed, in order.
type call struct {
	words    []uint32
	usesNEON bool
}

// A program has the instructions of the kernels by their addresses.
type program struct {
	words  map[uint64]uint32
	isNEON map[uint64]bool
	mark   uint64
}

func load(path string) (*program, error) {
	f, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	section := f.Section(".text")
	symbols, symbolsErr := f.Symbols()
	text, textErr := section.Data()
	p := &program{words: map[uint64]uint32{}, isNEON: map[uint64]bool{}}
	for _, s := range symbols {
		if s.Name == "main.mark" {
			p.mark = s.Value
		}
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC || !kernelSymbol.MatchString(s.Name) {
			continue
		}
		for at := s.Value; at < s.Value+s.Size && textErr == nil; at += 4 {
			p.words[at], p.isNEON[at] = binary.LittleEndian.Uint32(text[at-section.Addr:]), strings.HasSuffix(s.Name, "NEON.abi0")
		}
	}
	return p, errors.Join(symbolsErr, textErr)
}

func traceOnARM64(pattern *regexp.Regexp) ([]call, error) {
	dir, err := os.MkdirTemp("", "loops")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	path := filepath.Join(dir, "loops")
	build := exec.Command("go", "build", "-o", path, "github.com/cumulus/cumulus/internal/bench/loops")
	build.Env, build.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	p, err := load(path)
	if err != nil {
		return nil, err
	}
	qemu := exec.Command("qemu-aarch64", "-d", "exec,nochain", "-dfilter", p.ranges(), path, "-trace", "-only", pattern.String())
	qemu.Env = append(os.Environ(), "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1")
	log, err := qemu.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := qemu.Start(); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(log)
	calls := p.read(lines)
	return calls, errors.Join(lines.Err(), qemu.Wait())
}

// ranges returns the addresses to log, in qemu's syntax.
func (p *program) ranges() string {
	const grain = 1 << 14
	all := []string{fmt.Sprintf("%#x+4", p.mark)}
	for at := range p.words {
		if _, follows := p.words[at-4]; !follows || at%grain == 0 {
			all = append(all, fmt.Sprintf("%#x+%d", at&^(grain-1), grain))
		}
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), ",")
}

// read takes lines such as "Trace 0: 0x7f00 [00000000/000000000001a2b4/…", whose second number in brackets is an address.
func (p *program) read(lines *bufio.Scanner) (calls []call) {
	for isInside := false; lines.Scan(); {
		_, fields, _ := strings.Cut(lines.Text(), "/")
		field, _, _ := strings.Cut(fields, "/")
		at, _ := strconv.ParseUint(field, 16, 64)
		word, isKernel := p.words[at]
		switch {
		case at == p.mark:
			isInside = !isInside
			if isInside {
				calls = append(calls, call{})
			}
		case isInside && isKernel:
			c := &calls[len(calls)-1]
			c.words, c.usesNEON = append(c.words, word), c.usesNEON || p.isNEON[at]
		}
	}
	return calls
}

func pipe(input, tool string, arguments ...string) (string, error) {
	command := exec.Command(tool, arguments...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", tool, err)
	}
	return string(output), nil
}

// callOrReturn matches what llvm-mca would charge a hundred cycles for.
var callOrReturn = regexp.MustCompile(`(?m)^\s*(bl|blr|ret)\b.*$`)

func (c call) disassemble() (string, error) {
	var bytes strings.Builder
	for _, w := range c.words {
		fmt.Fprintln(&bytes, byte(w), byte(w>>8), byte(w>>16), byte(w>>24))
	}
	text, err := pipe(bytes.String(), "llvm-mc", "-triple=aarch64", "-disassemble")
	return callOrReturn.ReplaceAllString(text, ""), err
}

func cyclesPerElement(text, processor string) (cycles float64, err error) {
	report, err := pipe(text, "llvm-mca", "-mtriple=aarch64", "-mcpu="+processor, "-iterations=1", "-all-views=false", "-summary-view")
	if err == nil {
		_, total, _ := strings.Cut(report, "Total Cycles:")
		_, err = fmt.Sscan(total, &cycles)
	}
	return cycles / (tracedHeight * tracedWidth), err
}
