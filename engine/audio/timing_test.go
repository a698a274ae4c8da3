package audio_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A metronome clicks in every so many steps, and notes when each is to be seen.
type metronome struct {
	click *audio.Sound
	every timing.Tick
	ticks []timing.Tick
	seen  []time.Duration
}

func (m *metronome) Step(t *engine.Tick) {
	if t.N%m.every == 0 {
		m.click.Play(t)
		_, timeline := plug.Of(t).ForSource()
		m.ticks, m.seen = append(m.ticks, t.N), append(m.seen, time.Duration(timeline.StepTime()))
	}
}

// worstDelay returns the furthest that a click was from its stated delay.
func (m *metronome) worstDelay(d *device) (worst time.Duration) {
	for i, at := range d.clicks {
		worst = max(worst, (d.timeOf(at) - m.seen[i] - d.delay).Abs())
	}
	return worst
}

// spread returns the longest interval less the shortest.
func spread(clicks []float64) float64 {
	least, most := math.Inf(1), 0.0
	for i := 1; i < len(clicks); i++ {
		least, most = min(least, clicks[i]-clicks[i-1]), max(most, clicks[i]-clicks[i-1])
	}
	return most - least
}

// slowDrawing takes some of the virtual clock's time in each frame.
type slowDrawing struct {
	window *headless.Window
	frames int
	cost   func(frame int) time.Duration
}

func (s *slowDrawing) Draw(*render.Frame) {
	s.frames++
	s.window.Sleep(s.cost(s.frames))
}

func TestClicksAreEvenAtAnyFrameRate(t *testing.T) {
	sound, widest := click(t, "click"), 0.0
	for _, refresh := range []timing.Rate{timing.Hz(30), timing.Hz(60), {Num: 60000, Den: 1001}, timing.Hz(144)} {
		for variant := range 12 {
			misses, queue, reports := variant%3 > 0, variant/3%2, variant/6 == 1
			c, random := engine.Config{StepRate: timing.Hz(60)}, rand.New(rand.NewPCG(uint64(variant), 0))
			display := headless.Config{Refresh: refresh, Queue: queue, Reports: reports, Cost: func(int) time.Duration { return time.Millisecond }}
			slow := &slowDrawing{cost: func(frame int) time.Duration {
				// For a while, so many frames are slow that the loop starts to aim them.
				if heavy := frame/60 == 2; misses && (heavy || frame > 20 && random.IntN(25) == 0) {
					return refresh.Period() * 11 / 10
				}
				return 0
			}}
			if variant%3 == 2 {
				// A step of 333⅓ samples, on a machine that wakes late.
				c.StepRate, display.Noise = timing.Hz(144), 300*time.Microsecond
			}
			t.Run(fmt.Sprintf("%v Hz,steps=%v,misses=%v,queue=%d,reports=%v", refresh, c.StepRate, misses, queue, reports), func(t *testing.T) {
				d, m := &device{}, &metronome{click: sound, every: 7}
				if refresh.Float() == 30 && queue > 0 && !reports && misses {
					// A miss behind a queue is noticed a frame late, which makes steps
					// 67 ms late: more than the default leaves room for.
					d.delay = 120 * time.Millisecond
				}
				c.Global = []engine.System{d}
				r := newRig(t, display, c, m, slow)
				slow.window = r.window
				if r.runUntil(8 * time.Second); misses && r.Stats().Frames > uint64(7.98*refresh.Float()) {
					t.Fatal("no refresh was missed")
				}
				step := rate / c.StepRate.Float()
				if want := int(7.7 * rate / step / 7); len(d.clicks) < want {
					t.Fatalf("%d clicks, not %d", len(d.clicks), want)
				}
				for i := 1; i < len(d.clicks); i++ {
					off := math.Abs(d.clicks[i] - d.clicks[i-1] - 7*step)
					if widest = max(widest, off); off > 1 {
						t.Fatalf("click %d is %.2f samples after the one before, not %.2f", i, d.clicks[i]-d.clicks[i-1], 7*step)
					}
				}
				// What reports show of the display is not taken in while a rhythm goes on.
				if worst := m.worstDelay(d); worst > time.Millisecond+(d.offset-refresh.Period()).Abs() {
					t.Errorf("a click is %v from the stated delay", worst)
				}
			})
		}
	}
	t.Logf("no interval is more than %.2f samples off", widest)
}

func TestTheDelayCountsFromWhenAStepIsReallySeen(t *testing.T) {
	for queue := range 3 {
		d, m := &device{}, &metronome{click: click(t, "click"), every: 90}
		var shown []time.Duration
		r := newRig(t, headless.Config{Queue: queue, Reports: true}, global(d), m)
		for r.Frame() && len(d.clicks) < 3 {
			if len(shown) < len(m.seen) {
				shown = append(shown, time.Duration(r.window.Shown()))
			}
		}
		for i, at := range d.clicks {
			// A step begins to be seen somewhere within its first frame.
			if delay := d.timeOf(at) - shown[i]; m.worstDelay(d) > time.Millisecond || delay > audio.DefaultDelay+time.Millisecond || delay < audio.DefaultDelay-18*time.Millisecond {
				t.Errorf("queue %d: click %d is heard %v after its frame", queue, i, delay)
			}
		}
	}
}

