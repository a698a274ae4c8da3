package released_test

import (
	"context"
	"errors"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/render"
)

// These games were recorded by release a1f7612, in version 2 of the format. Their
// floats hold only small whole numbers, so their hashes are the same on any machine.

// A sawtooth is a sound whose samples are exact, at the mixer's own rate.
type sawtooth struct{ period, left int }

func (s *sawtooth) Stream(samples [][2]float64) (n int, ok bool) {
	for ; n < len(samples) && s.left > 0; n, s.left = n+1, s.left-1 {
		level := float64(s.left%s.period) / 1024
		samples[n] = [2]float64{level, -level}
	}
	return n, n > 0
}

func (*sawtooth) Err() error { return nil }

func tone(name string, period, samples int) *audio.Sound {
	sound, err := audio.LoadSource(name, 48000, &sawtooth{period, samples})
	if err != nil {
		panic(err)
	}
	return sound
}

var blip, chime, motor = tone("blip", 32, 4800), tone("chime", 48, 9600), tone("motor", 128, 12800)

// A hero walks and fires. Each of the games below embeds one.
type hero struct {
	x        render.Smooth[float32]
	shots    []int
	cooldown engine.Timer
	luck     uint64
}

func (h *hero) move(t *engine.Tick, axis float32, fire bool) {
	h.x.Set(t.N, h.x.Get()+axis)
	if fire && !h.cooldown.Running(t) {
		h.cooldown.Start(t, 100*time.Millisecond)
		h.shots, h.luck = append(h.shots, int(t.N)), h.luck^t.Rand.Uint64()
		blip.Play(t)
	}
}

func (h *hero) moveAlone(t *engine.Tick) {
	h.move(t, t.Input.Axis("move"), t.Input.Action("fire").Pressed())
}

// A rewinder sets checkpoints and goes back to them, with a motor running.
type rewinder struct {
	hero       hero
	motor      audio.Voice
	checkpoint *engine.Snapshot
	rewinds    int
}

func (r *rewinder) State(s *engine.State) {
	s.Keep("hero", &r.hero)
	s.Keep("motor", &r.motor)
	s.KeepThroughRestore("checkpoint", &r.checkpoint)
	s.KeepThroughRestore("rewinds", &r.rewinds)
}

func (r *rewinder) Start(t *engine.Tick) error {
	r.motor, r.checkpoint = motor.Play(t, audio.Loop(), audio.Volume(0.5)), t.Snapshot()
	return nil
}

func (r *rewinder) Step(t *engine.Tick) {
	r.hero.moveAlone(t)
	switch {
	case t.Input.Action("menu").Pressed():
		r.checkpoint = t.Snapshot()
		t.PushOver(&interlude{})
	case t.Input.Action("next").Pressed():
		r.rewinds++
		t.Restore(r.checkpoint)
	}
}

// An interlude covers the game for a moment.
type interlude struct{ end engine.Timer }

func (i *interlude) State(s *engine.State) { s.Keep("end", &i.end) }

func (i *interlude) Start(t *engine.Tick) error {
	i.end.Start(t, 200*time.Millisecond)
	chime.Play(t)
	return nil
}

func (i *interlude) Step(t *engine.Tick) {
	if i.end.Fired(t) {
		t.Pop()
	}
}

// A quest saves and loads. Its state has pointers, a map and an interface.
type quest struct {
	hero  hero
	bag   map[string]*item
	held  *item
	rival creature
	job   engine.Job
}

type item struct{ uses int }

type creature interface{ grow() }

type slime struct{ size int }

func (s *slime) grow() { s.size++ }

func (q *quest) State(s *engine.State) {
	s.Keep("", q)
	s.Types(&slime{})
}

func (q *quest) Start(*engine.Tick) error {
	q.bag, q.rival = map[string]*item{"sword": {}, "rope": {uses: 3}}, &slime{}
	q.held = q.bag["sword"]
	return nil
}

func (q *quest) Step(t *engine.Tick) {
	q.hero.moveAlone(t)
	q.held.uses++
	q.rival.grow()
	switch {
	case t.Input.Action("menu").Pressed():
		q.job = t.Save("quest")
	case t.Input.Action("next").Pressed():
		q.job = loadQuest(t)
	}
}

func loadQuest(t *engine.Tick) engine.Job {
	return t.Load("quest", func(*engine.Tick, []string) []engine.System { return []engine.System{&quest{}} })
}

// A digger runs background jobs, every third of which fails.
type digger struct {
	hero               hero
	job                engine.Job
	busy               bool
	begun, found, lost int
}

func (d *digger) State(s *engine.State) { s.Keep("", d) }

func (d *digger) Step(t *engine.Tick) {
	d.hero.moveAlone(t)
	switch {
	case !d.busy && t.Input.Action("next").Pressed():
		d.begun++
		fails := d.begun%3 == 0
		d.busy, d.job = true, t.Go(func(context.Context) error {
			if fails {
				return errors.New("rock")
			}
			return nil
		})
	case d.busy && d.job.Err(t) != nil:
		d.busy, d.lost = false, d.lost+1
	case d.busy && d.job.Done(t):
		d.busy, d.found = false, d.found+1
		chime.Play(t)
	}
}

// A bout is an online match of 600 ticks.
type bout struct{ heroes []hero }

func (b *bout) State(s *engine.State) { s.Keep("heroes", &b.heroes) }

func (b *bout) Start(t *engine.Tick) error {
	motor.Play(t, audio.Loop(), audio.Volume(0.25))
	return nil
}

func (b *bout) Step(t *engine.Tick) {
	for i := range b.heroes {
		player := t.Input.Player(i + 1)
		b.heroes[i].move(t, player.Axis("move"), player.Action("fire").Pressed())
	}
	if t.N == 600 {
		t.Pop()
	}
}

func newBouts() *rollback.Session {
	return rollback.New(func(players int) []engine.System { return []engine.System{&bout{make([]hero, players)}} })
}
