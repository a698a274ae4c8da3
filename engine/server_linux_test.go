package engine_test

import (
	"syscall"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
)

// BenchmarkServer makes 300 steps on the real clock, and reports how long they
// took and the whole process's share of a core.
func BenchmarkServer(b *testing.B) {
	cpuTime := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	for b.Loop() {
		window, err := headless.New(headless.Config{RealTime: true})
		if err != nil {
			b.Fatal(err)
		}
		loop, err := engine.New(window, nil, engine.Config{}, &arena{})
		if err != nil {
			b.Fatal(err)
		}
		began, cpuBefore := time.Now(), cpuTime()
		for loop.Stats().Ticks < 300 && loop.Frame() {
			continue
		}
		b.ReportMetric(100*(cpuTime()-cpuBefore).Seconds()/time.Since(began).Seconds(), "%core")
		b.ReportMetric(time.Since(began).Seconds(), "s/300-steps")
		if err := loop.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