func TestAnHourOnADeviceThatDrifts(t *testing.T) {
	for _, ppm := range []float64{200, -200} {
		length := time.Hour
		if testing.Short() || ppm < 0 {
			length = 2 * time.Minute
		}
		d, m := &device{ppm: ppm, noise: 2 * time.Millisecond}, &metronome{click: click(t, "click"), every: 7}
		newRig(t, headless.Config{Refresh: timing.Rate{Num: 60000, Den: 1001}, Noise: 200 * time.Microsecond}, global(d), m).runUntil(length)

		last := len(d.clicks) - 1
		worst, final := m.worstDelay(d), d.timeOf(d.clicks[last])-m.seen[last]-audio.DefaultDelay
		// Steps are seen at a steady pace by the clock, so the sound is that near to it too.
		clock := d.timeOf(d.clicks[last]) - d.timeOf(d.clicks[0]) - time.Duration(last)*7*time.Second/60
		t.Logf("%+g ppm for %v: %v off at worst and %v at the end; intervals within %.2f samples", ppm, length, worst, final, spread(d.clicks))
		if last < len(m.seen)-3 || worst > 2*time.Millisecond || clock.Abs() > 2*time.Millisecond || spread(d.clicks) > 2 || d.output.Jumps() > 0 {
			t.Errorf("%d of %d clicks were heard, %v from the clock, with %d jumps", len(d.clicks), len(m.seen), clock, d.output.Jumps())
		}
	}
}

func TestAGameThatIsLockedToItsDisplayIsFollowed(t *testing.T) {
	d, m := &device{}, &metronome{click: click(t, "click"), every: 7}
	c := engine.Config{LockSpeed: true, Global: []engine.System{d}}
	newRig(t, headless.Config{Refresh: timing.Rate{Num: 60000, Den: 1001}}, c, m).runUntil(2 * time.Minute)
	last := len(d.clicks) - 1
	if interval := d.clicks[last] - d.clicks[last-1]; math.Abs(interval-5605.6) > 0.5 || m.worstDelay(d) > 8*time.Millisecond || d.output.Jumps() > 0 {
		t.Errorf("clicks are %.1f samples apart and up to %v off, with %d jumps", interval, m.worstDelay(d), d.output.Jumps())
	}
}

// Whatever happens to time, music that follows its scene is at the same place in
// each step, and each click comes at the stated delay.
func TestMusicStaysInStepWithItsScene(t *testing.T) {
	music, sound := load(t, "ruler", 6*rate, rulerSample), click(t, "click")
	var window *headless.Window
	for name, upset := range map[string]*script{
		"nothing":  {},
		"a stall":  {step: onTick(70, func(*engine.Tick) { window.Sleep(700 * time.Millisecond) })},
		"a freeze": {step: onTick(70, func(t *engine.Tick) { t.Freeze(100 * time.Millisecond) })},
		"a menu":   {step: onTick(70, func(t *engine.Tick) { t.PushOver(&script{step: onTick(100, (*engine.Tick).Pop)}) })},
		"slow motion": {step: func(t *engine.Tick) {
			onTick(70, func(t *engine.Tick) { t.SetSpeed(timing.Speed{Num: 1, Den: 6}) })(t)
			onTick(75, func(t *engine.Tick) { t.SetSpeed(timing.Speed{}) })(t)
		}},
		"a pause": {update: func(u *engine.Update) { u.Settings.Paused = window.Now() > 1.1e9 && window.Now() < 1.5e9 }},
		"single steps": {update: func(u *engine.Update) {
			u.Settings.Paused = window.Now() > 1.1e9 && window.Now() < 1.9e9
			if u.Settings.Paused && window.Now()%2e8 < 2e7 {
				u.StepOnce()
			}
		}},
		"the player's speed": {update: func(u *engine.Update) {
			u.Settings.Speed = timing.Speed{}
			if window.Now() > 1.1e9 && window.Now() < 1.2e9 {
				u.Settings.Speed = timing.Speed{Num: 3, Den: 2}
			}
		}},
	} {
		for _, hz := range []int{30, 60, 144} {
			t.Run(fmt.Sprint(name, " at ", hz), func(t *testing.T) {
				d, m := &device{}, &metronome{click: sound, every: 60}
				r := newRig(t, headless.Config{Refresh: timing.Hz(hz)}, global(d), m, upset, &script{start: func(t *engine.Tick) { music.Play(t) }})
				window = r.window
				r.runUntil(4500 * time.Millisecond)
				if len(d.clicks) < 3 || m.worstDelay(d) > time.Millisecond {
					t.Errorf("%d clicks, up to %v from the stated delay", len(d.clicks), m.worstDelay(d))
				}
				for i, mark := range d.marks {
					if want := float64(m.ticks[i]) * rate / 60; math.Abs(mark-want) > 3 {
						t.Errorf("at tick %d the music is at sample %.0f, not %.0f", m.ticks[i], mark, want)
					}
				}
			})
		}
	}
}

func TestMusicWaitsDuringALongStallAndNotAfterIt(t *testing.T) {
	d, music := &device{}, load(t, "ruler", 6*rate, rulerSample)
	r := newRig(t, headless.Config{}, global(d), &script{start: func(t *engine.Tick) { music.Play(t) }})
	r.runUntil(time.Second)
	r.window.Sleep(3 * time.Second)
	if d.catchUp(); d.mark != 0 {
		t.Errorf("during the stall, the music is at sample %.0f", d.mark)
	}
	r.runUntil(4300 * time.Millisecond)
	if behind := float64(r.Stats().Ticks)*rate/60 - d.mark; behind < 0 || behind > audio.DefaultDelay.Seconds()*rate {
		t.Errorf("soon after it, the music is %.0f samples behind the last step", behind)
	}
}

func onTick(n timing.Tick, do func(*engine.Tick)) func(*engine.Tick) {
	return func(t *engine.Tick) {
		if t.N == n {
			do(t)
		}
	}
}
