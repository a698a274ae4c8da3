package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

type controls = []platform.Control

// config binds each name twice over: plainly for online play, where a player has
// the whole machine, and with a player's prefix for two at one machine.
func config() engine.Config {
	const left, right, up, down = platform.PadLeftStickLeft, platform.PadLeftStickRight, platform.PadLeftStickUp, platform.PadLeftStickDown
	return engine.Config{
		Title:  "duel",
		Screen: render.Screen{Width: 960, Height: 540},
		Bindings: input.Bindings{
			Actions: map[string]controls{
				"dash":    {platform.KeySpace, platform.KeyEnter, platform.PadA},
				"p1.dash": {platform.KeySpace, platform.PadA.On(1)},
				"p2.dash": {platform.KeyEnter, platform.PadA.On(2)},
			},
			Axes: map[string]input.Axis{
				"x":    {Negative: controls{platform.KeyA, platform.KeyLeft, left}, Positive: controls{platform.KeyD, platform.KeyRight, right}},
				"y":    {Negative: controls{platform.KeyW, platform.KeyUp, up}, Positive: controls{platform.KeyS, platform.KeyDown, down}},
				"p1.x": {Negative: controls{platform.KeyA, left.On(1)}, Positive: controls{platform.KeyD, right.On(1)}},
				"p1.y": {Negative: controls{platform.KeyW, up.On(1)}, Positive: controls{platform.KeyS, down.On(1)}},
				"p2.x": {Negative: controls{platform.KeyLeft, left.On(2)}, Positive: controls{platform.KeyRight, right.On(2)}},
				"p2.y": {Negative: controls{platform.KeyUp, up.On(2)}, Positive: controls{platform.KeyDown, down.On(2)}},
			},
		},
	}
}

// A duel is one peer's game.
type duel struct {
	session  *rollback.Session
	rink     *rink
	lastTick timing.Tick // 0 for none
}

func newDuel(lastTick timing.Tick) *duel {
	d := &duel{lastTick: lastTick}
	d.session = rollback.New(d.scene)
	return d
}

// scene returns the game's systems, which are the same for local and online play.
func (d *duel) scene(int) []engine.System {
	d.rink = &rink{}
	return []engine.System{d.rink, &sounds{rink: d.rink}, newView(d.rink, d.session), quitAt(d.lastTick)}
}

func (d *duel) botSample(name string, _ float32) float32 {
	return d.rink.botInput(d.session.Status().Player-1, name)
}

// quitAt quits in a step, which in a match takes effect when that is confirmed.
type quitAt timing.Tick

func (last quitAt) Step(t *engine.Tick) {
	if t.N == timing.Tick(last) {
		t.Quit()
	}
}

// localMessage starts a game at one machine. It is a message so that it is recorded.
const localMessage = "local"

// lobby is the scene below the match.
type lobby struct{ duel *duel }

func (l lobby) Start(t *engine.Tick) error {
	if len(t.Messages) > 0 && t.Messages[0].Name == localMessage {
		t.Replace(l.duel.scene(2)...)
	}
	return nil
}

func (lobby) Draw(f *render.Frame) {
	f.Clear(night)
	f.SetCamera(render.Camera{Center: mgl32.Vec2{0, -8}})
	drawIce(f)
	for i, side := range sides {
		drawMallet(f, mgl32.Vec2{side * 300, 0}, colors[i], 1)
	}
	centered(f, "duel", mgl32.Vec2{0, -halfWidth - 42}, 52, ink)
}
