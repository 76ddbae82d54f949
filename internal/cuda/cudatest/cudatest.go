// Package cudatest gives tests a CUDA driver: a card's if there is one, and
// else the stand-in, which it builds.
package cudatest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/cumulus/cumulus/internal/cuda"
	"github.com/cumulus/cumulus/internal/cuda/standin"
)

// ready must run before package cuda first looks for the driver.
var ready = sync.OnceValue(func() error {
	if os.Getenv(keepDriver) != "" {
		return nil
	}
	unbuilt := loadDriver()
	if _, err := cuda.Devices(); err != nil {
		return errors.Join(err, unbuilt)
	}
	return nil
})

// mayBeSkipped reports whether err is the machine's lack, and outside the CI that must have it.
func mayBeSkipped(err error) bool {
	required := os.Getenv("CI") == "true" && runtime.GOOS == "linux" && runtime.GOARCH == "amd64"
	return !required && errors.Is(err, standin.ErrCannotBuild)
}

// Main is the body of TestMain. Examples cannot skip, so without a driver it
// leaves them out.
func Main(m *testing.M) {
	flag.Parse()
	if err := ready(); err != nil {
		fmt.Println("no CUDA driver to test on:", err)
		if !mayBeSkipped(err) || flag.Set("test.skip", "^Example") != nil {
			os.Exit(1)
		}
	} else if !OnStandin() {
		// This one stays open, or else a card would make its context and load its kernels again for each test.
		_, _ = cuda.Open(0) // the tests report a failure
	}
	os.Exit(m.Run())
}

// Need skips the test if there is no driver.
func Need(t testing.TB) {
	t.Helper()
	if err := ready(); mayBeSkipped(err) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// NeedStandin skips the test unless the driver is the stand-in.
func NeedStandin(t testing.TB) {
	t.Helper()
	Need(t)
	if !OnStandin() {
		t.Skip("needs the stand-in driver, and there is a card")
	}
}

// OnStandin reports whether the driver is the stand-in.
func OnStandin() bool { return ready() == nil && controls.get != nil }

// Variables of a child's environment.
const (
	isChild    = "CUMULUS_TEST_CHILD"
	keepDriver = "CUMULUS_TEST_KEEP_DRIVER"
)

// bodyDone tells a child that passed from one that skipped.
const bodyDone = "the child ran its body"

// KeepDriver is for a child's environment, and leaves it whatever driver the system finds.
const KeepDriver = keepDriver + "=1"

// InChild runs body in a new process with env added, for what ends a process
// or spoils its driver. It returns the child's output and whether it passed.
func InChild(t *testing.T, body func(), env ...string) (output string, passed bool) {
	t.Helper()
	if os.Getenv(isChild) != "" {
		body()
		fmt.Println(bodyDone)
		t.SkipNow() // the rest of the test is the parent's
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	child := exec.Command(self, "-test.run=^"+strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^")+"$", fmt.Sprint("-test.short=", testing.Short()))
	child.Env = append(append(os.Environ(), isChild+"=1"), env...)
	text, err := child.CombinedOutput()
	return string(text), err == nil && strings.Contains(string(text), bodyDone)
}

// Apart is InChild for a body that must pass.
func Apart(t *testing.T, body func(), env ...string) (output string) {
	t.Helper()
	output, passed := InChild(t, body, env...)
	if !passed {
		t.Error(output)
	}
	return output
}
