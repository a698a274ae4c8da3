package desktop

/*
#include <stdint.h>

// Package glfw links this in.
uint64_t glfwGetTimerValue(void);
*/
import "C"

import (
	"time"

	"github.com/isotick/isotick/timing"
)

// Counter describes GLFW's raw timer, the system's finest monotonic clock.
func (w *Window) Counter() timing.Counter { return w.counter }

// Now reads the timer. Any goroutine may call it, so it goes round package glfw,
// whose wrapper would panic with an error that is the main thread's.
func (w *Window) Now() timing.Reading { return timing.Reading(C.glfwGetTimerValue()) }

func (w *Window) since(t timing.Reading) time.Duration { return w.counter.Duration(t, w.Now()) }

// Sleep waits for d. It sleeps for most of that and spins for the rest, for at
// most 4% of d.
func (w *Window) Sleep(d time.Duration) {
	start := w.Now()
	w.sleeper.sleep(d, func() time.Duration { return w.since(start) }, w.systemSleep)
}

// A sleeper wakes early by about as much as the system has lately overslept.
type sleeper struct {
	oversleep time.Duration
	spun      time.Duration // in the last sleep
}

const (
	// maxSpinShare bounds the spin to 1/25 of the wait.
	maxSpinShare = 25
	// minSpin covers the usual cost of waking, even on a quiet system.
	minSpin = 150 * time.Microsecond
	// forgetting makes the memory of a late wake fade by 1/64 at each sleep.
	forgetting = 64
)

func (s *sleeper) sleep(d time.Duration, elapsed func() time.Duration, systemSleep func(time.Duration)) {
	if d <= 0 {
		return
	}
	spinLimit := d / maxSpinShare
	wake := d - min(minSpin+s.oversleep, spinLimit)
	for left := wake; left > 0; left = wake - elapsed() {
		systemSleep(left) // it may end early
	}
	woke := elapsed()
	s.oversleep = max(s.oversleep-s.oversleep/forgetting, min(woke-wake, spinLimit))
	s.spun = max(d-woke, 0)
	for elapsed() < d {
		continue
	}
}
