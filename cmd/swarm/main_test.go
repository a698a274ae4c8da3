package main

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

func TestDartsPointWhereTheyFly(t *testing.T) {
	s := &swarm{count: 200, size: 8}
	game := enginetest.New(t, engine.Config{}, s)
	game.Tap(platform.KeyB)
	game.Scroll(mgl32.Vec2{0, 3})
	game.Run(10)
	if !s.blur || s.zoom.Get() <= 1 {
		t.Errorf("blur is %v and the zoom %g", s.blur, s.zoom.Get())
	}
	f := &render.Frame{Moment: render.Moment{Tick: 10}}
	for i := range s.darts {
		d := &s.darts[i]
		nose := mgl32.Rotate2D(float32(d.heading.Get())).Mul2x1(mgl32.Vec2{1, 0})
		if agreement := nose.Dot(d.pos.Delta(f).Normalize()); !(agreement > 0.99) {
			t.Fatalf("dart %d points %v and flies %v", i, nose, d.pos.Delta(f))
		}
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	for want, s := range map[string]*swarm{
		"-n is 0":       {size: 4},
		"-n is 9000000": {count: 9_000_000, size: 4},
		"-sprite is -1": {count: 1, size: -1},
	} {
		if err := s.Start(&engine.Tick{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}
