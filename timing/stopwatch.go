package timing

import (
	"math"
	"time"
)

// A Stopwatch collects the time between readings of a counter, and holds it
// until the caller withdraws it. Fractions of a nanosecond are carried, so the
// total is exact however it is split. It survives counter wrap and a clock that
// jumps back. The zero value reads a 64-bit nanosecond counter.
type Stopwatch struct {
	counter Counter
	nanos   Resampler
	last    Reading
	started bool
	balance time.Duration
}

// NewStopwatch returns a stopwatch for the counter. Its first Lap starts it.
func NewStopwatch(counter Counter) (*Stopwatch, error) {
	nanos, err := NewResampler(counter, Hz(nanosPerSecond))
	if err != nil {
		return nil, err
	}
	return &Stopwatch{counter: counter, nanos: *nanos}, nil
}

// Lap adds the time since the previous reading to the balance, and returns it.
// The first call returns 0. If the clock has jumped back, Lap returns 0 and
// false, and measures the next lap from the new reading.
func (s *Stopwatch) Lap(now Reading) (lap time.Duration, ok bool) {
	ticks := s.counter.span(s.last, now)
	s.last = now
	switch {
	case !s.started:
		s.started = true
		if s.nanos == (Resampler{}) {
			s.nanos = Resampler{gain: 1, cost: 1}
		}
		return 0, true
	case ticks < 0:
		return 0, false
	}
	lap = time.Duration(min(s.nanos.Add(uint64(ticks)), math.MaxInt64))
	s.balance += min(lap, math.MaxInt64-s.balance)
	return lap, true
}

// Balance returns the time collected and not yet withdrawn. It saturates at
// about 292 years.
func (s *Stopwatch) Balance() time.Duration { return s.balance }

// Withdraw takes d from the balance and reports true. If d is negative or more
// than the balance, it takes nothing and reports false.
func (s *Stopwatch) Withdraw(d time.Duration) bool {
	if d < 0 || d > s.balance {
		return false
	}
	s.balance -= d
	return true
}
