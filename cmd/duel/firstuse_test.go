package main

import (
	"testing"

	"github.com/isotick/isotick/cmd/internal/sampletest"
	"github.com/isotick/isotick/engine"
)

func TestNoDrawCallWaits(t *testing.T) {
	c, d := config(), newDuel(0)
	c.Global = []engine.System{d.session, &hud{session: d.session}}
	c.Messages = []engine.Message{{Name: localMessage}}
	sampletest.CheckFirstUses(t, c, lobby{d})
}
