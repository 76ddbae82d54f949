package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	xmat "github.com/cumulus/cumulus/mat"
)

func TestAMissingInterpreterOnlyLeavesThePeersOut(t *testing.T) {
	t.Setenv("PYTHON", filepath.Join(t.TempDir(), "absent"))
	if p, err := startPython(nil, 1); !errors.Is(err, errNoPeers) || p.has(numpy) {
		t.Errorf("got %v, %v", p, err)
	}
}

func TestPublishReplacesOnlyTheFigures(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "docs"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, page := range []string{"README.md", "docs/performance.md"} {
		if err := os.WriteFile(filepath.Join(root, page), xmat.Must(os.ReadFile("../../"+page)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"Stale", "Fresh"} {
		r := report{versions: map[string]string{numpy: "2.0"}, rows: []row{
			{name, [2]times{{cumulus: 2e-6, loop: 5e-6, numpy: 1e-6}, {cumulus: 1e-3, loop: 0.25, numpy: 1e-3}}},
			{"Other", [2]times{{cumulus: 1, gonum: 3, loop: 4}, {cumulus: 1, gonum: 3, loop: 4}}},
		}}
		if err := r.publish(root); err != nil {
			t.Fatal(err)
		}
	}
	for page, wants := range map[string][]string{
		"docs/performance.md":  {"## Method", "NumPy 2.0", "| Fresh | 2.0 / 1000 |  | 2.5 / 250 | **0.50** / 1.0 |\n"},
		"README.md":            {"## Manual", "| gonum | 1 | 3.0× (3.0 to 3.0) |"},
		"docs/performance.svg": {">Fresh<", ">1×<"},
	} {
		text := string(xmat.Must(os.ReadFile(filepath.Join(root, page))))
		for _, want := range wants {
			if !strings.Contains(text, want) || strings.Contains(text, "Stale") {
				t.Errorf("%s lacks %q, or keeps old figures", page, want)
			}
		}
	}
}
