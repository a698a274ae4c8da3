package engine_test

import (
	"fmt"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
)

// videoOptions lets the player choose between the full frame rate and an even half of it.
type videoOptions struct{ halfRate bool }

func (o *videoOptions) Update(u *engine.Update) {
	if u.Input.Control(platform.KeyH).Pressed() {
		o.halfRate = !o.halfRate
	}
	u.Settings.Cadence = 1
	if o.halfRate {
		u.Settings.Cadence = 2 // each frame stays for two refreshes
	}
}

func ExampleSettings_cadence() {
	window, _ := headless.New(headless.Config{Reports: true})
	loop, _ := engine.New(window, nil, engine.Config{}, &videoOptions{halfRate: true})
	for range 100 {
		loop.Frame()
	}
	frame := loop.Stats().Frame
	fmt.Println(frame.Refreshes, "refreshes,", frame.Steps, "steps;", loop.Close())
	// Output: 2 refreshes, 2 steps; <nil>
}
