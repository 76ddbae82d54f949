// Elsewhere Go fuses multiplications and additions, which changes last bits.
//go:build amd64 && !amd64.v3

package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/internal/isa"
)

func TestEveryOperationHasItsRecordedBits(t *testing.T) {
	if isa.Best == isa.Go {
		t.Skip("the record is of processors with FMA, which Go's math.Exp uses")
	}
	for level := range recordedLevels {
		text, err := os.ReadFile(checksumFile("testdata", level))
		if err != nil {
			t.Fatal(err)
		}
		recorded := strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n")
		for line := range strings.SplitSeq(checksums(level), "\n") {
			if !slices.Contains(recorded, line) {
				t.Errorf("%v: %q is not in the record; if that is meant, run make record", level, line)
			}
		}
	}
}
