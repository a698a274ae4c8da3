package savetest

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// The game's state is all in whole numbers, so that the fixture runs on alike on every
// processor. Its types' and fields' names are in the fixture too, and so are
// those within Timer and Smooth, which must therefore never change.

// A cave adds and removes systems, pushes scenes, and changes their speed.
type cave struct {
	spawn    engine.Timer
	bats     []*bat // systems of their own
	loot     []treasure
	nearest  *int // in one of the bats
	visits   map[string]int
	random   *rand.Rand
	lamp     *lamp `state:"-"`
	stopping *int  `state:"-"`
	// still is for the fuzzer, on whose values a game cannot be expected to run.
	still bool `state:"-"`
}

type treasure interface{ worth() int }

type coin int
type chest struct{ inside []treasure }

func (c coin) worth() int { return int(c) }
func (c *chest) worth() (sum int) {
	for _, t := range c.inside {
		sum += t.worth()
	}
	return sum
}

func (c *cave) Start(t *engine.Tick) error {
	c.visits, c.random, c.lamp = map[string]int{"start": t.Rand.IntN(100)}, t.Rand, &lamp{}
	c.spawn.Repeat(t, 70*time.Millisecond)
	t.Add(c.lamp)
	return nil
}

func (c *cave) State(s *engine.State) {
	s.Keep("", c)
	s.Types(coin(0), &chest{})
}

func (c *cave) Step(t *engine.Tick) {
	if c.still {
		return
	}
	if c.spawn.Fired(t) {
		b := &bat{cave: c, height: c.random.IntN(50)}
		c.bats, c.nearest = append(c.bats, b), &b.height
		t.Add(b)
	}
	if t.Input.Control(platform.KeyA).Held {
		c.loot = append(c.loot, coin(c.lamp.oil))
		c.visits[string(rune('a'+t.Rand.IntN(4)))]++
	}
	if t.Input.Control(platform.KeyB).Pressed() {
		c.loot = []treasure{&chest{c.loot}}
		t.SetSpeed(timing.Speed{Num: 1, Den: 1 + t.Rand.Int64N(3)})
	}
	if t.Input.Control(platform.KeyC).Pressed() {
		t.PushOver(&shop{}, &sign{})
	}
	if c.nearest != nil && len(c.loot) > 0 {
		*c.nearest += c.loot[0].worth() % 3
	}
}

func (c *cave) Stop() error {
	if c.stopping != nil {
		*c.stopping++
	}
	return nil
}

type lamp struct {
	oil  int
	glow render.Smooth[float32] // set once, so that a load cannot make up for it
}

func (l *lamp) State(s *engine.State) { s.Keep("", l) }
func (l *lamp) Step(t *engine.Tick) {
	l.oil += int(t.N % 3)
	if t.N == 5 {
		l.glow.Set(t.N, 7)
	}
}

type bat struct {
	cave   *cave
	height int
	life   engine.Timer
}

func (b *bat) Start(t *engine.Tick) error {
	b.life.Start(t, time.Duration(100+t.Rand.IntN(300))*time.Millisecond)
	return nil
}

func (b *bat) State(s *engine.State) { s.Keep("", b) }

func (b *bat) Step(t *engine.Tick) {
	b.height += t.Rand.IntN(5)
	if b.life.Fired(t) && b.cave != nil {
		b.cave.bats = slices.DeleteFunc(b.cave.bats, func(other *bat) bool { return other == b })
		if b.cave.nearest == &b.height {
			b.cave.nearest = nil
		}
		t.Remove(b)
	}
}

type shop struct{ closing engine.Timer }

func (s *shop) Start(t *engine.Tick) error {
	s.closing.Start(t, 100*time.Millisecond)
	return nil
}

func (s *shop) State(state *engine.State) { state.Keep("closing", &s.closing) }

func (s *shop) Step(t *engine.Tick) {
	if s.closing.Fired(t) {
		t.Pop()
	}
}

// A sign has no state.
type sign struct{}

func (*sign) Draw(*render.Frame) {}

// A diary is a global system with state, some of it through restores.
type diary struct {
	sum, entries int
	checkpoint   *engine.Snapshot
}

func (d *diary) State(s *engine.State) {
	s.Keep("sum", &d.sum)
	s.KeepThroughRestore("entries", &d.entries)
	s.KeepThroughRestore("checkpoint", &d.checkpoint)
}

func (d *diary) Step(t *engine.Tick) {
	d.sum, d.entries = d.sum+int(t.N), d.entries+1
	if t.N%16 == 1 {
		d.checkpoint = t.Snapshot()
	}
}

func newSystems(_ *engine.Tick, names []string) []engine.System {
	systems := []engine.System{&cave{}, &shop{}, &sign{}}
	for _, name := range names {
		if name == "bat" {
			systems = append(systems, &bat{})
		}
	}
	return systems
}

// A clerk is a global system that saves and loads when it is told by a message, so
// that a replay does the same.
type clerk struct {
	next       engine.Message
	newSystems func(*engine.Tick, []string) []engine.System
	job        engine.Job `state:"-"`
	done       bool       `state:"-"`
	err        error      `state:"-"`
}

func (*clerk) State(*engine.State) {}

func (c *clerk) Update(u *engine.Update) {
	if c.next.Name != "" {
		u.Fail(u.Send(c.next.Name, c.next.Data))
		c.next = engine.Message{}
	}
}

func (c *clerk) Step(t *engine.Tick) {
	for _, m := range t.Messages {
		switch name := string(m.Data); m.Name {
		case "save":
			c.job = t.Save(name)
		case "load":
			c.job = t.Load(name, c.newSystems)
		case "check":
			c.job = t.CheckSave(name)
		case "save and quit":
			t.Save(name)
			t.Quit()
		}
	}
	c.done, c.err = c.job.Done(t), c.job.Err(t)
}

type run struct {
	*enginetest.Game
	clerk    *clerk
	diary    *diary
	warnings []error
}

func (r *run) configure(c engine.Config) engine.Config {
	r.clerk, r.diary = &clerk{newSystems: newSystems}, &diary{}
	if c.Name == "" {
		c.Name = "cave"
	}
	c.Global = append([]engine.System{r.diary, r.clerk}, c.Global...)
	c.Warn = func(err error) { r.warnings = append(r.warnings, err) }
	return c
}

func start(t testing.TB, c engine.Config, systems ...engine.System) *run {
	r := &run{}
	r.Game = enginetest.New(t, r.configure(c), systems...)
	return r
}

// ask has the clerk start a job in the next step.
func (r *run) ask(what, name string) { r.clerk.next = engine.Message{Name: what, Data: []byte(name)} }

// do runs the step that starts a job and the one that sees its end.
func (r *run) do(t testing.TB, what, name string) error {
	t.Helper()
	r.ask(what, name)
	if r.Run(2); !r.clerk.done {
		t.Fatalf("the %s is not done", what)
	}
	return r.clerk.err
}

// play runs one step, with the input that a seed gives to that step of a game.
func (r *run) play(seed uint64, step int) uint64 {
	random := rand.New(rand.NewPCG(seed, uint64(step)))
	r.Release(platform.KeyA)
	if random.IntN(3) == 0 {
		r.Press(platform.KeyA)
	}
	for _, key := range []platform.Control{platform.KeyB, platform.KeyC} {
		if random.IntN(15) == 0 {
			r.Tap(key)
		}
	}
	r.Run(1)
	return r.Loop.Hash()
}
