package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

const (
	turnPerCount = 0.12 * render.Degree // of the mouse
	maxPitch     = 89 * render.Degree
	flySpeed     = 8 // units a second
)

// camera is no part of the game's state, so it moves in Update, every frame:
// waiting for a 20 Hz step would make the mouse feel 50 ms late.
type camera struct {
	yaw, pitch render.Angle
	last, now  render.Transform
}

func newCamera(position mgl32.Vec3, yaw, pitch render.Angle) camera {
	c := camera{yaw: yaw, pitch: pitch}
	c.now = render.Transform{Position: position, Rotation: c.rotation()}
	c.last = c.now
	return c
}

func (c *camera) rotation() mgl32.Quat {
	return mgl32.QuatRotate(float32(c.yaw), up).Mul(mgl32.QuatRotate(float32(c.pitch), mgl32.Vec3{1, 0, 0}))
}

func (c *camera) update(u *engine.Update) {
	in, captured := u.Input, u.Settings.Cursor == platform.CursorCaptured
	switch escape := in.Control(platform.KeyEscape).Pressed(); {
	case escape && captured:
		u.Settings.Cursor = platform.CursorVisible
	case escape:
		u.Quit()
	case captured:
		c.yaw -= render.Angle(in.Motion()[0]) * turnPerCount
		c.pitch = max(-maxPitch, min(c.pitch-render.Angle(in.Motion()[1])*turnPerCount, maxPitch))
	case in.Control(platform.MouseLeft).Pressed():
		u.Settings.Cursor = platform.CursorCaptured
	}

	fly := mgl32.Vec3{
		in.Control(platform.KeyD).Value - in.Control(platform.KeyA).Value, 0,
		in.Control(platform.KeyS).Value - in.Control(platform.KeyW).Value,
	}
	c.last, c.now.Rotation = c.now, c.rotation()
	c.now.Position = c.now.Position.Add(c.now.Rotation.Rotate(fly).Mul(flySpeed * float32(u.Delta.Seconds())))
}

func (c *camera) pose(f *render.Frame) render.Pose { return f.PoseSince(c.last, c.now) }
