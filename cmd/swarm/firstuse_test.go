package main

import (
	"testing"

	"github.com/isotick/isotick/cmd/internal/sampletest"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/timing"
)

func TestNoDrawCallWaits(t *testing.T) {
	sampletest.CheckFirstUses(t, engine.Config{StepRate: timing.Hz(30)}, &swarm{count: 200, size: 11})
}
