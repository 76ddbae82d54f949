package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/cumulus/cumulus/internal/bench/timing"
	"github.com/cumulus/cumulus/internal/isa"
)

// A report is the outcome of a run.
type report struct {
	rows     []row
	versions map[string]string // of the Python contestants that took part
}

type row struct {
	name  string
	times [len(sizes)]times
}

func (s size) String() string {
	if s.threads == 1 {
		return fmt.Sprintf("%d×%[1]d on one thread", s.side)
	}
	return fmt.Sprintf("%d×%[1]d on %d threads", s.side, s.threads)
}

// peers returns the Python contestants that took part.
func (r *report) peers() []string {
	return slices.DeleteFunc([]string{numpy, torch}, func(name string) bool { return r.versions[name] == "" })
}

func (r *report) rivals() []string { return append([]string{gonum, loop}, r.peers()...) }

// table returns every ratio, under a line on what they were measured with.
func (r *report) table() string {
	lines := [][]string{append([]string{"operation", "Cumulus, µs"}, r.rivals()...)}
	for _, row := range r.rows {
		small, large := row.times[0], row.times[1]
		cells := []string{row.name, timing.Figure(small[cumulus]*1e6) + " / " + timing.Figure(large[cumulus]*1e6)}
		for _, rival := range r.rivals() {
			cell := ""
			if first, ok := small.against(rival); ok {
				second, _ := large.against(rival)
				cell = timing.Ratio(first) + " / " + timing.Ratio(second)
			}
			cells = append(cells, cell)
		}
		lines = append(lines, cells)
	}
	return fmt.Sprintf("%s; %s.\n\nEach cell is %s / %s.\n\n%s", machine(), r.software(), sizes[0], sizes[1], timing.Markdown(lines))
}

// summary returns the spread of the ratios to each rival.
func (r *report) summary() string {
	lines := [][]string{{"against", "operations", sizes[0].String(), sizes[1].String()}}
	for _, rival := range r.rivals() {
		cells := []string{rival, ""}
		for which := range sizes {
			var ratios []float64
			for _, row := range r.rows {
				if ratio, ok := row.times[which].against(rival); ok {
					ratios = append(ratios, ratio)
				}
			}
			slices.Sort(ratios)
			at := func(p float64) string { return timing.Figure(stat.Quantile(p, stat.Empirical, ratios, nil)) }
			cells[1] = strconv.Itoa(len(ratios))
			cells = append(cells, fmt.Sprintf("%s× (%s to %s)", at(0.5), at(0), at(1)))
		}
		lines = append(lines, cells)
	}
	return fmt.Sprintf("%s\nMeasured on %s.\n", timing.Markdown(lines), machine())
}

func machine() string {
	processor := "an unnamed processor"
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if name := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); name != nil {
		processor = string(name[1])
	}
	return fmt.Sprintf("%s (%s/%s, %s kernels)", processor, runtime.GOOS, runtime.GOARCH, isa.Active)
}

func (r *report) software() string {
	names := []string{runtime.Version()}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == "gonum.org/v1/gonum" {
				names = append(names, gonum+" "+module.Version)
			}
		}
	}
	for _, peer := range r.peers() {
		names = append(names, peer+" "+r.versions[peer])
	}
	return strings.Join(names, ", ")
}

// publish writes the figures and the chart into the manual under root.
func (r *report) publish(root string) error {
	if err := replaceFigures(filepath.Join(root, "docs", "performance.md"), r.table()); err != nil {
		return err
	}
	if err := replaceFigures(filepath.Join(root, "README.md"), r.summary()); err != nil {
		return err
	}
	return r.drawChart(filepath.Join(root, "docs", "performance.svg"))
}

const beginFigures, endFigures = "<!-- figures: written by internal/bench -->", "<!-- end of figures -->"

func replaceFigures(path, figures string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), beginFigures)
	_, after, found := strings.Cut(rest, endFigures)
	if !found {
		return fmt.Errorf("%s lacks the markers %s and %s", path, beginFigures, endFigures)
	}
	return os.WriteFile(path, []byte(before+beginFigures+"\n\n"+figures+"\n"+endFigures+after), 0o644)
}
