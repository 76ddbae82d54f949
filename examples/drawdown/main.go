// Command drawdown reports how far, and for how long, prices fell below their peak.
//
// Usage:
//
//	drawdown [-gpu] [-plot FILE.png] [prices.csv]
//
// The file has a header, a column of dates, oldest first, and a column for each
// series; package table reads it. Without dates, the first column labels the rows.
// Without a file, the prices are simulated.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/gpu"
)

func main() {
	plotFile := flag.String("plot", "", "draw the drawdown curves to this `file` (.png, .svg or .pdf)")
	onGPU := flag.Bool("gpu", false, "compute on CUDA device 0")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: drawdown [-gpu] [-plot FILE.png] [prices.csv]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(os.Stdout, flag.Args(), *plotFile, *onGPU); err != nil {
		fmt.Fprintln(os.Stderr, "drawdown:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, files []string, plotFile string, onGPU bool) (err error) {
	h, heading, err := load(files)
	if err != nil {
		return err
	}
	var on expr.Evaluator = expr.CPU{}
	if onGPU {
		device, openErr := gpu.Open(0)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, device.Close()) }()
		on = device
	}
	d, err := analyse(on, h.prices, plotFile != "")
	if err != nil {
		return err
	}
	if plotFile != "" {
		if err := draw(plotFile, h, d.curves); err != nil {
			return fmt.Errorf("%s: %w", plotFile, err)
		}
	}
	_, err = io.WriteString(out, heading+report(h, d))
	return err
}

func load(files []string) (h *history, heading string, err error) {
	switch len(files) {
	case 0:
		return simulate(), "No file given: these prices are simulated.\n", nil
	case 1:
		h, err = readFile(files[0])
		return h, "", err
	}
	return nil, "", errors.New("give one file, after any flags")
}

func report(h *history, d drawdowns) string {
	var lines strings.Builder
	for j, name := range h.series {
		days := "days"
		if d.longest.At(0, j) == 1 {
			days = "day"
		}
		fmt.Fprintf(&lines, "%s %.2f%% from %s to %s, %d %s under water\n",
			name, 100*d.worst.At(0, j), h.labels[d.peak.At(0, j)], h.labels[d.trough.At(0, j)], d.longest.At(0, j), days)
	}
	return lines.String()
}
