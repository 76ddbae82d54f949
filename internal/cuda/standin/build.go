//go:build linux && amd64

package standin

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// -O1 keeps the many kernels quick to compile. Contraction is off as it is in the PTX.
var compileFlags = []string{
	"-c", "-std=c++17", "-O1", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-fno-strict-aliasing", "-fno-math-errno",
}

// keepUnused is how long a cached file outlives its last use.
const keepUnused = 24 * time.Hour

// Build compiles the stand-in from the checkout that holds the working
// directory, and returns the library's path in the user's cache. Only what has
// changed is compiled again.
func Build() (string, error) {
	root, err := sourceRoot()
	if err != nil {
		return "", err
	}
	compiler, err := exec.LookPath(cmp.Or(os.Getenv("CXX"), "g++"))
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrCannotBuild, err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	b := builder{root, compiler, filepath.Join(cache, "cumulus", "standin")}
	lock, err := b.lock()
	if err != nil {
		return "", err
	}
	library, err := b.link()
	b.prune()
	return library, errors.Join(err, lock.Close())
}

// sourceRoot returns the checkout's internal/cuda.
func sourceRoot() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		root := filepath.Join(dir, "internal", "cuda")
		if _, err := os.Stat(filepath.Join(root, "standin", "driver")); err == nil {
			return root, nil
		}
	}
	return "", fmt.Errorf("%w: its sources are not above the working directory", ErrCannotBuild)
}

type builder struct{ root, compiler, cache string }

// lock makes the test binaries of several packages share one build.
func (b builder) lock() (*os.File, error) {
	if err := os.MkdirAll(b.cache, 0o755); err != nil {
		return nil, err
	}
	dir, err := os.Open(b.cache)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	return dir, nil
}

func (b builder) glob(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Join(b.root, pattern))
		paths = append(paths, matches...)
	}
	return paths
}

func (b builder) link() (string, error) {
	sources := b.glob("kernels/*.cu", "standin/driver/*.cu", "standin/driver/*.cc")
	objects, failures := make([]string, len(sources)), make([]error, len(sources))
	var compilers sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, source := range sources {
		compilers.Go(func() {
			cores <- struct{}{}
			objects[i], failures[i] = b.compile(source)
			<-cores
		})
	}
	compilers.Wait()
	if err := errors.Join(failures...); err != nil {
		return "", err
	}
	return b.produce(Library, nil, append(objects, "-shared", "-pthread", "-Wl,-soname,"+Library, "-Wl,-z,defs", "-Wl,-z,nodelete"))
}

func (b builder) compile(source string) (string, error) {
	inputs := append(b.glob("standin/driver/*.h"), source)
	family, isKernel := strings.CutSuffix(filepath.Base(source), ".cu")
	flags := []string{"-O2", "-Wall"}
	if isKernel {
		inputs = append(inputs, b.glob("kernels/*.cuh")...)
		// Whole-program keeps each family's names to itself, as its own module does.
		flags = []string{
			"-x", "c++", "-fwhole-program", "-fno-exceptions", "-include", "standin/driver/shim.h",
			"-DCUMULUS_STANDIN", `-DSTANDIN_FAMILY="` + family + `"`,
		}
	}
	relative, err := filepath.Rel(b.root, source)
	if err != nil {
		return "", err
	}
	return b.produce(family+".o", inputs, slices.Concat(compileFlags, flags, []string{relative}))
}

// produce returns the compiler's output for these arguments and input files,
// from the cache if it is there.
func (b builder) produce(name string, inputs, args []string) (string, error) {
	key := fmt.Appendf(nil, "%q %q", b.compiler, args)
	for _, input := range inputs {
		text, err := os.ReadFile(input)
		if err != nil {
			return "", err
		}
		key = fmt.Appendf(key, " %x", sha256.Sum256(text))
	}
	sum := sha256.Sum256(key)
	path := filepath.Join(b.cache, fmt.Sprintf("%x-%s", sum[:12], name))
	if os.Chtimes(path, time.Now(), time.Now()) == nil {
		return path, nil
	}
	command := exec.Command(b.compiler, append(args, "-o", path+".part")...)
	command.Dir = b.root
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, output)
	}
	return path, os.Rename(path+".part", path)
}

// prune removes stale files. One that stays costs only room.
func (b builder) prune() {
	entries, _ := os.ReadDir(b.cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepUnused {
			_ = os.Remove(filepath.Join(b.cache, entry.Name()))
		}
	}
}
