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
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/cpu"
)

// compileFlags vectorise the loops over a warp, and leave each rounding where the PTX has it.
func compileFlags() []string {
	flags := []string{
		"-c", "-std=c++20", "-O2", "-ftree-vectorize", "-Wall", "-fPIC", "-fvisibility=hidden",
		"-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math",
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		flags = append(flags, "-mavx2", "-mfma")
	}
	return flags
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

// sourceRoot returns the checkout's folder of the stand-in's sources.
func sourceRoot() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		root := filepath.Join(dir, "internal", "cuda", "standin", "driver")
		if _, err := os.Stat(root); err == nil {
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

func (b builder) glob(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(b.root, pattern))
	return paths
}

func (b builder) link() (string, error) {
	sources := b.glob("*.cc")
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
	name := filepath.Base(source)
	return b.produce(name+".o", append(b.glob("*.h"), source), append(compileFlags(), name))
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
