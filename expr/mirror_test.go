package expr_test

import (
	"cmp"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/internal/exprtest"
	"github.com/cumulus/cumulus/mat"
)

var mirrored = []string{"mat", "mat/nn", "intmat", "mask", "scan", "order", "group", "random", "convert"}

// notOperations has the exported functions and methods that an expression has no use for, by the reason.
var notOperations = map[string]string{
	"Of takes what they make": "mat.New mat.Vector mat.FromRows intmat.New intmat.Vector intmat.FromRows intmat.FromInts " +
		"mask.New mask.FromWords convert.FromGonum convert.View convert.FromFloat16 convert.FromSlice",
	"they need the elements, which Eval gives": "Dense.At Dense.Set Dense.Item Dense.SetItem Dense.Data Dense.Raw Dense.T Dense.Format Dense.Clone " +
		"Dense.Bools Dense.Words Dense.Count Dense.Any Dense.All Dense.MarshalJSON Dense.UnmarshalJSON Dense.MarshalBinary Dense.UnmarshalBinary " +
		"convert.ToGonum convert.MaskToGonum convert.ToFloat16 convert.ToSlice convert.ToVecDense",
	"Shape says it": "Dense.Rank Dense.Len Dense.Dims Dense.DType",
	"they serve as they are": "mat.Must mat.NewFloat16 mat.NewBFloat16 mat.Float16FromBits mat.BFloat16FromBits random.New " +
		"scan.Reverse scan.Exclusive scan.SkipNaN scan.Reassociate scan.FromScalar scan.Center scan.KeepGaps scan.Population " +
		"scan.Recursive scan.IgnoreGaps scan.MinCount scan.Limit scan.Blank scan.Span scan.HalfLife",
	"a Stream takes its place": "scan.Resume",
	"expr takes no interface":  "mat.Matrices",
}

// otherwise has the forms that do not follow from the original's.
var otherwise = map[string]string{
	"mask.Zeros": "ZerosMask([]int)", "mask.Ones": "OnesMask([]int)", "mask.Where": "Where(Array, Mask, Array)",
	"mat.Scalar": "Scalar(float64)", "intmat.Scalar": "Scalar(float64)",
}

// exported returns the functions of some packages, as "mat.Add", and the methods of their arrays, as "mat.Dense.Slice".
func exported(t *testing.T, paths ...string) map[string]*types.Func {
	if _, err := os.Stat("mirror_test.go"); err != nil || testing.Short() {
		t.Skip("needs the source, and compiles it")
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	found := map[string]*types.Func{}
	for _, path := range paths {
		p := mat.Must(packages.Import("github.com/cumulus/cumulus/" + path))
		for _, name := range p.Scope().Names() {
			object := p.Scope().Lookup(name)
			if f, isFunc := object.(*types.Func); isFunc {
				found[p.Name()+"."+name] = f
			} else if named, isType := object.Type().(*types.Named); isType && slices.Contains([]string{"Dense", "Array", "Mask"}, name) {
				for method := range named.Methods() {
					found[p.Name()+"."+name+"."+method.Name()] = method
				}
			}
		}
	}
	maps.DeleteFunc(found, func(_ string, f *types.Func) bool { return !f.Exported() })
	return found
}

var (
	arrayType = regexp.MustCompile(`\*?(mat\.Dense|mat\.Matrix|intmat\.Dense|expr\.Array)\[\w+\]`)
	maskType  = regexp.MustCompile(`\*mask\.Dense|expr\.Mask`)
)

// formOf returns f's name and parameters as package expr has them: the receiver first, and no dst.
func formOf(f *types.Func) string {
	variables := slices.Collect(f.Signature().Params().Variables())
	if receiver := f.Signature().Recv(); receiver != nil {
		variables = slices.Insert(variables, 0, receiver)
	}
	var parameters []string
	for _, v := range variables {
		text := types.TypeString(v.Type(), (*types.Package).Name)
		if text == "S" {
			text = "float64"
		}
		if v.Name() != "dst" && v.Name() != "index" {
			parameters = append(parameters, maskType.ReplaceAllString(arrayType.ReplaceAllString(text, "Array"), "Mask"))
		}
	}
	return f.Name() + "(" + strings.Join(parameters, ", ") + ")"
}

func TestEveryOperationAndViewIsHereAndTried(t *testing.T) {
	originals := exported(t, mirrored...)
	for reason, names := range notOperations {
		for name := range strings.FieldsSeq(names) {
			before := len(originals)
			maps.DeleteFunc(originals, func(original string, _ *types.Func) bool { return strings.HasSuffix("."+original, "."+name) })
			if len(originals) == before {
				t.Errorf("%s is excused because %s, but does not exist", name, reason)
			}
		}
	}
	forms := map[string]bool{}
	for _, f := range exported(t, "expr") {
		forms[formOf(f)] = true
	}
	tried := append(exprtest.Names(), "Shape", "Scalar", "Skip", "Restart", "From", "Times") // which every graph may use
	for name, original := range originals {
		want := cmp.Or(otherwise[name], formOf(original))
		if own, _, _ := strings.Cut(want, "("); !forms[want] {
			t.Errorf("%s has no form %s", name, want)
		} else if !slices.Contains(tried, own) {
			t.Errorf("no random expression has %s", own)
		}
	}
}
