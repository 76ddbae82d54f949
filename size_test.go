package cumulus_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	xmat "github.com/cumulus/cumulus/mat"
)

// build returns the path of the program in a folder of testdata.
func build(t *testing.T, name string) string {
	program := filepath.Join(t.TempDir(), name+".exe")
	if output, err := exec.Command("go", "build", "-o", program, "./testdata/"+name).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return program
}

func TestAProgramPaysOnlyForWhatItCalls(t *testing.T) {
	if testing.Short() {
		t.Skip("builds programs")
	}
	const mostBytes, mostAllocations = 1_500_000, 99
	with, without := build(t, "cumsum"), build(t, "gonum")
	added := xmat.Must(os.Stat(with)).Size() - xmat.Must(os.Stat(without)).Size()

	run := exec.Command(with)
	run.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace := string(xmat.Must(run.CombinedOutput()))
	inits := regexp.MustCompile(`(?m)^init github.com/cumulus/cumulus.* (\d+) allocs$`).FindAllStringSubmatch(trace, -1)
	allocations := 0
	for _, line := range inits {
		allocations += xmat.Must(strconv.Atoi(line[1]))
	}
	t.Logf("CumSum adds %d bytes, and %d allocations at start-up", added, allocations)
	if added > mostBytes || allocations > mostAllocations || len(inits) == 0 {
		t.Errorf("the limits are %d and %d; the start-up was:\n%s", mostBytes, mostAllocations, trace)
	}
}
