// Catch is the game that docs/first-game.md builds, step by step. Move with the
// arrows or a stick, and pause with Escape.
package main

import (
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

var config = engine.Config{
	Title:  "catch",
	Screen: render.Screen{Width: 640, Height: 360},
	Bindings: input.Bindings{
		Actions: map[string][]platform.Control{"pause": {platform.KeyEscape, platform.PadStart}},
		Axes: map[string]input.Axis{"move": {
			Negative: []platform.Control{platform.KeyLeft, platform.PadLeftStickLeft},
			Positive: []platform.Control{platform.KeyRight, platform.PadLeftStickRight},
		}},
	},
}

func main() {
	p := &paddle{}
	app.Main(config, p, &rain{paddle: p})
}
