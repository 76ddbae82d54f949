package cudatest

import (
	"sync"
	"testing"
	"time"
)

// controls are the stand-in's own functions, and nil on a card. What they read
// and set is the whole process's, so tests that use them are not parallel.
var controls struct {
	get     func(name string) int64
	set     func(name string, value int64)
	busiest func() string
}

// Counts are what the stand-in has been asked to do so far.
type Counts struct {
	Uploads, Downloads, Allocations, Launches, ModuleLoads, Waits int64

	// The work of the kernels that have run; the driver's machine.h says what counts as one.
	Instructions, Sectors, Barriers, Fences int64
	Busiest                                 string // the kernel of the longest launch
}

// During returns what f asks of the stand-in. On a card it skips the test.
func During(t testing.TB, f func()) Counts {
	t.Helper()
	NeedStandin(t)
	var c Counts
	counters := map[string]*int64{
		"uploads": &c.Uploads, "downloads": &c.Downloads, "allocations": &c.Allocations,
		"launches": &c.Launches, "module loads": &c.ModuleLoads, "waits": &c.Waits,
		"instructions": &c.Instructions, "sectors": &c.Sectors, "barriers": &c.Barriers, "fences": &c.Fences,
	}
	controls.busiest()
	for name, count := range counters {
		*count = -controls.get(name)
	}
	f()
	for name, count := range counters {
		*count += controls.get(name)
	}
	c.Busiest = controls.busiest()
	return c
}

// Resources are what the process holds of the stand-in.
type Resources struct{ Blocks, Bytes, Streams, Modules, Contexts, Events, PinnedBlocks int64 }

// Live returns what is held now. On a card it skips the test.
func Live(t testing.TB) Resources {
	t.Helper()
	NeedStandin(t)
	live := func(name string) int64 { return controls.get("live " + name) }
	return Resources{live("blocks"), live("bytes"), live("streams"), live("modules"), live("contexts"), live("events"), live("pinned blocks")}
}

// Seed picks the order in which the blocks and threads of later launches take
// turns. On a card it does nothing.
func Seed(seed int64) {
	if OnStandin() {
		controls.set("seed", seed)
	}
}

// LimitMemory gives each device that many bytes until the test ends. Like the
// functions below, it skips the test on a card.
func LimitMemory(t testing.TB, bytes int64) { setForTest(t, "memory", bytes) }

// Spill makes allocations succeed past the device's memory, as on drivers that borrow the host's.
func Spill(t testing.TB) { setForTest(t, "spill", 1) }

// SetVersion makes the driver one for another CUDA, in the form of CUDA_VERSION.
func SetVersion(t testing.TB, version int64) { setForTest(t, "version", version) }

// KeepResident makes so many blocks of a launch run at once.
func KeepResident(t testing.TB, blocks int64) { setForTest(t, "resident blocks", blocks) }

// CountWork makes launches count their sectors, and keep a warp's lanes together as a card does.
func CountWork(t testing.TB) { setForTest(t, "counting", 1) }

// Skew makes the approximate instructions err as far as PTX allows, away from
// zero if sign is 1 and toward it if -1. With 0 they round correctly.
func Skew(t testing.TB, sign int64) { setForTest(t, "skew", sign) }

// A SlowCall is a driver call that may take long.
type SlowCall string

// The calls that Hold takes.
const (
	ModuleLoad SlowCall = "module loads"
	Free       SlowCall = "frees"
)

// Hold runs slow until it is inside the driver call, and keeps it there while it runs meanwhile.
func Hold(t testing.TB, call SlowCall, slow, meanwhile func()) {
	setForTest(t, "hold "+string(call), 1)
	var done sync.WaitGroup
	done.Go(slow)
	defer done.Wait()
	defer controls.set("hold "+string(call), 0)
	for controls.get("held calls") == 0 {
		time.Sleep(time.Millisecond)
	}
	meanwhile()
}

// RefuseAllocation makes the nth allocation or module load from now find no memory.
func RefuseAllocation(t testing.TB, n int64) { setForTest(t, "refuse allocation", n) }

// RefuseLaunch makes the nth launch from now fail at once, and harm nothing else.
func RefuseLaunch(t testing.TB, n int64) { setForTest(t, "refuse launch", n) }

// FaultLaunch makes the nth launch from now fail when it runs. The device then
// fails every call for as long as the process lasts, so the test runs Apart.
func FaultLaunch(t testing.TB, n int64) { setForTest(t, "fault launch", n) }

func setForTest(t testing.TB, name string, value int64) {
	t.Helper()
	NeedStandin(t)
	before := controls.get(name)
	controls.set(name, value)
	t.Cleanup(func() { controls.set(name, before) })
}
