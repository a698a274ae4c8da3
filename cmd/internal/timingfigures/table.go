package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/isotick/isotick/timing"
)

// score returns the mean animation error in microseconds and the drift in
// milliseconds of a way to derive deltas, without the first 5% of frames.
func score(samples []sample, delta func(sample) time.Duration) (jitter, drift float64) {
	samples = samples[len(samples)/20:]
	var wrong, gained time.Duration
	for _, s := range samples {
		wrong += (delta(s) - s.shown).Abs()
		gained += delta(s) - s.shown
	}
	return wrong.Seconds() * 1e6 / float64(len(samples)), gained.Round(100*time.Microsecond).Seconds() * 1e3
}

// table returns every scenario's scores in Markdown.
func table() (string, error) {
	var b strings.Builder
	b.WriteString("| display and load | raw error, µs | rounded error, µs | rounded drift, ms | isotick error, µs | isotick drift, ms |\n")
	b.WriteString("|---|--:|--:|--:|--:|--:|\n")
	for _, s := range scenarios() {
		samples, err := s.play()
		if err != nil {
			return "", err
		}
		period := timing.Hz(s.reported).Period()
		raw, _ := score(samples, func(s sample) time.Duration { return s.Raw })
		rounded, roundedDrift := score(samples, func(s sample) time.Duration { return s.Raw.Round(period) })
		ours, drift := score(samples, func(s sample) time.Duration { return s.Delta })
		fmt.Fprintf(&b, "| %s | %.0f | %.0f | %.0f | **%.2f** | %.1f |\n", s.name, raw, rounded, roundedDrift, ours, drift)
	}
	return b.String(), nil
}
