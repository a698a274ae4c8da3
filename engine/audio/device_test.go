package audio_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// A card is a device for a real Mixer, on the window's virtual clock. It takes its
// samples in each frame. Its tests run in a synctest bubble, where Go's clock stands
// still, unless the card is one that fails and must be tried again.
type card struct {
	ear
	window  *headless.Window
	bits    int // of the clock that the game is shown; zero: 64
	latency time.Duration
	// From one time until the other it is suspended, or if fails is set, cannot be opened.
	awayFrom, awayUntil time.Duration
	fails               bool

	fill      func([][2]float32, time.Duration)
	unplugged chan struct{}
}

// narrowClock is a window whose counter wraps, and that the mixer cannot tell is virtual.
type narrowClock struct {
	*headless.Window
	bits int
}

func (w narrowClock) Counter() timing.Counter { return timing.Counter{Bits: w.bits} }

func (c *card) now() time.Duration     { return time.Duration(c.window.Now()) }
func (c *card) away() bool             { return c.now() >= c.awayFrom && c.now() < c.awayUntil }
func (c *card) Latency() time.Duration { return c.latency }

func (c *card) Play(ctx context.Context, _ int, fill func([][2]float32, time.Duration)) error {
	if c.fails && c.away() {
		return errors.New("still unplugged")
	}
	c.fill, c.unplugged = fill, make(chan struct{})
	select {
	case <-ctx.Done():
		return nil
	case <-c.unplugged:
		return errors.New("unplugged")
	}
}

// take is called between frames. The card's sample N is heard at N/rate seconds.
func (c *card) take() {
	if c.fails {
		time.Sleep(time.Second / 60)
	}
	synctest.Wait()
	if c.fails && c.away() && c.fill != nil {
		c.fill = nil
		close(c.unplugged)
	}
	for {
		var samples [240][2]float32
		ahead := time.Duration(c.heard)*time.Second/rate - c.now()
		if ahead > c.latency {
			return
		}
		if c.fill != nil && !c.away() {
			c.fill(samples[:], ahead)
		}
		c.hear(samples[:])
	}
}

// run plays a game for a time, and returns its warnings.
func (c *card) run(t *testing.T, length time.Duration, systems ...engine.System) (warnings []string) {
	synctest.Test(t, func(t *testing.T) {
		c.window, _ = headless.New(headless.Config{})
		config := engine.Config{Global: []engine.System{&audio.Mixer{Device: c}}, Warn: func(err error) { warnings = append(warnings, err.Error()) }}
		loop, err := engine.New(narrowClock{c.window, c.bits}, nil, config, systems...)
		if err != nil {
			t.Fatal(err)
		}
		for c.take(); c.now() < length && loop.Frame(); {
			c.take()
		}
		if err := loop.Close(); err != nil {
			t.Error(err)
		}
	})
	return warnings
}

func TestTheMixerKeepsTimeByTheWindowsClockAndAllowsForItsDevice(t *testing.T) {
	for latency, delay := range map[time.Duration]time.Duration{
		20 * time.Millisecond: audio.DefaultDelay, 100 * time.Millisecond: 137 * time.Millisecond, 171 * time.Millisecond: 208 * time.Millisecond,
	} {
		c, m := &card{latency: latency}, &metronome{click: click(t, "click"), every: 7}
		length := 5 * time.Second
		if delay == audio.DefaultDelay && !testing.Short() {
			length = 2 * time.Minute
		}
		if warnings := c.run(t, length, m); len(warnings) > 0 || len(c.clicks) < len(m.seen)-3 || spread(c.clicks) > 0.1 {
			t.Fatalf("%v: %d of %d clicks, whose intervals differ by %g samples; warnings %q", latency, len(c.clicks), len(m.seen), spread(c.clicks), warnings)
		}
		for i, at := range c.clicks {
			if got := time.Duration(at/rate*1e9) - m.seen[i]; (got - delay).Abs() > time.Millisecond {
				t.Fatalf("with a latency of %v, click %d is heard %v after its step", latency, i, got)
			}
		}
	}
}

func TestSoundKeepsTimeAcrossAWrapOfTheClock(t *testing.T) {
	c, m := &card{latency: 30 * time.Millisecond, bits: 31}, &metronome{click: click(t, "click"), every: 3}
	if warnings := c.run(t, 20*time.Second, m); len(warnings) > 0 || len(c.clicks) < len(m.seen)-3 || spread(c.clicks) > 0.1 {
		t.Errorf("%d of %d clicks, whose intervals differ by %g samples; warnings %q", len(c.clicks), len(m.seen), spread(c.clicks), warnings)
	}
}

