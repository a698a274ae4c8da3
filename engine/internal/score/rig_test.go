package score

import (
	"math"
	"slices"
	"testing"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
)

const stepSamples = Rate / 60

type stoppedClock struct{}

func (stoppedClock) Now() timing.Reading     { return 0 }
func (stoppedClock) Counter() timing.Counter { return timing.Counter{} }

// A run stands for the runner: it tells a score of steps and jumps, and keeps what is heard.
type run struct {
	*Score
	t      testing.TB
	hook   listen.Call
	scenes []listen.Scene
	// script is called in every step, for as long as it is set.
	script func(tick timing.Tick)

	marks [2 * undoableSteps]any // of the latest ticks

	played, warnings []string
	last             mix.Sample // the one in the middle of the step before the latest
}

// newRun returns a run with one scene, whose first Start hooks have run.
func newRun(t testing.TB) *run {
	r := &run{t: t, scenes: []listen.Scene{{Height: 1}}}
	r.Score = newScore(stoppedClock{}, timing.Hz(60), func() listen.Call { return r.hook }, func(err error) { r.warnings = append(r.warnings, err.Error()) })
	r.OnPlay = func(name string) { r.played = append(r.played, name) }
	r.mixer, r.timeline.begun, r.timeline.running = mix.NewMixer(), true, true
	r.Stepped(&listen.Step{Scenes: r.scenes})
	r.marks[0] = r.Mark(nil)
	return r
}

// step runs one step, which does each of the things given.
func (r *run) step(pass listen.Pass, actions ...func()) {
	r.hook.Tick, r.hook.Clock, r.hook.SceneClock = r.hook.Tick+1, r.hook.Clock+1, r.hook.SceneClock+1
	r.hook.Kind, r.hook.Pass, r.hook.Scene = listen.InStep, pass, r.scenes[len(r.scenes)-1]
	for _, action := range actions {
		action()
	}
	if r.script != nil {
		r.script(r.hook.Tick)
	}
	r.hook.Kind = listen.PerFrame
	r.Stepped(&listen.Step{Tick: r.hook.Tick, Pass: pass, Clock: r.hook.Clock, Scenes: r.scenes, Pace: listen.Pace{Speed: 1}})
	mark := &r.marks[int(r.hook.Tick)%len(r.marks)]
	*mark = r.Mark(*mark)
	if pass == listen.Played && r.mixer != nil {
		var out [stepSamples]mix.Sample
		r.mixer.Mix(out[:])
		r.last = out[stepSamples/2]
	}
}

func (r *run) runTo(tick timing.Tick, pass listen.Pass) {
	for r.hook.Tick < tick {
		r.step(pass)
	}
}

// settle plays steps until any fade is over.
func (r *run) settle() { r.runTo(r.hook.Tick+10, listen.Played) }

// jump takes the run to a tick, with the clocks where they were then in a game that has not loaded.
func (r *run) jump(why listen.Reason, to timing.Tick) {
	r.jumpTo(r.marks[int(to)%len(r.marks)], why, to)
}

func (r *run) jumpTo(mark any, why listen.Reason, to timing.Tick) {
	r.hook.Tick, r.hook.Clock, r.hook.SceneClock = to, to, to
	r.Jumped(listen.Jump{Why: why, To: to, Restored: true, Mark: mark})
}

func (r *run) play(sound Sound, request Request) Voice {
	voice, err := r.Play(sound, request)
	if err != nil {
		r.t.Fatal(err)
	}
	return voice
}

func (r *run) set(voice Voice, request Request) {
	if err := r.Change(voice, request); err != nil {
		r.t.Fatal(err)
	}
}

// load is a step that begins with a load. Start stands for the new systems' Start hooks.
// The game was saved at 30 by its clock.
func (r *run) load(pass listen.Pass, save []byte, start func(), resources ...any) {
	r.step(pass, func() {
		r.scenes = []listen.Scene{{Height: 1, Pushed: r.hook.Tick}}
		r.hook.Kind, r.hook.Scene, r.hook.Clock = listen.Loading, r.scenes[0], 30
		start()
		r.hook.Kind = listen.InStep
		r.Load(save, slices.Values(resources))
	})
}

func (r *run) expect(when string, left, right float32) {
	r.t.Helper()
	if math.Abs(float64(r.last[0]-left))+math.Abs(float64(r.last[1]-right)) > 1e-4 {
		r.t.Errorf("%s, the levels are %v, not %v and %v", when, r.last, left, right)
	}
}

// hum is a sound at a steady level of a quarter.
func hum(name string, samples int) Sound {
	return NewSound(&mix.Clip{Name: name, Samples: slices.Repeat([]mix.Sample{{0.25, 0.25}}, samples)})
}

// ruler is ten seconds of sound whose level is its position, in thousands of steps.
func ruler() Sound {
	clip := &mix.Clip{Name: "ruler", Samples: make([]mix.Sample, 10*Rate)}
	for i := range clip.Samples {
		level := float32(i) / stepSamples / 1000
		clip.Samples[i] = mix.Sample{level, level}
	}
	return NewSound(clip)
}

var (
	loop        = Request{Loop: true}
	onTheLeft   = Request{Loop: true, Pan: Given[float32](-1)}
	onTheRight  = Request{Loop: true, Pan: Given[float32](1)}
	music       = Request{Loop: true, RealTime: true}
	stop        = Request{Stop: true}
	doesNothing = func() {}
)

func volume(v float32) Request { return Request{Volume: Given(v)} }
