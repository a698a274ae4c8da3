// Stack runs a physics library, Box2D, as a system. It steps only 30 times a
// second, and moves smoothly at any refresh rate.
//
// Drag a body with the left button. Click beside one, or anywhere with the right
// button, to push them all away. R builds the pile again.
package main

import (
	"github.com/isotick/isotick/cmd/stack/internal/pile"
	"github.com/isotick/isotick/engine/app"
)

func main() { app.Main(pile.Config(), pile.Scene()...) }
