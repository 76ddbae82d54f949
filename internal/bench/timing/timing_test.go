package timing

import (
	"maps"
	"testing"
)

func TestRaceKeepsEachContestantsBestAfterTheWarmUp(t *testing.T) {
	scripted := func(contestant string, seconds ...float64) Entry {
		return Entry{contestant, func(calls int) (float64, error) {
			next := seconds[0]
			seconds = seconds[1:]
			return next * float64(calls), nil
		}}
	}
	got, err := Race([]Entry{scripted("ours", 1.0/1024, 3, 2), scripted("theirs", 9, 8, 9), scripted("theirs", 9, 5, 7)}, 2, 0.01)
	if want := map[string]float64{"ours": 2, "theirs": 5}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
