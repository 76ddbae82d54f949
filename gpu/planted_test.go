package gpu_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// replaceNth returns an edit of one match of a pattern.
func replaceNth(pattern *regexp.Regexp, n int, template string) func(string) string {
	return func(ptx string) string {
		at := pattern.FindAllStringSubmatchIndex(ptx, -1)[n]
		return string(pattern.ExpandString([]byte(ptx[:at[0]]), template, ptx, at)) + ptx[at[1]:]
	}
}

// The tests must see faults in the PTX itself, since that is what ships.
func TestFaultsPlantedInThePTXAreCaught(t *testing.T) {
	cudatest.NeedStandin(t)
	try := func(name string, edit func(string) string, symptom string) {
		t.Run(name, func(t *testing.T) {
			output, passed := cudatest.InChild(t, func() {
				gpu.EditPTX(edit)
				valueScan(scan.CumSum[int32], gpu.CumSum[int32], termSteps, 0)(newRig(t), scanCases["one long lane"], 0, dense)
			})
			if passed != (symptom == "") || !strings.Contains(output, symptom) {
				t.Errorf("the child passed: %v; its output:\n%s", passed, output)
			}
		})
	}
	try("nothing", func(ptx string) string { return ptx }, "")

	barrier := regexp.MustCompile(`bar\.sync 0;`)
	for n := range len(barrier.FindAllString(mat.Must(kernels.Find("scan_sum", "cum_sum_"+elem.Int32.String())).PTX(), -1)) {
		try(fmt.Sprint("barrier ", n), replaceNth(barrier, n, ""), "stand-in driver: kernel cum_sum_int32")
	}
	shuffle := regexp.MustCompile(`(shfl\.sync\.idx\.b32 [^,]+,[^,]+),([^,]+)(,.*)`)
	try("shuffle distance", replaceNth(shuffle, 0, "{ .reg .b32 %from; sub.s32 %from, $2, 1; $1, %from$3 }"), "want")
}