func TestSoundComesBackInItsRightPlace(t *testing.T) {
	song := load(t, "ruler", 15*rate, rulerSample)
	for _, fails := range []bool{false, true} {
		for _, away := range []time.Duration{100 * time.Millisecond, 7 * time.Second} {
			for _, option := range []audio.Option{{}, audio.RealTime()} {
				if away < time.Second && !fails && option == audio.RealTime() {
					continue // So short a gap is a device that ran dry, and such music goes on from where it was.
				}
				c, m := &card{latency: 30 * time.Millisecond, awayFrom: time.Second, awayUntil: time.Second + away, fails: fails}, &metronome{click: click(t, "click"), every: 6}
				// These voices send more commands than could wait for the device.
				var silent [10]audio.Voice
				warnings := c.run(t, 10*time.Second, m, &script{
					start: func(t *engine.Tick) {
						song.Play(t, option)
						for i := range silent {
							silent[i] = song.Play(t, audio.Volume(0))
						}
					},
					step: func(t *engine.Tick) {
						for _, v := range silent {
							v.Set(t, audio.Pan(float32(t.N%2)))
						}
					},
				})
				if want := []string{"playing on without sound, until the device comes back: unplugged"}; fails && !slices.Equal(warnings, want) || !fails && warnings != nil {
					t.Errorf("away for %v, fails %v: the warnings are %q", away, fails, warnings)
				}
				back := slices.IndexFunc(c.clicks, func(at float64) bool { return at > (c.awayUntil.Seconds()+0.05)*rate })
				if back < 0 || c.clicks[back] > (c.awayUntil.Seconds()+0.7)*rate {
					t.Fatalf("away for %v, fails %v: the clicks are at %.0f", away, fails, c.clicks)
				}
				// At each click, the song is as far behind the device as it was before.
				for i := back + 1; i < len(c.clicks); i++ {
					if off := c.clicks[i] - c.marks[i] - (c.clicks[0] - c.marks[0]); math.Abs(off) > 3 || math.Abs(math.Remainder(c.clicks[i]-c.clicks[0], 6*stepSamples)) > 3 {
						t.Fatalf("away for %v, fails %v, %v: at the click at %.0f, the song is %.0f samples off", away, fails, option, c.clicks[i], off)
					}
				}
			}
		}
	}
}

func TestAMixerThatHasStoppedLeavesTheNextAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &card{latency: 30 * time.Millisecond}
		c.window, _ = headless.New(headless.Config{})
		first, m := &audio.Mixer{Device: interrupted{}}, &metronome{click: click(t, "click"), every: 6}
		swap := &script{step: func(t *engine.Tick) {
			if t.N == 10 {
				t.Remove(first)
				t.Add(&audio.Mixer{Device: c})
			}
		}}
		loop, err := engine.New(narrowClock{c.window, 0}, nil, engine.Config{Warn: func(err error) { t.Error(err) }}, first, swap, m)
		if err != nil {
			t.Fatal(err)
		}
		for c.take(); c.now() < 2*time.Second && loop.Frame(); {
			c.take()
		}
		if err := loop.Close(); err != nil || len(c.clicks) < 15 {
			t.Errorf("the second device got %d clicks: %v", len(c.clicks), err)
		}
	})
}

// interrupted is a device that calls it an error to be closed.
type interrupted struct{}

func (interrupted) Play(ctx context.Context, _ int, _ func([][2]float32, time.Duration)) error {
	<-ctx.Done()
	return ctx.Err()
}

// Commands for samples that are far off would pile up in the mixer, and hold up those after them.
func TestStepsThatIgnoreTheClockLeaveNoSoundWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, m := &card{latency: 30 * time.Millisecond}, &metronome{click: click(t, "click"), every: 6}
		c.window, _ = headless.New(headless.Config{})
		loop, err := engine.New(narrowClock{c.window, 0}, nil, engine.Config{Global: []engine.System{&audio.Mixer{Device: c}}}, m)
		if err != nil {
			t.Fatal(err)
		}
		loop.Advance(60 * 60)
		for c.take(); c.now() < 3*time.Second && loop.Frame(); {
			c.take()
		}
		late := slices.DeleteFunc(c.clicks, func(at float64) bool { return at < rate })
		if err := loop.Close(); err != nil || len(late) < 19 || len(late) > 21 {
			t.Errorf("there are %d clicks in two seconds, not 20: %v", len(late), err)
		}
	})
}
