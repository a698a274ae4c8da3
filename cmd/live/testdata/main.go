// This is the platformer's main, with a system that tells the tests what it sees.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"mygame/internal/game"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

// crashAt is a tick that a test may change, to plant a panic.
const crashAt = -1

type observer struct {
	game  *game.Game
	ticks int
	sight struct {
		Event     string
		Process   int
		Tick      int
		X         float32
		Left, Top int
		Replaying bool
	}
	drawn bool
}

func (o *observer) State(s *engine.State) { s.Keep("ticks", &o.ticks) }

func (o *observer) Step(*engine.Tick) {
	o.ticks++
	if o.ticks == crashAt {
		panic("planted")
	}
}

func (o *observer) Update(u *engine.Update) {
	s, first, back := &o.sight, o.sight.Process == 0, o.ticks < o.sight.Tick
	s.Process, s.Replaying, s.Left, s.Top = os.Getpid(), u.Replaying, u.Window().Position.X, u.Window().Position.Y
	s.Tick = o.ticks
	switch {
	case first:
		o.tell("start")
	case back:
		o.tell("back")
	case u.Input.Control(platform.KeyO).Pressed():
		o.tell("asked")
	}
}

func (o *observer) Draw(*render.Frame) {
	if !o.drawn && o.sight.Event == "start" && o.ticks > o.sight.Tick {
		o.drawn = true
		o.tell("playing")
	}
}

func (o *observer) Stop() error {
	o.tell("stop")
	return nil
}

func (o *observer) tell(event string) {
	o.sight.Event, o.sight.Tick, o.sight.X = event, o.ticks, o.game.PlayerX()
	line, _ := json.Marshal(o.sight)
	fmt.Printf("%s\n", line)
}

func main() {
	g, config := &game.Game{}, game.Config()
	config.Global = []engine.System{&observer{game: g}}
	app.Main(config, g)
}
