package engine_test

import (
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
)

type bullet struct {
	position render.Smooth[mgl32.Vec2]
	velocity mgl32.Vec2
	life     engine.Timer
}

// bullets is one system for any number of them.
type bullets struct{ live []bullet }

func (b *bullets) State(s *engine.State) { s.Keep("live", &b.live) }

func (b *bullets) fire(t *engine.Tick, from, velocity mgl32.Vec2) {
	shot := bullet{velocity: velocity}
	shot.position.Teleport(t.N, from)
	shot.life.Start(t, time.Second)
	b.live = append(b.live, shot)
}

func (b *bullets) Step(t *engine.Tick) {
	b.live = slices.DeleteFunc(b.live, func(shot bullet) bool { return !shot.life.Running(t) })
	for i := range b.live {
		shot := &b.live[i]
		shot.position.Set(t.N, shot.position.Get().Add(shot.velocity.Mul(t.DT)))
	}
}

// runFor runs a game on a virtual display, and returns how many steps it made.
func runFor(d time.Duration, c engine.Config, systems ...engine.System) int {
	window, err := headless.New(headless.Config{})
	if err != nil {
		log.Fatal(err)
	}
	loop, err := engine.New(window, nil, c, systems...)
	if err != nil {
		log.Fatal(err)
	}
	for time.Duration(window.Now()) < d && loop.Frame() {
		continue
	}
	if err := loop.Close(); err != nil {
		log.Fatal(err)
	}
	return int(loop.Stats().Ticks)
}

func Example_pool() {
	pool := &bullets{}
	gun := &hooks{step: func(t *engine.Tick) { pool.fire(t, mgl32.Vec2{}, mgl32.Vec2{600, 0}) }}
	runFor(10*time.Second, engine.Config{}, pool, gun)
	fmt.Println(len(pool.live), "bullets")
	// Output: 60 bullets
}

type boxer struct {
	punch  engine.Timer
	health int
}

func (b *boxer) Start(t *engine.Tick) error {
	b.punch.Start(t, 500*time.Millisecond)
	return nil
}

func (b *boxer) Step(t *engine.Tick) {
	if b.punch.Fired(t) {
		b.health -= 10
		t.Freeze(100 * time.Millisecond)
	}
}

func ExampleTick_Freeze() {
	unhit := runFor(time.Second, engine.Config{}, &bullets{})
	fmt.Println(unhit-runFor(time.Second, engine.Config{}, &boxer{}), "fewer steps")
	// Output: 6 fewer steps
}

// An inbox is a global system, so it gets every message, whichever scene is on top.
type inbox struct{ chat []string }

func (in *inbox) State(s *engine.State) { s.Keep("chat", &in.chat) }

func (in *inbox) Step(t *engine.Tick) {
	for _, m := range t.Messages {
		if m.Name == "chat" {
			in.chat = append(in.chat, string(m.Data))
		}
	}
}

// take is for a scene's step, which gets all that came while it was covered.
func (in *inbox) take() (lines []string) {
	lines, in.chat = in.chat, nil
	return lines
}

func Example_inbox() {
	in, sent, direct, kept := &inbox{}, 0, 0, 0
	network := &hooks{update: func(u *engine.Update) {
		if sent < 100 {
			sent++
			u.Fail(u.Send("chat", []byte("hello")))
		}
	}}
	menu := &hooks{step: func(t *engine.Tick) {
		if sent == 100 {
			t.Pop()
		}
	}}
	game := &hooks{step: func(t *engine.Tick) {
		direct, kept = direct+len(t.Messages), kept+len(in.take())
		if direct == 50 && sent < 100 {
			t.PushOver(menu)
		}
	}}
	runFor(3*time.Second, engine.Config{Global: []engine.System{network, in}}, game)
	fmt.Println(direct, "came directly, and", kept, "through the inbox")
	// Output: 50 came directly, and 100 through the inbox
}
