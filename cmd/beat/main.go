// Beat is a rhythm game on one screen. Press with each click, and it shows how
// early or late you were, in milliseconds.
//
//	press      Space, a mouse click    A
//	calibrate  Left, Right             directional pad
//
// The clicks start on their steps' own samples, and a press knows when in its
// step it came, so the error is far finer than a frame. If you are always late,
// as with wireless headphones, calibrate that away.
package main

import (
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/speaker"
	"github.com/isotick/isotick/render"
)

var config = engine.Config{
	Title:  "beat",
	Screen: render.Screen{Width: 640, Height: 360},
	Bindings: input.Bindings{Actions: map[string][]platform.Control{
		"press":   {platform.KeySpace, platform.MouseLeft, platform.PadA},
		"earlier": {platform.KeyLeft, platform.PadLeft},
		"later":   {platform.KeyRight, platform.PadRight},
	}},
}

func main() {
	config.Global = []engine.System{&audio.Mixer{Device: speaker.Device{}, Delay: audio.DefaultDelay + lead}}
	app.Main(config, &game{})
}
