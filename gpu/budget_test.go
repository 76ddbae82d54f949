package gpu_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/mat"
)

var (
	ptxasReports   = flag.String("budget", "", "the `folder` of what ptxas says of each family for sm_90; see make gpu-budget")
	budgetElements = flag.Int("budget.elements", 1<<22, "the size of the budget's arrays")
)

const (
	sectorBytes  = 32
	tileElements = 4096 // what barriers and fences are counted for
)

// A footprint is what a block of a kernel takes of a multiprocessor.
type footprint struct{ threads, registers, sharedBytes int }

// blocksIn returns how many blocks fit so much shared memory. The driver keeps 1 KB for each.
func (f footprint) blocksIn(sharedBytes int) int { return sharedBytes / (f.sharedBytes + 1024) }

// residentThreads is for a multiprocessor of an H100, which gives a thread its registers 8 at a time.
func (f footprint) residentThreads() int {
	const mostThreads, registers, sharedBytes = 2048, 65536, 228 << 10
	return f.threads * min(mostThreads/f.threads, registers/((f.registers+7)/8*8*f.threads), f.blocksIn(sharedBytes))
}

func readFootprints(t *testing.T) map[string]footprint {
	entry := regexp.MustCompile(`(?s)entry function '(\w+)'.*?Used (\d+) registers(?:, (\d+) bytes smem)?`)
	footprints := map[string]footprint{}
	for _, family := range kernels.Families() {
		report, err := os.ReadFile(filepath.Join(*ptxasReports, family+".txt"))
		wantSuccess(t, err)
		for _, match := range entry.FindAllStringSubmatch(string(report), -1) {
			threads := mat.Must(kernels.Find(family, match[1])).Threads
			footprints[match[1]] = footprint{threads, mat.Must(strconv.Atoi(match[2])), mat.Must(strconv.Atoi("0" + match[3]))}
		}
	}
	return footprints
}

func TestBudget(t *testing.T) {
	if *ptxasReports == "" {
		t.Skip("make gpu-budget runs it")
	}
	cudatest.CountWork(t)
	footprints := readFootprints(t)
	for name, f := range footprints {
		if f.blocksIn(100<<10) < 3 {
			t.Errorf("%s takes %+v, and so three blocks do not fit a multiprocessor with 100 KB", name, f)
		}
	}

	fmt.Printf("%-36s %12s %14s %13s %9s %7s %10s %9s\n", "", "instructions", "a byte", "sectors", "barriers", "fences", "registers", "resident")
	for _, group := range workloadGroups {
		t.Run(group.name, func(t *testing.T) {
			d := openDevice(t)
			group.make(workshop{d, *budgetElements, func(w workload) {
				if w.limit == unlimited {
					return
				}
				t.Run(w.name, func(t *testing.T) { w.holdToLimit(t, d, footprints) })
			}})
		})
	}
}

func (w workload) holdToLimit(t *testing.T, d *gpu.Device, footprints map[string]footprint) {
	const row = "%-36s %12.1f %7.2f (%4v) %7.2f (%3v) %9.1f %7.1f %10d %9d\n"
	wantSuccess(t, d.Sync())
	cudatest.Seed(1)
	counts := cudatest.During(t, func() { w.repeat(t, d, 1) })
	each := func(count int64) float64 { return float64(count) / float64(w.elements) }
	used, f := limit{each(counts.Instructions) / w.bytes, each(counts.Sectors) * sectorBytes / w.bytes}, footprints[counts.Busiest]
	fmt.Printf(row, strings.TrimPrefix(t.Name(), "TestBudget/"), each(counts.Instructions), used.instructions, w.limit.instructions, used.sectors, w.limit.sectors,
		each(counts.Barriers)*tileElements, each(counts.Fences)*tileElements, f.registers, f.residentThreads())
	if used.instructions > w.limit.instructions || used.sectors > w.limit.sectors {
		t.Errorf("it takes %.2f, and may take %v", used, w.limit)
	}
}
