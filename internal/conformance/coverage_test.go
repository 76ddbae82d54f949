package conformance

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// triedWith names what has no trial of its own, by the trial that calls it.
var triedWith = map[string][]string{
	"mat.Concat":       {"mat.Matrices"},
	"mat.Dense.Shape":  {"mat.Dense.Rank", "mat.Dense.Len", "mat.Dense.Dims"},
	"mat.Dense.Raw":    {"mat.Dense.Data", "mat.Dense.DType"},
	"mat.NewFloat16":   {"mat.Float16FromBits", "mat.Float16.Bits", "mat.Float16.Float32", "mat.Float16.String", "mat.Float16.Format"},
	"mat.NewBFloat16":  {"mat.BFloat16FromBits", "mat.BFloat16.Bits", "mat.BFloat16.Float32", "mat.BFloat16.String", "mat.BFloat16.Format"},
	"mask.Dense.Shape": {"mask.Dense.Rank", "mask.Dense.Len", "mask.Dense.Dims"},
	"mask.Dense.Count": {"mask.Dense.Any", "mask.Dense.All"},
	"mask.FromWords":   {"mask.Dense.Words", "mask.Dense.Bools"},
	"scan.Resume":      {"scan.Carry.Clone"},
	"scan.Span":        {"scan.HalfLife"},
	"scan.RollingVar":  {"scan.Center", "scan.Times", "scan.MinCount", "scan.Population"},
	"scan.EWMean":      {"scan.Recursive", "scan.IgnoreGaps"},
	"scan.FillForward": {"scan.Limit", "scan.Blank"},

	"mat.Dense.UnmarshalJSON":    {"mat.Dense.MarshalJSON"},
	"mat.Dense.UnmarshalBinary":  {"mat.Dense.MarshalBinary"},
	"mask.Dense.UnmarshalJSON":   {"mask.Dense.MarshalJSON"},
	"mask.Dense.UnmarshalBinary": {"mask.Dense.MarshalBinary"},

	"scan.CumSum": {
		"scan.Reverse", "scan.Exclusive", "scan.SkipNaN", "scan.Reassociate",
		"scan.Skip", "scan.Restart", "scan.From", "scan.FromScalar",
	},
}

func TestEveryExportedOperationIsTried(t *testing.T) {
	var tried []string
	for _, ops := range tables {
		for name := range ops {
			tried = append(append(tried, name), triedWith[name]...)
		}
	}
	exported := exportedFunctions(t)
	for _, name := range exported {
		if !slices.Contains(tried, name) {
			t.Errorf("%s has no trial", name)
		}
	}
	for _, name := range tried {
		if !slices.Contains(exported, name) {
			t.Errorf("%s has a trial, but is not exported", name)
		}
	}
}

// exportedFunctions reads the source of the module's public CPU packages.
func exportedFunctions(t *testing.T) (names []string) {
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "build", "examples", "expr", "gpu", "internal", "testdata"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() && slices.Contains([]string{"arrowconv", "npy", "table"}, entry.Name()): // files, which their own tests and fuzz targets try
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Name.IsExported() {
				if receiver := receiverOf(f); receiver == "" || token.IsExported(receiver) {
					names = append(names, file.Name.Name+"."+receiver+f.Name.Name)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// receiverOf returns the name of a method's type and a dot, or nothing for a function.
func receiverOf(f *ast.FuncDecl) string {
	if f.Recv != nil {
		for node := range ast.Preorder(f.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name + "."
			}
		}
	}
	return ""
}
