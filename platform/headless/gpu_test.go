package headless_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

func millis(n time.Duration) func(int) time.Duration {
	return func(int) time.Duration { return n * time.Millisecond }
}

func TestWhatIsReportedOfEachMachine(t *testing.T) {
	for want, c := range map[string]headless.Config{
		"1@20/10 2@40/10 3@60/10 4@80/10": {Cost: millis(6), GPUCost: millis(6)},
		"1@20/10 2@30/10 3@40/10 4@50/10": {Cost: millis(6), GPUCost: millis(6), Queue: 1},
		"1@10/10 2@30/10 3@40/10 4@50/10": {Cost: func(n int) time.Duration { return time.Duration(2+n%2*5*(3-n)/2) * time.Millisecond }, Deadline: 4 * time.Millisecond},
		"1 2@10/10 3 4@20/10":             {Cost: millis(4), Sync: headless.SyncMailbox},
		"1@14/0 2@27/0 3@40/0 4@53/0":     {Cost: millis(1), GPUCost: millis(13), Sync: headless.SyncVariable, Queue: 1},
	} {
		c.Refresh, c.Reports = timing.Hz(100), true
		w, err := headless.New(c)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		read := func() {
			for _, p := range w.Presented() {
				switch {
				case p.At > w.Now():
					t.Errorf("swap %d was reported before it was shown", p.Swap)
				case p.Discarded:
					got = append(got, fmt.Sprint(p.Swap))
				default:
					got = append(got, fmt.Sprintf("%d@%d/%d", p.Swap, p.At/1e6, p.Period.Milliseconds()))
				}
			}
		}
		for range 4 {
			w.Poll(platform.Poll{})
			w.Swap()
			read()
		}
		w.Sleep(time.Second)
		if read(); strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestTheGPUWorksWhileTheCPUDoes(t *testing.T) {
	w, err := headless.New(headless.Config{GPUCost: millis(5)})
	if err != nil {
		t.Fatal(err)
	}
	gpu := w.GPU()
	gpu.Submit()
	w.Sleep(3 * time.Millisecond)
	if gpu.Finish(); w.Now() != 5e6 || gpu.GPUTime() != 0 {
		t.Errorf("Finish returned at %d, and before any swap the GPU's time is %v", w.Now(), gpu.GPUTime())
	}
	if w.Swap(); gpu.GPUTime() != 5*time.Millisecond || w.Presented() != nil {
		t.Errorf("the GPU's time is %v, and unasked the window reports %v", gpu.GPUTime(), w.Presented())
	}
}
