package cumulus_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	xmat "github.com/cumulus/cumulus/mat"
)

func TestTheManualsCodeIsRun(t *testing.T) {
	sources := readSources(t)
	for _, page := range append(xmat.Must(filepath.Glob("*.md")), xmat.Must(filepath.Glob("docs/*.md"))...) {
		if err := checkPage(t, read(page), sources); err != nil {
			t.Errorf("%s: %v", page, err)
		}
	}
}

func TestBadSnippetsAreFound(t *testing.T) {
	const program = "```go\npackage main\nfunc main() { println(1) }\n```\n"
	sources := map[string]string{".go": "a := 1 b := 2 c := 3"}
	for name, page := range map[string]string{
		"a changed excerpt":        "```go\na := 2\n```",
		"an excerpt with a gap":    "```go\na := 1\nc := 3\n```",
		"an excerpt in a list":     "1. So:\n\n   ```go\n   d := 4\n   ```",
		"another language's code":  "```cuda\na := 1\n```",
		"a program with no output": program,
		"a wrong output":           program + "```text\n2\n```",
		"a program that fails":     "```go\npackage main\n```\n```text\n```",
	} {
		if checkPage(t, page, sources) == nil {
			t.Errorf("%s passes", name)
		}
	}
}

func TestTheNumPyPageNamesEveryFunction(t *testing.T) {
	page := read("docs/numpy.md")
	for _, dir := range []string{"mat", "mat/nn", "intmat", "mask", "scan", "order", "group", "random", "convert"} {
		for _, path := range xmat.Must(filepath.Glob(dir + "/*.go")) {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			for _, decl := range xmat.Must(parser.ParseFile(token.NewFileSet(), path, nil, 0)).Decls {
				f, ok := decl.(*ast.FuncDecl)
				if ok && f.Recv == nil && f.Name.IsExported() && !strings.Contains(page, "`"+f.Name.Name+"`") {
					t.Errorf("docs/numpy.md lacks %s.%s", dir, f.Name)
				}
			}
		}
	}
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^[ \t]*```(\\w*)\n(.*?)^[ \t]*```")

	// extensions has the languages that are checked, and where their excerpts come from.
	extensions = map[string]string{"go": ".go", "cuda": ".cu"}
)

// checkPage applies the rule in CONTRIBUTING.md to each block of a page.
func checkPage(t *testing.T, page string, sources map[string]string) error {
	var failures []error
	blocks := fencedBlock.FindAllStringSubmatch(page, -1)
	for i, block := range blocks {
		extension, code := extensions[block[1]], block[2]
		switch {
		case extension == "":
		case !strings.HasPrefix(code, "package main"):
			if !strings.Contains(sources[extension], squeeze(code)) {
				failures = append(failures, fmt.Errorf("no %s file has this excerpt:\n%s", extension, code))
			}
		case i+1 == len(blocks) || blocks[i+1][1] != "text":
			failures = append(failures, errors.New("a program has no text block after it"))
		default:
			failures = append(failures, checkProgram(t, code, blocks[i+1][2]))
		}
	}
	return errors.Join(failures...)
}

func checkProgram(t *testing.T, code, want string) error {
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(code), 0o644); err != nil {
		t.Fatal(err)
	}
	if got, err := exec.Command("go", "run", path).CombinedOutput(); err != nil || string(got) != want {
		return errors.Join(fmt.Errorf("a program prints\n%sand not\n%s", got, want), err)
	}
	return nil
}

// readSources returns the module's squeezed code by extension.
func readSources(t *testing.T) map[string]string {
	files := map[string][]string{}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if extension := filepath.Ext(path); slices.Contains(slices.Collect(maps.Values(extensions)), extension) {
			files[extension] = append(files[extension], squeeze(read(path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string]string{}
	for extension, texts := range files {
		sources[extension] = strings.Join(texts, "\n")
	}
	return sources
}

func read(path string) string {
	return strings.ReplaceAll(string(xmat.Must(os.ReadFile(path))), "\r\n", "\n")
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }
