package schedule_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// The test reads the clock, counts the steps, and adds up the time that it has taken away, all by itself.
func TestTheBooksAgreeWithTheClockAndTheSteps(t *testing.T) {
	const stallLimit, step, upsets = timing.DefaultStallLimit, time.Second / 60, 12
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		rate := timing.Rate{Num: 4800 + random.Int64N(20000), Den: 100}
		display := headless.Config{
			Refresh: rate, Queue: random.IntN(3), Reports: random.IntN(2) == 0, Sync: headless.Sync(random.IntN(4)),
			Noise: ms / 10, Cost: between(ms, ms+time.Duration(1+random.IntN(25))*ms),
		}
		r := newRig(t, display, schedule.Options{LowLatency: seed%3 == 1, Cadence: int(seed % 4)}, nil)
		r.frame()
		first := r.window.Now() - timing.Reading(r.InstantOf(r.window.Now()))
		var lost time.Duration // by stalls and loads
		began, shows := first, 0.0
		for range upsets {
			r.window.Sleep(time.Duration(100+random.IntN(900)) * ms)
			if length := time.Duration(r.window.Now() - began); random.IntN(2) == 0 {
				lost += max(length-stallLimit, 0)
			} else {
				r.Loaded()
				lost += length
			}
			r.frames(60)
			began = r.window.Now()
			shows = r.frame()
			if elapsed := r.Figures().Timing.Elapsed; elapsed != time.Duration(began-first) {
				t.Fatalf("seed %d: %v has elapsed, and the books say %v", seed, time.Duration(began-first), elapsed)
			}
		}

		books, frame := r.Figures().Timing, max(3*rate.Period(), 26*ms)
		if played := time.Duration(shows * float64(time.Second) / 60); (books.Issued - played).Abs() > step/1000 {
			t.Errorf("seed %d: the steps come to %v, and the books say %v", seed, played, books.Issued)
		}
		// An aimed frame drops time by when it is shown, and not by when it begins.
		if (books.Dropped - lost).Abs() > upsets*frame {
			t.Errorf("seed %d: %v was lost, and the books say %v", seed, lost, books.Dropped)
		}
		if books.Owed.Abs() > 4*frame {
			t.Errorf("seed %d: %v is still owed", seed, books.Owed)
		}
	}
}

// lateReports gives the time at which a message about each frame arrived, as Xwayland does.
type lateReports struct {
	*headless.Window
	random *rand.Rand
}

func (w lateReports) Presented() []platform.Presentation {
	news := w.Window.Presented()
	for i := range news {
		news[i].At += timing.Reading(w.random.Int64N(int64(ms / 2)))
	}
	return news
}

func TestReportsThatJitterAt240HzAreNoWorseThanNone(t *testing.T) {
	rate := timing.Rate{Num: 23976, Den: 100}
	for seed := range uint64(6) {
		run := func(reports bool) (missed int, animationError time.Duration) {
			display := headless.Config{Refresh: rate, Queue: 1, WaitsInRender: true, Reports: reports, Noise: ms / 5, Seed: seed, Cost: between(ms/2, ms)}
			r := newRig(t, display, schedule.Options{LowLatency: seed%2 == 1}, func(w *headless.Window) platform.Window {
				return lateReports{w, rand.New(rand.NewPCG(seed, 1))}
			})
			r.frames(1000)
			shows, shown := r.frame(), r.window.Shown()
			for range 60 * 240 {
				next := r.frame()
				stayed := time.Duration(r.window.Shown() - shown)
				missed += int((stayed - rate.Period()/2) / rate.Period())
				animationError += (time.Duration((next-shows)*1e9/60) - stayed).Abs()
				shows, shown = next, r.window.Shown()
			}
			if source := r.Figures().Source; reports && source != listen.FromReports {
				t.Errorf("seed %d: the reports are not believed", seed)
			}
			return missed, animationError / (60 * 240)
		}
		missed, animationError := run(true)
		if blindMissed, blindError := run(false); missed > blindMissed || animationError > blindError+2*time.Microsecond {
			t.Errorf("seed %d: %d misses in a minute and an error of %v, against %d and %v with no reports", seed, missed, animationError, blindMissed, blindError)
		}
	}
}

func TestSpareTimeShrinksAsAFrameWorks(t *testing.T) {
	for _, lowLatency := range []bool{false, true} {
		r := newRig(t, headless.Config{Queue: 1, Reports: true}, schedule.Options{LowLatency: lowLatency}, nil)
		r.frames(100)
		late := r.Figures().Late
		r.Begin()
		r.Polled()
		spare := r.Spare()
		r.window.Sleep(spare)
		left := r.Spare()
		r.Drawn()
		r.Present(true)
		if r.frames(10); spare < ms/4 || left != 0 || r.Figures().Late != late {
			t.Errorf("low latency %v: %v was spare and then %v, and %d frames were late", lowLatency, spare, left, r.Figures().Late-late)
		}
	}
}
