package engine_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// In these tests the display changes with no notice, so that what the loop has learned is wrong.

// A player is a game of a given cost, whose latency can be measured.
type player struct {
	*rig
	polled time.Duration
}

func newPlayer(t *testing.T, display headless.Config, settings engine.Settings, low, high time.Duration) *player {
	p, work := &player{}, newLoad(1, low, high)
	display.Noise, display.GPUCost = noise, constant(ms/2)
	p.rig, _ = newMachine(t, display, engine.Config{Settings: settings}, &hooks{update: func(*engine.Update) {
		p.polled = p.now()
		p.window.Sleep(work.cost(0))
	}})
	return p
}

// latency returns the median time from the poll to the screen, over the next frames.
func (p *player) latency() time.Duration {
	var all [61]time.Duration
	for i := range all {
		p.frames(1)
		all[i] = time.Duration(p.window.Shown()) - p.polled
	}
	slices.Sort(all[:])
	return all[len(all)/2]
}

// setSync changes how the display takes frames, and leaves it no deadline.
func (p *player) setSync(sync headless.Sync) {
	if err := p.window.SetSync(sync, 0); err != nil {
		p.t.Fatal(err)
	}
}

func TestAMailboxThatComesAndGoesDoesNoHarm(t *testing.T) {
	for i, hz := range []int{60, 60, 75, 144, 144, 240} {
		period := timing.Hz(hz).Period()
		display, settings := headless.Config{Refresh: timing.Hz(hz), Queue: i % 3, Reports: true}, engine.Settings{LowLatency: i%2 == 0}
		p := newPlayer(t, display, settings, period/8, period/4)
		p.play(2 * time.Second)
		usual := p.latency()
		for _, sync := range []headless.Sync{headless.SyncMailbox, headless.SyncFixed, headless.SyncMailbox, headless.SyncFixed} {
			p.setSync(sync)
			p.play(3 * time.Second)
			s, latency := p.play(3*time.Second), p.latency()
			if s.animationError > period/100 || sync == headless.SyncFixed && latency > usual+ms {
				t.Errorf("%d Hz, sync %d: error %v, and latency %v for %v", hz, sync, s.animationError, latency, usual)
			}
			near(t, "the frame rate", s.fps(), float64(hz), 1)
		}
	}
}

func TestADeadlineThatShrinksGivesTheFrameRateBack(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for i, hz := range []int{50, 60, 60, 75, 90, 90} {
			period := timing.Hz(hz).Period()
			display := headless.Config{Refresh: timing.Hz(hz), Deadline: period * 42 / 100, Reports: reports}
			p := newPlayer(t, display, engine.Settings{LowLatency: i%3 != 1}, period*60/100, period*68/100)
			p.play(time.Duration(45+5*i) * time.Second)
			if s := p.play(10 * time.Second); s.animationError > period/50 {
				t.Errorf("%d Hz: testing a true deadline makes an error of %v", hz, s.animationError)
			}
			p.setSync(headless.SyncFixed)
			p.play(10 * time.Second)
			near(t, "the frame rate", p.play(2*time.Second).fps(), float64(hz), 1)
		}
	})
}

func TestADeadlineThatShrinksGivesTheLatencyBack(t *testing.T) {
	for queue := range 3 {
		p := newPlayer(t, headless.Config{Queue: queue, Deadline: 7 * ms, Reports: true}, engine.Settings{LowLatency: true}, 2*ms, 3*ms)
		p.play(time.Duration(45+10*queue) * time.Second)
		p.setSync(headless.SyncFixed)
		p.play(40 * time.Second)
		if latency := p.latency(); latency > 6*ms {
			t.Errorf("queue %d: the latency is %v", queue, latency)
		}
	}
}

func TestACadenceFollowsARateThatChanges(t *testing.T) {
	for _, c := range []struct {
		from, to, queue int
		within          time.Duration
	}{
		{144, 60, 0, 10 * time.Second}, {144, 60, 2, 10 * time.Second}, {75, 60, 0, 10 * time.Second},
		{60, 144, 0, 10 * time.Second}, {60, 75, 0, 10 * time.Second}, {60, 59, 0, 10 * time.Second},
		// Behind a queue, no swap waits until the next test, if the display keeps up with the frames.
		{60, 144, 1, 65 * time.Second}, {60, 75, 2, 65 * time.Second}, {75, 60, 1, 65 * time.Second}, {60, 59, 1, 3 * time.Minute},
	} {
		for _, lowLatency := range []bool{false, true} {
			display := headless.Config{Refresh: timing.Hz(c.from), Queue: c.queue}
			p := newPlayer(t, display, engine.Settings{Cadence: 2, LowLatency: lowLatency}, 2*ms, 3*ms)
			p.play(40 * time.Second)
			if err := p.window.SetRefresh(timing.Hz(c.to)); err != nil {
				t.Fatal(err)
			}
			p.play(c.within)
			s, what := p.play(5*time.Second), fmt.Sprintf("%+v, low latency %v: ", c, lowLatency)
			near(t, what+"the refreshes to a frame", float64(c.to)/s.fps(), 2, 0.1)
			near(t, what+"the error in µs", float64(s.animationError.Microseconds()), 0, 200)
		}
	}
}

func TestLowLatencyIsEvenWhereVsyncIsIgnored(t *testing.T) {
	for _, hz := range []int{30, 60, 144} {
		period := timing.Hz(hz).Period()
		display := headless.Config{Refresh: timing.Hz(hz), Sync: headless.SyncVariable, Reports: true}
		p := newPlayer(t, display, engine.Settings{LowLatency: true}, ms/2, ms)
		p.play(2 * time.Second)
		p.setSync(headless.SyncOff)
		p.play(5 * time.Second)
		for range 10 * hz {
			if s := p.play(1); s.animationError > ms || s.took > period+2*ms {
				t.Fatalf("%d Hz: a frame took %v, and was out by %v", hz, s.took, s.animationError)
			}
		}
	}
}

func TestOneLateFrameDoesNotAddLatencyForLong(t *testing.T) {
	for queue := range 3 {
		p := newPlayer(t, headless.Config{Queue: queue, Reports: true}, engine.Settings{LowLatency: true}, 2*ms, 3*ms)
		p.play(5 * time.Second)
		usual := p.latency()
		if err := p.window.SetSync(headless.SyncFixed, 5*ms); err != nil {
			t.Fatal(err)
		}
		p.frames(1)
		p.setSync(headless.SyncFixed)
		p.play(5 * time.Second)
		if latency := p.latency(); latency > usual+ms/2 || p.Stats().Late == 0 {
			t.Errorf("queue %d: after %d late frames the latency is %v, and it was %v", queue, p.Stats().Late, latency, usual)
		}
	}
}
