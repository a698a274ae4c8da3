package headless_test

import (
	"testing"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// A machine that stalls can only make these times longer.
func TestRealTimeReallyPasses(t *testing.T) {
	began := time.Now()
	w, err := headless.New(headless.Config{RealTime: true, Refresh: timing.Hz(200)})
	if err != nil {
		t.Fatal(err)
	}
	for range 10 {
		w.Swap()
	}
	if took := time.Since(began); took < 50*time.Millisecond {
		t.Errorf("ten swaps at 200 Hz took %v", took)
	}
	before := w.Now()
	time.Sleep(5 * time.Millisecond)
	if passed := w.Counter().Duration(before, w.Now()); passed < 5*time.Millisecond {
		t.Errorf("5 ms of work moved the clock by %v", passed)
	}
	if clock, passed := time.Duration(w.Now()), time.Since(began); clock > passed {
		t.Errorf("the clock reads %v after only %v", clock, passed)
	}
}
