package timing_test

import (
	"slices"
	"testing"

	"github.com/isotick/isotick/timing"
)

func TestWhatCountsAsAMissedRefresh(t *testing.T) {
	repeat := func(times int, pattern ...int) []int { return slices.Repeat(pattern, times) }
	for name, c := range map[string]struct {
		frames   []int
		intended int
		want     map[int]int // the refreshes missed, by frame
	}{
		"a late frame":           {slices.Concat(repeat(30, 1), []int{3}, repeat(30, 1)), 0, map[int]int{30: 2}},
		"half rate":              {repeat(100, 2), 0, nil},
		"to a third and back":    {slices.Concat(repeat(30, 1), repeat(16, 3), repeat(30, 1)), 0, nil},
		"late at half rate":      {slices.Concat(repeat(30, 2), []int{3, 2, 4}), 0, map[int]int{30: 1, 32: 2}},
		"early at a third":       {repeat(10, 3, 3, 3, 3, 1, 3, 3, 3, 2, 3), 0, nil},
		"a stall at half rate":   {slices.Concat(repeat(10, 2), []int{0}, repeat(10, 2)), 0, nil},
		"a stumble":              {slices.Concat(repeat(30, 1), repeat(3, 2)), 0, map[int]int{30: 1, 31: 1, 32: 1}},
		"a short, meant stretch": {[]int{2, 2, 3, 2}, 2, map[int]int{2: 1}},
	} {
		var counter timing.MissCounter
		for i, refreshes := range slices.Concat(c.frames, repeat(timing.MissDelay, 0)) {
			frame := i - timing.MissDelay
			if missed, _ := counter.Add(refreshes, c.intended); missed != c.want[frame] {
				t.Errorf("%s: frame %d missed %d refreshes, want %d", name, frame, missed, c.want[frame])
			}
		}
	}
}

func TestUnevenFramesHoldNoCadence(t *testing.T) {
	var counter timing.MissCounter
	total := 0
	for _, refreshes := range slices.Concat(slices.Repeat([]int{2, 2, 1}, 50), make([]int, timing.MissDelay)) {
		missed, _ := counter.Add(refreshes, 0)
		total += missed
	}
	if total != 100 {
		t.Errorf("missed %d refreshes, want 100", total)
	}
}
