package timing_test

import (
	"math"
	"testing"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// runTold runs frames, and passes each report to the pacer through alter, if that is set.
func (r *rig) runTold(n int, alter func(*timing.Presentation)) (f film) {
	for range n {
		for _, report := range r.window.Presented() {
			p := report
			if alter != nil {
				alter(&p)
			}
			r.Presented(p)
		}
		f = append(f, r.frame())
	}
	return f
}

func TestReportsShowTheGridThatAQueueHides(t *testing.T) {
	for seed, rate := range []timing.Rate{ntsc, timing.Hz(75), {Num: 14386, Den: 100}, timing.Hz(240)} {
		newHovering := func() *rig {
			random := seeded(seed)
			cost := func(int) time.Duration { return between(random, rate.Period(), 0.85, 1.17) }
			return newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Refresh: rate, Queue: 1 + seed%2, Cost: cost, Reports: true})
		}
		told, blind := newHovering(), newHovering()
		told.runTold(100, nil)
		blind.frames(100)
		missed := told.Stats().Missed
		got, without := told.runTold(5000, nil), blind.frames(5000)
		if got.locked() < 1 || got.jitter() > without.jitter()*9/10 || ppm(told.Stats(), rate) > 1 {
			t.Errorf("%v Hz: error %v against %v, and %.2f locked at %v Hz", rate, got.jitter(), without.jitter(), got.locked(), told.Stats().Measured)
		}
		truth := -len(got)
		for _, s := range got {
			truth += int(math.Round(float64(s.shown) / float64(rate.Period())))
		}
		if missed = told.Stats().Missed - missed; missed < truth-3 || missed > truth+3 {
			t.Errorf("%v Hz: it counted %d misses of %d", rate, missed, truth)
		}
		checkOwed(t, told.Stats(), 4*rate.Period())
		if wait, _, _ := told.NextRefresh(told.window.Shown() - 1000); (wait - us).Abs() > 10 {
			t.Errorf("%v Hz: a microsecond before a refresh, the next is in %v", rate, wait)
		}
	}
}

func TestFalseReportsLeaveThePacerToTheClock(t *testing.T) {
	for name, alter := range map[string]func(*timing.Presentation){
		"a clock ahead":   func(p *timing.Presentation) { p.At += 180e6 },
		"a clock behind":  func(p *timing.Presentation) { p.At -= 180e6 },
		"a stopped clock": func(p *timing.Presentation) { p.At = 5 },
		"a fast clock":    func(p *timing.Presentation) { p.At, p.Period = p.At*2, p.Period*2 },
		"a tiny period":   func(p *timing.Presentation) { p.Period = 29 * us },
		"no period":       func(p *timing.Presentation) { p.Period = 0 },
		"another period":  func(p *timing.Presentation) { p.Period = 20 * ms },
		"a later swap":    func(p *timing.Presentation) { p.Swap += 1000 },
		"no swap":         func(p *timing.Presentation) { p.Swap = 0 },
		"all discarded":   func(p *timing.Presentation) { p.Discarded = true },
	} {
		r := newRig(timing.Config{}, headless.Config{Refresh: ntsc, Queue: 1, Noise: 200 * us, Reports: true})
		r.runTold(100, nil)
		r.runTold(200, alter)
		if f := r.runTold(1000, alter); f.jitter() > 2*us || f.locked() < 1 {
			t.Errorf("%s: the error is %v, with %.2f locked", name, f.jitter(), f.locked())
		}
		checkOwed(t, r.Stats(), ntsc.Period())
	}
}
