package main

import (
	"testing"

	"github.com/isotick/isotick/cmd/internal/sampletest"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

func TestNoDrawCallWaits(t *testing.T) {
	sampletest.CheckFirstUses(t, engine.Config{Screen: render.Screen{Width: screenWidth, Height: screenHeight}}, &comparison{rate: timing.Hz(50)})
}
