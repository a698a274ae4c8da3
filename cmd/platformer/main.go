// Platformer is Lamplighter, a small game to copy as the start of your own.
// Carry the flame to the lighthouse, and light the lanterns on the way.
//
//	run     arrows, A and D     left stick, directional pad
//	jump    Space, Up, W        A; hold it to go higher
//	pause   Escape              Start
//	choose  Enter, Space        A
//
// The game is in internal/game, which needs no cgo, and nor do its tests.
package main

import (
	"github.com/isotick/isotick/cmd/platformer/internal/game"
	"github.com/isotick/isotick/engine/app"
)

func main() { app.Main(game.Config(), &game.Game{}) }
