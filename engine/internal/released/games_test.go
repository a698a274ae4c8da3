package released_test

import (
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// The games do no float arithmetic, so their hashes are the same on any machine.
var games = map[string]func() []engine.System{
	"menus":     func() []engine.System { return []engine.System{&field{}} },
	"replace":   func() []engine.System { return []engine.System{&room{}} },
	"timers":    func() []engine.System { return []engine.System{&turret{}} },
	"speed":     func() []engine.System { return []engine.System{&bulletTime{}} },
	"rebinding": func() []engine.System { return []engine.System{&rebinder{}} },
	"messages":  func() []engine.System { return []engine.System{&mailbox{}} },
}

var bindings = input.Bindings{
	Actions: map[string][]platform.Control{"fire": {platform.KeySpace}, "menu": {platform.KeyEscape}, "next": {platform.KeyEnter}},
	Axes:    map[string]input.Axis{"move": {Negative: []platform.Control{platform.KeyA}, Positive: []platform.Control{platform.KeyD}}},
}

// watcher folds all that its steps can see into one sum. Every game embeds one.
type watcher struct{ seen engine.Hash }

func (w *watcher) watch(t *engine.Tick) {
	h, fire := &w.seen, t.Input.Action("fire")
	h.Uint64(uint64(t.N), t.Rand.Uint64())
	h.Int(fire.Presses, fire.Releases, fire.Repeats, t.Input.Control(platform.KeyBackspace).Repeats)
	h.Bool(fire.Held)
	h.Float32(t.Input.Axis("move"))
	h.Text(t.Input.Edit("some text to delete from"))
	for _, m := range t.Messages {
		h.Text(m.Name, string(m.Data))
	}
}

func (w *watcher) Start(t *engine.Tick) error {
	w.watch(t)
	return nil
}

func (w *watcher) Hash(h *engine.Hash) { *h = w.seen }

// field opens menus, which open more.
type field struct {
	watcher
	depth int
}

func (f *field) Step(t *engine.Tick) {
	f.watch(t)
	switch {
	case t.Input.Action("next").Pressed() && f.depth > 0:
		t.Pop()
	case t.Input.Action("menu").Pressed() && f.depth%2 == 0:
		t.PushOver(&field{depth: f.depth + 1})
	case t.Input.Action("menu").Pressed():
		t.Push(&field{depth: f.depth + 1})
	}
}

// room replaces itself, and takes a timer along, also after a menu has covered it.
type room struct {
	watcher
	fuse engine.Timer
}

func (r *room) Step(t *engine.Tick) {
	r.watch(t)
	r.seen.Int(int(r.fuse.Remaining(t)))
	switch {
	case t.Input.Action("menu").Pressed():
		t.PushOver(&field{depth: 1})
	case t.Input.Action("next").Pressed():
		r.fuse.Start(t, 5*time.Second)
		t.Replace(&room{fuse: r.fuse})
	}
}

// turret fires on a timer, and each shot is a system that lives on another.
type turret struct {
	watcher
	reload engine.Timer
}

func (u *turret) Step(t *engine.Tick) {
	u.watch(t)
	if t.Input.Action("fire").Held && !u.reload.Running(t) {
		u.reload.Start(t, 40*time.Millisecond)
		t.Add(&shot{})
	}
	u.seen.Timer(u.reload)
	u.seen.Bool(u.reload.Fired(t))
}

type shot struct{ life engine.Timer }

func (s *shot) Start(t *engine.Tick) error {
	s.life.Start(t, time.Duration(50+t.Rand.IntN(200))*time.Millisecond)
	return nil
}

func (s *shot) Step(t *engine.Tick) {
	if s.life.Fired(t) {
		t.Remove(s)
	}
}

func (s *shot) Hash(h *engine.Hash) { h.Timer(s.life) }

// bulletTime changes its scene's speed, the player's speed and the pause.
type bulletTime struct{ watcher }

func (b *bulletTime) Step(t *engine.Tick) {
	b.watch(t)
	if t.Input.Action("fire").Pressed() {
		t.SetSpeed(timing.Speed{Num: 1 + t.Rand.Int64N(4), Den: 1 + t.Rand.Int64N(6)})
	}
}

func (b *bulletTime) Update(u *engine.Update) {
	if u.Replaying {
		return
	}
	u.Settings.Paused = u.Input.Action("menu").Held
	if u.Input.Action("next").Pressed() {
		u.Settings.Speed = timing.Speed{Num: 1 + u.Settings.Speed.Num%3, Den: 2}
	}
}

// rebinder binds fire to whichever key is pressed while the menu key is held.
type rebinder struct{ watcher }

func (r *rebinder) Step(t *engine.Tick) { r.watch(t) }

func (r *rebinder) Update(u *engine.Update) {
	if key, ok := u.Input.AnyPressed(); ok && u.Input.Action("menu").Held {
		b := u.Bindings()
		b.Actions["fire"] = []platform.Control{key}
		u.Fail(u.Rebind(b))
	}
}

// mailbox sends itself the name of each key, and misses some behind a menu.
type mailbox struct{ watcher }

func (m *mailbox) Step(t *engine.Tick) {
	m.watch(t)
	if t.Input.Action("menu").Pressed() && t.N%3 == 0 {
		t.PushOver(&field{depth: 1})
	}
}

func (m *mailbox) Update(u *engine.Update) {
	if key, ok := u.Input.AnyPressed(); ok {
		u.Fail(u.Send("key", []byte(key.String())))
	}
}

// bystander is a global system, so it steps under every scene on the run's clock.
type bystander struct{ watcher }

func (b *bystander) Step(t *engine.Tick) { b.watch(t) }

func config(name string) engine.Config {
	return engine.Config{
		Name: name, Bindings: bindings, Seed: 7, Global: []engine.System{&bystander{}},
		Messages: []engine.Message{{Name: "level", Data: []byte(name)}},
	}
}
