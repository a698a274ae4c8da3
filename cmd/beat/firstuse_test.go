package main

import (
	"testing"

	"github.com/isotick/isotick/cmd/internal/sampletest"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
)

func TestNoDrawCallWaits(t *testing.T) {
	c := config
	c.Global = []engine.System{&audio.Mixer{}}
	sampletest.CheckFirstUses(t, c, &game{})
}
