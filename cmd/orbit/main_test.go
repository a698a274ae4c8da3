package main

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
)

func TestCameraMovesWhileTheGameIsPaused(t *testing.T) {
	o := &orbit{}
	game := enginetest.New(t, engine.Config{Settings: engine.Settings{Paused: true}}, o)
	start, turns := o.camera, o.sky.belt.turns
	game.Tap(platform.MouseLeft)
	game.Tap(platform.KeyB)
	game.Run(2)
	game.MoveCursor(mgl32.Vec2{50, 0})
	game.Press(platform.KeyW)
	game.Run(10)
	if turned := o.camera.yaw - start.yaw; !mgl32.FloatEqualThreshold(float32(turned), float32(-50*turnPerCount), 1e-5) {
		t.Errorf("the mouse turned the camera by %g", turned)
	}
	if o.sky.belt.turns != turns {
		t.Error("a step ran")
	}
	if o.camera.now.Position.Len() >= start.now.Position.Len() || !o.blur {
		t.Errorf("the camera went from %v to %v, and blur is %v", start.now.Position, o.camera.now.Position, o.blur)
	}

	game.Tap(platform.KeyEscape)
	game.Run(1)
	if game.Ended() {
		t.Error("Escape quit, when it should have let go of the mouse")
	}
}
