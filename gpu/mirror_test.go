package gpu_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/cumulus/cumulus/"

var mirrored = []string{"mat", "mat/nn", "intmat", "mask", "scan", "convert", "random", "order", "group"}

// hostOnly has the exported functions and methods that have no twin, by the reason.
var hostOnly = map[string]string{
	"Upload takes host data": "mat.New mat.Vector mat.Scalar mat.FromRows intmat.New intmat.Vector intmat.Scalar intmat.FromRows " +
		"intmat.FromInts mask.New mask.FromWords mask.FromFunc convert.FromGonum convert.View convert.FromFloat16",
	"Download gives host data": "mat.Dense.Data mat.Dense.Raw mat.Dense.T mat.Dense.Format mask.Dense.Bools mask.Dense.Words " +
		"mask.Dense.Format convert.ToGonum convert.MaskToGonum convert.ToFloat16",
	"stored forms are on the host": "convert.FromSlice convert.ToSlice convert.ToVecDense " +
		"mat.Dense.MarshalJSON mat.Dense.UnmarshalJSON mat.Dense.MarshalBinary mat.Dense.UnmarshalBinary " +
		"mask.Dense.MarshalJSON mask.Dense.UnmarshalJSON mask.Dense.MarshalBinary mask.Dense.UnmarshalBinary",
	"no element moves unasked": "mat.Dense.At mat.Dense.Set mat.Dense.SetItem mask.Dense.At mask.Dense.Set mask.Dense.SetItem",
	"it serves both sides": "mat.Must random.New mat.NewFloat16 mat.NewBFloat16 mat.Float16FromBits mat.BFloat16FromBits " +
		"scan.Reverse scan.Exclusive scan.SkipNaN scan.Reassociate scan.FromScalar scan.Resume " +
		"scan.Center scan.KeepGaps scan.Population scan.Recursive scan.IgnoreGaps scan.MinCount scan.Limit scan.Blank scan.Span scan.HalfLife",
	"a Go function cannot run on a device": "mat.Map",
	"gpu takes no interface":               "mat.Matrices",
}

// inGPU rewrites the host's names and types as the twins have them.
var inGPU = strings.NewReplacer(
	"mask.Zeros", "gpu.ZerosMask", "mask.Ones", "gpu.OnesMask", "mask.Dense", "gpu.Mask", "mat.Matrix", "*gpu.Dense",
	"scan.Option", "scan.Option", "nn.Conv)", "nn.Conv)", "mat.PadMode", "mat.PadMode", "random.Source", "random.Source", "random.", "gpu.",
	"order.Direction", "order.Direction", "order.Ties", "order.Ties", "order.Side", "order.Side", "order.", "gpu.", "group.", "gpu.",
	"intmat.", "gpu.", "mat.", "gpu.", "nn.", "gpu.", "mask.", "gpu.", "scan.", "gpu.", "convert.", "gpu.",
)

// An api has the parameters of functions, as "mat.Add", and of methods, as "mat.Dense.Slice".
type api map[string]string

// A sourceTree reads the module's compiled packages, and checks source against them.
type sourceTree struct {
	*testing.T
	files    *token.FileSet
	packages types.Importer
}

func newSourceTree(t *testing.T) sourceTree {
	if _, err := os.Stat("mirror_test.go"); err != nil || testing.Short() {
		t.Skip("needs the source, and compiles it")
	}
	listed, err := exec.Command("go", "list", "-export", "-deps", "-test", "-f", "{{.ImportPath}}={{.Export}}", ".").Output()
	wantSuccess(t, err)
	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		path, _, _ = strings.Cut(path, " ") // a package's form under test is listed after it
		exports[path] = file
	}
	files := token.NewFileSet()
	return sourceTree{t, files, importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
}

func nameOf(f *types.Func) string {
	receiver := f.Signature().Recv()
	if receiver == nil {
		return f.Pkg().Name() + "." + f.Name()
	}
	typeName, _, _ := strings.Cut(strings.TrimPrefix(types.TypeString(receiver.Type(), (*types.Package).Name), "*"), "[")
	return typeName + "." + f.Name()
}

func (s sourceTree) api(paths ...string) api {
	found := api{}
	add := func(f *types.Func) {
		var parameters []string
		for v := range f.Signature().Params().Variables() {
			parameters = append(parameters, types.TypeString(v.Type(), (*types.Package).Name))
		}
		if f.Exported() {
			found[nameOf(f)] = "(" + strings.Join(parameters, ", ") + ")"
		}
	}
	for _, path := range paths {
		p, err := s.packages.Import(modulePath + path)
		wantSuccess(s.T, err)
		for _, name := range p.Scope().Names() {
			object := p.Scope().Lookup(name)
			if f, ok := object.(*types.Func); ok {
				add(f)
			} else if named, ok := object.Type().(*types.Named); ok && (name == "Dense" || name == "Mask") {
				for method := range named.Methods() {
					add(method)
				}
			}
		}
	}
	return found
}

// testSources returns the text of this package's tests, less those for one binding.
func (s sourceTree) testSources() (sources []string) {
	paths, err := filepath.Glob("*_test.go")
	wantSuccess(s.T, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		wantSuccess(s.T, err)
		if strings.HasPrefix(string(text), "package gpu_test") {
			sources = append(sources, string(text))
		}
	}
	return sources
}

// references has, for each top-level declaration of some tests, what it refers to.
type references map[string]map[string]bool

