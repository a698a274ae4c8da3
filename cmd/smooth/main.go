// Smooth shows the same motion three ways, so that you can see what isotick is
// for: fixed steps as they fall, interpolation on the clock's raw deltas, and
// interpolation on the time at which each frame appears.
//
// Where the system reports when frames were shown, each lane is judged against the
// screen itself. When a driver's queue absorbs a slow frame, the screen stays even
// although the clock does not, and only the last lane stays even with it.
//
// Up and Down change the step rate, N adds timer noise, and L adds load.
package main

import (
	"cmp"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

func main() {
	a := app.App{Config: engine.Config{
		Title:  "isotick: smooth",
		Screen: render.Screen{Width: screenWidth, Height: screenHeight},
	}}
	a.ParseFlags()
	// Without -rate the lanes start at 50 Hz, which suits no common display, as
	// any step rate fails to suit somebody's.
	a.Launch(&comparison{rate: cmp.Or(a.Config.StepRate, timing.Hz(50))})
}
