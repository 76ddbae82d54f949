package cudatest

import "testing"

// controls are the stand-in's own functions, and nil on a card. What they read
// and set is the whole process's, so tests that use them are not parallel.
var controls struct {
	get func(name string) int64
	set func(name string, value int64)
}

// Counts are what the stand-in has been asked to do so far.
type Counts struct {
	Uploads, Downloads, Allocations, Launches, ModuleLoads, Waits int64
}

// During returns what f asks of the stand-in. On a card it skips the test.
func During(t testing.TB, f func()) Counts {
	t.Helper()
	NeedStandin(t)
	var c Counts
	counters := map[string]*int64{
		"uploads": &c.Uploads, "downloads": &c.Downloads, "allocations": &c.Allocations,
		"launches": &c.Launches, "module loads": &c.ModuleLoads, "waits": &c.Waits,
	}
	for name, count := range counters {
		*count = -controls.get(name)
	}
	f()
	for name, count := range counters {
		*count += controls.get(name)
	}
	return c
}

// Resources are what the process holds of the stand-in.
type Resources struct{ Blocks, Streams, Modules, Contexts int64 }

// Live returns what is held now. On a card it skips the test.
func Live(t testing.TB) Resources {
	t.Helper()
	NeedStandin(t)
	return Resources{controls.get("live blocks"), controls.get("live streams"), controls.get("live modules"), controls.get("live contexts")}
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

// RefuseAllocation makes the nth allocation or module load from now find no memory.
func RefuseAllocation(t testing.TB, n int64) { setForTest(t, "refuse allocation", n) }

// RefuseLaunch makes the nth launch from now fail at once, and harm nothing else.
func RefuseLaunch(t testing.TB, n int64) { setForTest(t, "refuse launch", n) }

// FaultLaunch makes the nth launch from now fail when it runs. The device then
// fails every call until its last handle is closed.
func FaultLaunch(t testing.TB, n int64) { setForTest(t, "fault launch", n) }

func setForTest(t testing.TB, name string, value int64) {
	t.Helper()
	NeedStandin(t)
	before := controls.get(name)
	controls.set(name, value)
	t.Cleanup(func() { controls.set(name, before) })
}
