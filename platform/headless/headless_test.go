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

func Example() {
	costs := []time.Duration{2, 14, 2, 2}
	window, _ := headless.New(headless.Config{
		Refresh: timing.Hz(100),
		Cost:    func(frame int) time.Duration { return costs[frame] * time.Millisecond },
	})
	for range costs {
		window.Swap()
		fmt.Print(time.Duration(window.Shown()), ";")
	}
	// Output: 10ms;30ms;40ms;50ms;
}

func TestWhenSwapsReturnAndFramesAreShown(t *testing.T) {
	costs := []time.Duration{2, 2, 2, 14, 2}
	for want, c := range map[string]headless.Config{
		"10/10 20/20 30/30 50/50 60/60": {},
		"2/10 10/20 20/30 34/40 40/50":  {Queue: 1},
		"10/10 20/20 30/30 44/44 54/54": {Sync: headless.SyncVariable},
		"2/2 4/4 6/6 20/20 22/22":       {Sync: headless.SyncOff},
		"2/2 4/4 6/6 20/20 22/22 ":      {Window: platform.Config{Settings: platform.Settings{NoVsync: true}}},
	} {
		c.Refresh, c.Cost = timing.Hz(100), func(frame int) time.Duration { return costs[frame] * time.Millisecond }
		w, err := headless.New(c)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for range costs {
			w.Poll(platform.Poll{})
			w.Swap()
			got = append(got, fmt.Sprint(w.Now()/1e6, "/", w.Shown()/1e6))
		}
		if strings.Join(got, " ") != strings.TrimSpace(want) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestTheGridDoesNotDriftAndWakingIsNeverEarly(t *testing.T) {
	w, err := headless.New(headless.Config{Refresh: timing.Rate{Num: 60000, Den: 1001}, Noise: 300 * time.Microsecond})
	if err != nil {
		t.Fatal(err)
	}
	var late time.Duration
	for range 60000 {
		if w.Swap(); w.Now() < w.Shown() {
			t.Fatal("a swap returned early")
		}
		late += time.Duration(w.Now() - w.Shown())
	}
	if mean := (late / 60000).Microseconds(); w.Shown() != 1001e9 || mean < 290 || mean > 310 || w.State().Refresh != timing.Hz(60) {
		t.Errorf("the last frame was shown at %d, %d µs late on average, at a reported %v Hz", w.Shown(), mean, w.State().Refresh)
	}
}

func TestBadConfigNamesTheField(t *testing.T) {
	for field, c := range map[string]headless.Config{
		"Queue":    {Queue: -1},
		"Noise":    {Noise: -1},
		"Deadline": {Deadline: -1},
		"Sync":     {Sync: 9},
		"Refresh":  {Refresh: timing.Rate{Num: 60}},
		"Width":    {Window: platform.Config{Width: 1 << 20, Height: 1}},
	} {
		if _, err := headless.New(c); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: the error is %v", field, err)
		}
	}
}