func (s sourceTree) references(sources ...string) references {
	var files []*ast.File
	for _, source := range sources {
		file, err := parser.ParseFile(s.files, "", source, 0)
		wantSuccess(s.T, err)
		files = append(files, file)
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	_, err := (&types.Config{Importer: s.packages}).Check("gpu_test", s.files, files, info)
	wantSuccess(s.T, err)

	refs := references{}
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				refs[declared(info.Defs[n.Name])] = usedIn(n, info)
			case *ast.ValueSpec:
				refs[declared(info.Defs[n.Names[0]])] = usedIn(n, info)
			default:
				return true
			}
			return false
		})
	}
	return refs
}

// declared returns the name of a function, a method or a top-level variable, and else "".
func declared(object types.Object) string {
	if object == nil || object.Pkg() == nil {
		return ""
	}
	if f, ok := object.(*types.Func); ok {
		return nameOf(f.Origin())
	}
	if object.Parent() == object.Pkg().Scope() {
		return object.Pkg().Name() + "." + object.Name()
	}
	return ""
}

// usedIn leaves out the calls whose results failureOf throws away.
func usedIn(declaration ast.Node, info *types.Info) map[string]bool {
	used := map[string]bool{}
	ast.Inspect(declaration, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			used[declared(info.Uses[name])] = true
		}
		call, ok := n.(*ast.CallExpr)
		return !ok || types.ExprString(call.Fun) != "failureOf"
	})
	return used
}

// compared returns the declarations that are part of a test that compares results.
func (refs references) compared() map[string]bool {
	all := map[string]bool{}
	for test := range refs {
		reached := map[string]bool{}
		if strings.HasPrefix(test, "gpu_test.Test") {
			refs.walk(test, reached)
		}
		if reached["gpu_test.wantMatching"] || reached["gpu_test.wantSameMask"] {
			maps.Copy(all, reached)
		}
	}
	return all
}

func (refs references) walk(name string, reached map[string]bool) {
	if !reached[name] {
		reached[name] = true
		for next := range refs[name] {
			refs.walk(next, reached)
		}
	}
}

// leadingDevice is what a constructor's twin takes first.
var leadingDevice = regexp.MustCompile(`^\(\*gpu\.Device(, )?`)

// gaps says where device fails to mirror host. A twin counts as tested if one
// declaration of a test that compares results uses both it and the original.
func gaps(host, device api, tests references) (found []string) {
	compared := slices.Collect(maps.Keys(tests.compared()))
	for _, name := range slices.Sorted(maps.Keys(host)) {
		twin, want := inGPU.Replace(name), inGPU.Replace(host[name])
		switch parameters, exists := device[twin]; {
		case !exists:
			found = append(found, fmt.Sprintf("%s has no twin %s", name, twin))
		case leadingDevice.ReplaceAllString(parameters, "(") != want:
			found = append(found, fmt.Sprintf("%s takes %s, not %s", twin, parameters, want))
		case !slices.ContainsFunc(compared, func(d string) bool { return tests[d][name] && tests[d][twin] }):
			found = append(found, fmt.Sprintf("no test holds %s to %s", twin, name))
		}
	}
	return found
}

func TestEveryHostOperationHasATestedTwin(t *testing.T) {
	s := newSourceTree(t)
	host := s.api(mirrored...)
	for reason, names := range hostOnly {
		for name := range strings.FieldsSeq(names) {
			if _, exists := host[name]; !exists {
				t.Errorf("%s is excused because %s, but does not exist", name, reason)
			}
			delete(host, name)
		}
	}
	for _, gap := range gaps(host, s.api("gpu"), s.references(s.testSources()...)) {
		t.Error(gap)
	}
}

func TestGapsInTheMirrorAreFound(t *testing.T) {
	s := newSourceTree(t)
	tests := s.references(`package gpu_test
		import ("` + modulePath + `gpu"; "` + modulePath + `mat")
		var h, d = new(mat.Dense[float32]), new(gpu.Dense[float32])
		func wantMatching()           {}
		func failureOf(any, error)    {}
		func TestHeld()               { mat.Exp(nil, h); gpu.Exp(nil, d); h.Squeeze(); d.Squeeze(); wantMatching() }
		func TestWithoutTheHost()     { gpu.Log(nil, d); d.Transpose(); wantMatching() }
		func TestWithoutAComparison() { mat.Sin(nil, h); gpu.Sin(nil, d) }
		func TestOfErrorsAlone()      { failureOf(mat.Cos(nil, h)); failureOf(gpu.Cos(nil, d)); wantMatching() }
		func neverCalled()            { mat.Tan(nil, h); gpu.Tan(nil, d); wantMatching() }`)
	host, device := s.api("mat"), s.api("gpu")
	delete(device, "gpu.Tanh")
	delete(device, "gpu.Dense.Slice")
	device["gpu.Sqrt"] = device["gpu.Add"]

	found := strings.Join(gaps(host, device, tests), "\n") + "\n"
	for phrase, want := range map[string]bool{
		"mat.Exp\n": false, "mat.Dense.Squeeze\n": false,
		"mat.Tanh has no twin": true, "mat.Dense.Slice has no twin": true, "gpu.Sqrt takes": true,
		"holds gpu.Log to": true, "holds gpu.Dense.Transpose to": true, "holds gpu.Sin to": true, "holds gpu.Cos to": true, "holds gpu.Tan to": true,
	} {
		if strings.Contains(found, phrase) != want {
			t.Errorf("finding %q is %v", phrase, !want)
		}
	}
}
