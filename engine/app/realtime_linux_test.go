package app_test

import (
	"testing"
	"time"
)

// A machine that stalls can only make the run longer.
func TestRealTimeHeadlessRunsKeepToTheClock(t *testing.T) {
	s := noServer(t)
	began := time.Now()
	g := s.start(nil, "-headless -realtime -rate 20 -frames 11")
	g.finish()
	took, stats := time.Since(began), g.last.Stats
	// Frames at the default of 60 Hz, or on a virtual clock, would be over much sooner.
	if took < 450*time.Millisecond || stats.Ticks == 0 || time.Duration(stats.Ticks-1)*time.Second/20 > took || stats.Seed == 0 {
		t.Errorf("11 frames at 20 Hz took %v, with %d ticks and the seed %d", took, stats.Ticks, stats.Seed)
	}
}
