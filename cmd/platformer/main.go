// Platformer is Lamplighter, a small game to copy as the start of your own.
// Carry the flame to the lighthouse, and light the lanterns on the way. Each lantern
// saves the game, for CONTINUE on the title screen.
//
//	run     arrows, A and D     left stick, directional pad
//	jump    Space, Up, W        A; hold it to go higher
//	pause   Escape              Start
//	choose  Enter, Space        A
//	slots   Tab                 Y; to load from the title, or to save from the pause menu
//	erase   Delete              X
//
// The game is in internal/game, which needs no cgo, and nor do its tests.
package main

import (
	"github.com/isotick/isotick/cmd/platformer/internal/game"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/platform/speaker"
)

func main() {
	config := game.Config()
	config.Global = []engine.System{&audio.Mixer{Device: speaker.Device{}}}
	app.Main(config, &game.Game{})
}
